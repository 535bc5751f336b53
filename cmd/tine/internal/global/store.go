package global

import (
	"context"
	"errors"
	"fmt"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// OpenStore opens --store, and registers its metrics unless registerer is nil.
func (o *Options) OpenStore(registerer prometheus.Registerer) (store.Store, error) {
	// There is no default for a user without a home.
	if o.store == "" {
		return nil, errors.New("no store: give --store or set TINE_STORE")
	}
	s, err := store.Open(o.store)
	if err != nil {
		return nil, err
	}
	return store.Instrument(s, registerer), nil
}

// A LocalStore is a store whose objects this process maps, in place or as copies in the user's cache.
type LocalStore struct {
	Store store.Store
	Files store.Files
}

// OpenLocalStore opens --store for a command that reads its objects.
func (o *Options) OpenLocalStore(registerer prometheus.Registerer) (LocalStore, error) {
	s, err := o.OpenStore(registerer)
	if err != nil {
		return LocalStore{}, err
	}
	files, err := store.LocalFiles(s, "")
	return LocalStore{s, files}, err
}

// OpenExistingStore fails on an empty store, so that maintenance of a mistyped --store does not seem to succeed.
func (o *Options) OpenExistingStore(ctx context.Context) (store.Store, store.Files, error) {
	s, err := o.OpenLocalStore(nil)
	if err != nil {
		return nil, nil, err
	}
	newest, err := catalog.NewestNumber(ctx, s.Store)
	if err == nil && newest == 0 {
		err = fmt.Errorf("the store %s is empty: run 'tine index', or give --store", s.Store)
	}
	return s.Store, s.Files, err
}

// Directories returns the store's directory, if it has one. Indexing skips it, in case it is inside a source.
func (s LocalStore) Directories() []string {
	if _, isDirectory := store.InPlace(s.Store); isDirectory {
		return []string{s.Store.String()}
	}
	return nil
}
