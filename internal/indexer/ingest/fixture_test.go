package ingest_test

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
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/store"
)

// tree is a repo's files by path, and repos are trees by name.
type (
	tree  = map[string]string
	repos = map[string]tree
)

// A fixture is a store whose writes can be watched and made to fail.
type fixture struct {
	store.Store
	t     *testing.T
	dir   string
	files store.Files

	mu sync.Mutex
	// before, if set, is called before each write or deletion, which fails with its error.
	before func(name string) error
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{t: t, dir: t.TempDir()}
	f.Store = must(store.Open(f.dir))
	f.files, _ = store.InPlace(f.Store)
	return f
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f *fixture) intercept(name string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.before == nil {
		return nil
	}
	return f.before(name)
}

func (f *fixture) Create(ctx context.Context, name string, content io.ReadSeeker, size int64) error {
	if err := f.intercept(name); err != nil {
		return err
	}
	return f.Store.Create(ctx, name, content, size)
}

func (f *fixture) Replace(ctx context.Context, name string, content io.ReadSeeker, size int64) error {
	if err := f.intercept(name); err != nil {
		return err
	}
	return f.Store.Replace(ctx, name, content, size)
}

func (f *fixture) Delete(ctx context.Context, name string) error {
	if err := f.intercept(name); err != nil {
		return err
	}
	return f.Store.Delete(ctx, name)
}

// rival is another writer to the same store, which nothing intercepts.
func (f *fixture) rival() *fixture {
	return &fixture{Store: f.Store, t: f.t, dir: f.dir, files: f.files}
}

// beforeCommit runs race once, just before the next commit.
func (f *fixture) beforeCommit(race func()) {
	f.before = func(name string) error {
		if strings.HasPrefix(name, catalog.Folder) {
			f.before = nil
			race()
		}
		return nil
	}
}

func changeOf(put repos) ingest.Change {
	change := ingest.Change{Slices: 2, ChunkSize: 64}
	for _, name := range slices.Sorted(maps.Keys(put)) {
		change.Put = append(change.Put, source.Memory(name, put[name]))
	}
	return change
}

func (f *fixture) run(change ingest.Change) *ingest.Summary {
	f.t.Helper()
	summary, err := ingest.Run(f.t.Context(), f, f.files, change)
	if err != nil {
		f.t.Fatal(err)
	}
	return summary
}

func (f *fixture) index(put repos) *ingest.Summary {
	f.t.Helper()
	return f.run(changeOf(put))
}

func (f *fixture) compact(count int) *ingest.Compacted {
	f.t.Helper()
	summary, err := ingest.Compact(f.t.Context(), f, f.files, ingest.Compaction{Slices: count, ChunkSize: 64})
	if err != nil {
		f.t.Fatal(err)
	}
	return summary
}

func (f *fixture) latest() *catalog.Generation { return must(catalog.Latest(f.t.Context(), f)) }

func (f *fixture) objects() []store.Info {
	return must(f.List(f.t.Context(), catalog.ObjectsFolder, ""))
}

// read returns all that a generation holds, and checks that equal files are one row.
func (f *fixture) read(generation *catalog.Generation) repos {
	f.t.Helper()
	found := make(repos)
	library := slice.NewSegmentCache(f.files)
	for _, repo := range generation.Repos {
		found[repo.Name] = make(tree)
	}
	for number, stored := range generation.Slices {
		opened := must(library.Open(f.t.Context(), stored))
		seen := make(map[[2]string]bool)
		for i, row := range opened.Table.Rows {
			content := string(must(opened.AppendOriginal(nil, opened.Blob(row.Blob))))
			if seen[[2]string{row.Path, content}] || catalog.SliceOf(row.Path, len(generation.Slices)) != number {
				f.t.Errorf("%s has two rows of one content, or is in the wrong slice", row.Path)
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

func sameRepos(a, b repos) bool { return maps.EqualFunc(a, b, maps.Equal) }

func (f *fixture) expect(want repos) {
	f.t.Helper()
	if got := f.read(f.latest()); !sameRepos(got, want) {
		f.t.Errorf("the store holds\n%q, want\n%q", got, want)
	}
}

func (f *fixture) flip(object string, at func(size int) int) {
	path := filepath.Join(f.dir, object)
	data := must(os.ReadFile(path))
	data[at(len(data))] ^= 4
	if err := os.WriteFile(path, data, 0o600); err != nil {
		f.t.Fatal(err)
	}
}

// fork is a tree of several chunks a file, in which one line of two files depends on the flavour.
func fork(flavour string) tree {
	files := tree{"empty": "", "marked.td": "\xef\xbb\xbfdef Marked;\n", "wide.txt": "\xff\xfeh\x00i\x00\n\x00"}
	for i := range 6 {
		var text strings.Builder
		for line := range 30 {
			fmt.Fprintf(&text, "int function%d_%d() { return %d; }\n", i, line, line*i)
			if line == 15 && i < 2 {
				fmt.Fprintf(&text, "int %s_%d;\n", flavour, i)
			}
		}
		files[fmt.Sprintf("lib/file%d.c", i)] = text.String()
	}
	return files
}
