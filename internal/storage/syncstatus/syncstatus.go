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
	"slices"

	"github.com/tine-search/tine/internal/storage/format"
	"github.com/tine-search/tine/internal/storage/store"
)

// Folder holds one object for each sync configuration that has a failing repo or a problem.
const Folder = "sync"

// version is the newest format, and this build's version as a reader and a writer. Format 2 adds Problems, which
// a reader of format 1 may ignore and a writer may drop.
const version = 2

// Failures says, by repo name, why the last sync failed. The catalog need not have such a repo.
type Failures map[string]string

// A Problem is a failure that is not one repo's: a mistake in the configuration, or a listing that fails.
type Problem struct {
	// Source names the organisation or the forks. It is empty for a mistake.
	Source string `json:"source,omitempty"`
	Cause  string `json:"cause"`
	// Repos are those in the store that it concerns.
	Repos []string `json:"repos,omitempty"`
}

// MetricLabel returns the label repo of the series about a source. No repo's name has a colon.
func MetricLabel(source string) string { return "discover: " + source }

// A Status is all that is wrong with one configuration, or with several.
type Status struct {
	Failures Failures  `json:"failures"`
	Problems []Problem `json:"problems,omitempty"`
}

// Equal reports whether two statuses say the same.
func (s Status) Equal(other Status) bool {
	return maps.Equal(s.Failures, other.Failures) && slices.EqualFunc(s.Problems, other.Problems, func(a, b Problem) bool {
		return a.Source == b.Source && a.Cause == b.Cause && slices.Equal(a.Repos, b.Repos)
	})
}

type stored struct {
	format.Header
	Status
}

func objectName(owner string) string {
	sum := sha256.Sum256([]byte(owner))
	return fmt.Sprintf("%s/%x.json", Folder, sum[:12])
}

// Write replaces the status of one configuration, unless the stored status needs a newer writer.
func Write(ctx context.Context, s store.Store, owner string, status Status) error {
	if err := checkWritable(ctx, s, objectName(owner)); err != nil {
		return err
	}
	if len(status.Failures)+len(status.Problems) == 0 {
		return s.Delete(ctx, objectName(owner))
	}
	header := format.Header{Format: 1}
	if len(status.Problems) > 0 {
		header = format.Header{Format: version, MinReader: 1, MinWriter: 1}
	}
	data, err := json.Marshal(stored{header, status})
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

// Read returns the status of one configuration.
func Read(ctx context.Context, s store.Store, owner string) (Status, error) {
	return read(ctx, s, objectName(owner))
}

// ReadAll returns the status of all configurations: with an error, of those that it could read.
func ReadAll(ctx context.Context, s store.Store) (Status, error) {
	objects, err := s.List(ctx, Folder, "")
	all := Status{Failures: Failures{}}
	for _, object := range objects {
		status, readErr := read(ctx, s, object.Name)
		maps.Copy(all.Failures, status.Failures)
		all.Problems = append(all.Problems, status.Problems...)
		err = errors.Join(err, readErr)
	}
	return all, err
}

func read(ctx context.Context, s store.Store, name string) (Status, error) {
	data, err := store.ReadAll(ctx, s, name)
	if errors.Is(err, fs.ErrNotExist) {
		return Status{}, nil
	}
	var found stored
	if err == nil {
		err = json.Unmarshal(data, &found)
	}
	if err == nil {
		err = found.CheckReader(version)
	}
	if err != nil {
		return Status{}, fmt.Errorf("%s in store %s: %w", name, s, err)
	}
	return found.Status, nil
}
