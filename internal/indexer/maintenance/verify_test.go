package maintenance_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/indexer/indexertest"
	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

func TestVerifyNamesTheReposWhoseIndexingRepairs(t *testing.T) {
	middle := func(size int) int { return size / 2 }
	last := func(size int) int { return size - 1 }
	firstChunk := func(int) int { return 20 }
	for name, c := range map[string]struct {
		damage      func(f *fixture, s catalog.Slice) (object string)
		reindex     []string
		nothingLost bool
	}{
		"a chunk of one fork": {func(f *fixture, s catalog.Slice) string {
			f.FlipBit(s.Segments[1].Content.Name, firstChunk)
			return s.Segments[1].Content.Name
		}, []string{"down"}, false},
		"an outline": {func(f *fixture, s catalog.Slice) string {
			f.FlipBit(s.Segments[0].Outlines.Name, firstChunk)
			return s.Segments[0].Outlines.Name
		}, []string{"down", "up"}, true},
		"a directory": {func(f *fixture, s catalog.Slice) string {
			f.FlipBit(s.Segments[0].Content.Name, last)
			return s.Segments[0].Content.Name
		}, []string{"down", "up"}, false},
		"a missing table": {func(f *fixture, s catalog.Slice) string {
			_ = os.Remove(filepath.Join(f.Dir, s.Tables[0].Name))
			return s.Tables[0].Name
		}, []string{"down", "up"}, false},
		"the generation": {func(f *fixture, _ catalog.Slice) string {
			f.FlipBit(catalog.ObjectName(3), middle)
			return catalog.ObjectName(3)
		}, []string{"down", "up"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			f := indexertest.New(t)
			want := repos{"up": indexertest.Fork("up"), "down": indexertest.Fork("down")}
			index := func(name string, files tree) {
				change := indexertest.ChangeOf(repos{name: files})
				change.Put[0].Fingerprint = fmt.Sprint(files)
				f.Run(change)
			}
			index("up", indexertest.Fork("up"))
			index("down", indexertest.Fork("down"))
			index("up", tree{"readme": "text\n", "lib/file0.c": indexertest.Fork("up")["lib/file0.c"]})
			want["up"] = f.Read(f.Latest())["up"]
			object := c.damage(f, f.Latest().Slices[catalog.SliceOf("file0.c", 2)])

			report := must(maintenance.Verify(t.Context(), f, f.Files, false))
			if len(report.Damaged) != 1 || report.Damaged[0].Object != object ||
				!slices.Equal(report.Reindex, c.reindex) || report.NothingLost != c.nothingLost {
				t.Fatalf("got %+v", report)
			}
			for i, name := range report.Reindex {
				index(name, want[name])
				left := must(maintenance.Verify(t.Context(), f, f.Files, false))
				if len(left.Damaged) > 0 || len(left.Reindex) >= len(report.Reindex)-i {
					t.Errorf("after indexing %s: %+v", name, left)
				}
			}
			f.Expect(want)
		})
	}
}

func TestADamagedGenerationIsGivenUpOnlyAfterVerify(t *testing.T) {
	f := indexertest.New(t)
	want := repos{"up": indexertest.Fork("up")}
	f.Index(want)
	f.Index(repos{"down": indexertest.Fork("down")})
	f.FlipBit(catalog.ObjectName(2), func(size int) int { return size / 2 })
	_, err := maintenance.Compact(t.Context(), f, f.Files, maintenance.CompactOptions{})
	if err == nil || !strings.Contains(err.Error(), "tine verify") {
		t.Errorf("got %v", err)
	}
	must(maintenance.Verify(t.Context(), f, f.Files, false))
	if summary := f.Compact(0); !summary.Committed || summary.Rewritten != 0 || summary.Generation != 3 {
		t.Errorf("got %+v", summary)
	}
	f.Expect(want)
}

func TestARepoThatIsAddedAfterARestoreGetsANewID(t *testing.T) {
	for name, lost := range map[string][]uint64{"the newest is lost": {2}, "all are lost": {1, 2}} {
		t.Run(name, func(t *testing.T) {
			f := indexertest.New(t)
			f.Index(repos{"up": indexertest.Fork("up")})
			many := repos{"without-files": {}}
			for i := range 1500 {
				many[fmt.Sprint("fork", i)] = tree{"a.c": "int a;\n"}
			}
			f.Index(many)
			unused := f.Latest().NextRepoID
			for _, number := range lost {
				f.FlipBit(catalog.ObjectName(number), func(size int) int { return size / 2 })
			}
			must(maintenance.Verify(t.Context(), f, f.Files, false))
			f.Index(repos{"new": indexertest.Fork("new")})
			if id := f.Latest().Repo("new").ID; id < unused {
				t.Errorf("the id is %d, and those below %d were used", id, unused)
			}
		})
	}
}

func TestADamagedCopyOfALayerIsReplaced(t *testing.T) {
	f := indexertest.New(t)
	want := repos{}
	for i := range 100 {
		want[fmt.Sprint("fork", i)] = tree{"a.c": "int a;\n"}
	}
	f.Index(want)
	damaged := f.Latest().Layers()[0].Name
	f.FlipBit(damaged, func(size int) int { return size / 2 })
	report := must(maintenance.Verify(t.Context(), f, f.Files, false))
	if len(report.Damaged) != 1 || report.Damaged[0].Object != damaged || !report.NothingLost || !report.CatalogDamaged {
		t.Fatalf("got %+v", report)
	}
	f.Compact(0)
	if report = must(maintenance.Verify(t.Context(), f, f.Files, false)); !report.OK() {
		t.Errorf("got %+v", report)
	}
	f.Expect(want)
}

// A watchedStore reports each object that is opened.
type watchedStore struct {
	store.Store
	opened func(name string)
}

func (s watchedStore) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	s.opened(name)
	return s.Store.Open(ctx, name)
}

func TestVerifyEndsAlthoughGenerationsAreRetiredWhileItReads(t *testing.T) {
	f := indexertest.New(t)
	large := must(catalog.Upload(t.Context(), f, 0, "table", []byte("slow to read")))
	update := func() {
		next := f.Latest().Next()
		small := must(catalog.Upload(t.Context(), f, next.Epoch, "table", []byte("soon replaced")))
		next.Slices = []catalog.Slice{{Tables: []store.Object{large, small}}}
		if err := catalog.Commit(t.Context(), f, next); err != nil {
			t.Error(err)
		}
		must(maintenance.GC(t.Context(), f, 0))
	}
	update()
	reads := 0
	busy := watchedStore{f, func(name string) {
		if name == large.Name && reads < 3 {
			reads++
			update()
		}
	}}
	report := must(maintenance.Verify(t.Context(), busy, f.Files, false))
	if !report.OK() || report.Generation != f.Latest().Number || reads != 1 {
		t.Errorf("after %d reads of one object, got %+v", reads, report)
	}
}
