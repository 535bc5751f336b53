// Package syncstatus keeps the errors of tine sync in the store, beside the catalog, so that routers can show them
// and a failure commits no generation.
package syncstatus

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"

	"github.com/tine-search/tine/internal/storage/format"
	"github.com/tine-search/tine/internal/storage/store"
)

// Folder holds one object for each sync configuration that has a failing repo.
const Folder = "sync"

// version is the format that this build writes, and its version as a reader and a writer.
const version = 1

// Failures says, by repo name, why the last sync failed. The catalog need not have such a repo.
type Failures map[string]string

type stored struct {
	format.Header
	Failures Failures `json:"failures"`
}

func objectName(owner string) string {
	sum := sha256.Sum256([]byte(owner))
	return fmt.Sprintf("%s/%x.json", Folder, sum[:12])
}

// Write replaces the failures of one configuration, unless the stored status needs a newer writer.
func Write(ctx context.Context, s store.Store, owner string, failures Failures) error {
	if err := checkWritable(ctx, s, objectName(owner)); err != nil {
		return err
	}
	if len(failures) == 0 {
		return s.Delete(ctx, objectName(owner))
	}
	data, err := json.Marshal(stored{Header: format.Header{Format: version}, Failures: failures})
	if err != nil {
		return err
	}
	return s.Replace(ctx, objectName(owner), bytes.NewReader(data), int64(len(data)))
}

func checkWritable(ctx context.Context, s store.Store, name string) error {
	data, err := store.ReadAll(ctx, s, name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// A missing or damaged status leaves the header empty, and may be replaced.
	var header format.Header
	_ = json.Unmarshal(data, &header)
	if err := header.CheckWriter(version); err != nil {
		return fmt.Errorf("%s in store %s: %w", name, s, err)
	}
	return nil
}

// Read returns the failures of one configuration.
func Read(ctx context.Context, s store.Store, owner string) (Failures, error) {
	return read(ctx, s, objectName(owner))
}

// ReadAll returns the failures of all configurations: with an error, those that it could read.
func ReadAll(ctx context.Context, s store.Store) (Failures, error) {
	objects, err := s.List(ctx, Folder, "")
	all := Failures{}
	for _, object := range objects {
		failures, readErr := read(ctx, s, object.Name)
		maps.Copy(all, failures)
		err = errors.Join(err, readErr)
	}
	return all, err
}

func read(ctx context.Context, s store.Store, name string) (Failures, error) {
	data, err := store.ReadAll(ctx, s, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var status stored
	if err == nil {
		err = json.Unmarshal(data, &status)
	}
	if err == nil {
		err = status.CheckReader(version)
	}
	if err != nil {
		return nil, fmt.Errorf("%s in store %s: %w", name, s, err)
	}
	return status.Failures, nil
}
