// Package indexertest gives the tests of indexing and maintenance a store whose writes can be made to race or fail.
package indexertest

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/store"
)

// A Tree is a repo's files by path.
type Tree = map[string]string

// Repos are trees by name.
type Repos = map[string]Tree

// A Fixture is a store whose writes can be watched and made to fail.
type Fixture struct {
	store.Store
	T     *testing.T
	Dir   string
	Files store.Files

	mu sync.Mutex
	// Before, if set, is called before each write or deletion, which fails with its error.
	Before func(name string) error
}

// New returns an empty store in a temporary directory.
func New(t *testing.T) *Fixture {
	t.Helper()
	f := &Fixture{T: t, Dir: t.TempDir()}
	f.Store = must(store.Open(f.Dir))
	f.Files, _ = store.InPlace(f.Store)
	return f
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f *Fixture) intercept(name string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.Before == nil {
		return nil
	}
	return f.Before(name)
}

func (f *Fixture) Create(ctx context.Context, name string, content io.ReadSeeker, size int64) error {
	if err := f.intercept(name); err != nil {
		return err
	}
	return f.Store.Create(ctx, name, content, size)
}

func (f *Fixture) Replace(ctx context.Context, name string, content io.ReadSeeker, size int64) error {
	if err := f.intercept(name); err != nil {
		return err
	}
	return f.Store.Replace(ctx, name, content, size)
}

func (f *Fixture) Delete(ctx context.Context, name string) error {
	if err := f.intercept(name); err != nil {
		return err
	}
	return f.Store.Delete(ctx, name)
}

// Rival is another writer to the same store, which nothing intercepts.
func (f *Fixture) Rival() *Fixture {
	return &Fixture{Store: f.Store, T: f.T, Dir: f.Dir, Files: f.Files}
}

// BeforeCommit runs race once, just before the next commit.
func (f *Fixture) BeforeCommit(race func()) {
	f.Before = func(name string) error {
		if strings.HasPrefix(name, catalog.Folder) {
			f.Before = nil
			race()
		}
		return nil
	}
}

// ChangeOf returns a change that puts repos into two slices of small chunks.
func ChangeOf(put Repos) ingest.Change {
	change := ingest.Change{Slices: 2, ChunkSize: 64}
	for _, name := range slices.Sorted(maps.Keys(put)) {
		change.Put = append(change.Put, source.Memory(name, put[name]))
	}
	return change
}

// Run applies a change, which must succeed.
func (f *Fixture) Run(change ingest.Change) *ingest.Summary {
	f.T.Helper()
	summary, err := ingest.Run(f.T.Context(), f, f.Files, change)
	if err != nil {
		f.T.Fatal(err)
	}
	return summary
}

// Index puts repos into the store.
func (f *Fixture) Index(put Repos) *ingest.Summary {
	f.T.Helper()
	return f.Run(ChangeOf(put))
}

// Compact compacts the store into count slices, or into as many as it has if count is zero.
func (f *Fixture) Compact(count int) *maintenance.CompactSummary {
	f.T.Helper()
	options := maintenance.CompactOptions{Slices: count, ChunkSize: 64}
	summary, err := maintenance.Compact(f.T.Context(), f, f.Files, options)
	if err != nil {
		f.T.Fatal(err)
	}
	return summary
}

// Latest returns the newest generation.
func (f *Fixture) Latest() *catalog.Generation { return must(catalog.Latest(f.T.Context(), f)) }

// Objects lists the segments, outlines and tables in the store.
func (f *Fixture) Objects() []store.Info {
	return must(f.List(f.T.Context(), catalog.ObjectsFolder, ""))
}

// Read returns all that a generation holds, and checks that equal files are one row.
func (f *Fixture) Read(generation *catalog.Generation) Repos {
	f.T.Helper()
	found := make(Repos)
	segments := slice.NewSegmentCache(f.Files)
	for _, repo := range generation.Repos {
		found[repo.Name] = make(Tree)
	}
	for number, stored := range generation.Slices {
		opened := must(segments.Open(f.T.Context(), stored))
		seen := make(map[[2]string]bool)
		for i, row := range opened.Table.Rows {
			content := string(must(opened.AppendOriginal(nil, opened.Blob(row.Blob))))
			if seen[[2]string{row.Path, content}] || catalog.SliceOf(row.Path, len(generation.Slices)) != number {
				f.T.Errorf("%s has two rows of one content, or is in the wrong slice", row.Path)
			}
			seen[[2]string{row.Path, content}] = true
			for _, repo := range generation.Repos {
				if opened.Table.Repos(i).Contains(repo.ID) {
					found[repo.Name][row.Path] = content
				}
			}
		}
		opened.Close()
	}
	return found
}

// Expect checks all that the newest generation holds.
func (f *Fixture) Expect(want Repos) {
	f.T.Helper()
	if got := f.Read(f.Latest()); !maps.EqualFunc(got, want, maps.Equal) {
		f.T.Errorf("the store holds\n%q, want\n%q", got, want)
	}
}

// FlipBit corrupts an object, at an offset that depends on its size.
func (f *Fixture) FlipBit(object string, at func(size int) int) {
	path := filepath.Join(f.Dir, object)
	data := must(os.ReadFile(path))
	data[at(len(data))] ^= 4
	if err := os.WriteFile(path, data, 0o600); err != nil {
		f.T.Fatal(err)
	}
}

// Fork returns a tree of several chunks a file, in which one line of two files depends on the flavour.
func Fork(flavour string) Tree {
	content := Tree{"empty": "", "marked.td": "\xef\xbb\xbfdef Marked;\n", "wide.txt": "\xff\xfeh\x00i\x00\n\x00"}
	for i := range 6 {
		var text strings.Builder
		for line := range 30 {
			fmt.Fprintf(&text, "int function%d_%d() { return %d; }\n", i, line, line*i)
			if line == 15 && i < 2 {
				fmt.Fprintf(&text, "int %s_%d;\n", flavour, i)
			}
		}
		content[fmt.Sprintf("lib/file%d.c", i)] = text.String()
	}
	return content
}
