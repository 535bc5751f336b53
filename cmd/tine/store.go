package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// openStore opens --store. Its use is counted in the registerer, which may be nil.
func (o *options) openStore(registerer prometheus.Registerer) (store.Store, error) {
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

// A localStore is a store whose objects this process maps, in place or as copies in the user's cache.
type localStore struct {
	store store.Store
	files store.Files
}

func (o *options) openLocalStore(registerer prometheus.Registerer) (localStore, error) {
	s, err := o.openStore(registerer)
	if err != nil {
		return localStore{}, err
	}
	files, err := store.LocalFiles(s, "")
	return localStore{s, files}, err
}

// openExistingStore is for upkeep, where a mistyped --store must not pass for a tidy one.
func (o *options) openExistingStore(ctx context.Context) (store.Store, store.Files, error) {
	s, err := o.openLocalStore(nil)
	if err != nil {
		return nil, nil, err
	}
	newest, err := catalog.NewestNumber(ctx, s.store)
	if err == nil && newest == 0 {
		err = fmt.Errorf("the store %s is empty: run 'tine index', or give --store", s.store)
	}
	return s.store, s.files, err
}

// directories returns the store's own, if it has one, which a source that holds it must leave out.
func (s localStore) directories() []string {
	if _, isDirectory := store.InPlace(s.store); isDirectory {
		return []string{s.store.String()}
	}
	return nil
}
