package maintenance_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/tine-search/tine/internal/indexer/indexertest"
	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// newAgedStore returns a store with content that no repo has any more, and what it holds.
func newAgedStore(t *testing.T) (*fixture, repos) {
	t.Helper()
	f := indexertest.New(t)
	want := repos{"up": indexertest.Fork("up")}
	f.Index(want)
	for i := range 3 {
		want["down"] = indexertest.Fork(fmt.Sprint("edit", i))
		f.Index(repos{"down": want["down"]})
	}
	return f, want
}

func totalSize(infos []store.Info) (size int64) {
	for _, info := range infos {
		size += info.Size
	}
	return size
}

func TestCompactThenGCGivesTheSizeOfAFreshIndex(t *testing.T) {
	f, want := newAgedStore(t)
	f.Compact(0)
	kept := must(maintenance.GC(t.Context(), f, maintenance.DefaultRetention))
	if kept.Retired+kept.Deleted > 0 || kept.Generation != 5 {
		t.Errorf("within the retention, gc did %+v", kept)
	}
	must(maintenance.GC(t.Context(), f, 0))
	f.Expect(want)
	if _, err := catalog.Load(t.Context(), f, 4); !errors.Is(err, catalog.ErrGone) {
		t.Errorf("an old generation gives %v", err)
	}
	fresh := indexertest.New(t)
	fresh.Index(want)
	if got, want := totalSize(f.Objects()), totalSize(fresh.Objects()); got > want*102/100 {
		t.Errorf("the store has %d bytes, a fresh one %d", got, want)
	}
	if again := f.Compact(0); again.Rewritten != 0 {
		t.Errorf("a compact store had %d slices rewritten", again.Rewritten)
	}
}

func TestCompactChangesTheNumberOfSlices(t *testing.T) {
	f, want := newAgedStore(t)
	for _, count := range []int{5, 3, 1} {
		f.Compact(count)
		if len(f.Latest().Slices) != count {
			t.Errorf("got %d slices, want %d", len(f.Latest().Slices), count)
		}
		f.Expect(want)
	}
}

func TestCompactRescansOutlinesOfAnotherScanner(t *testing.T) {
	f := indexertest.New(t)
	f.Index(repos{"up": indexertest.Fork("up")})
	older := f.Latest().Next()
	older.Slices[1].Segments[0].Scanner--
	if err := catalog.Commit(t.Context(), f, older); err != nil {
		t.Fatal(err)
	}
	summary := f.Compact(0)
	if summary.Rewritten != 1 || f.Latest().Slices[1].Segments[0].Scanner == older.Slices[1].Segments[0].Scanner {
		t.Errorf("got %+v", summary)
	}
}

func TestCompactKeepsWhatAnIndexerCommitsMeanwhile(t *testing.T) {
	f, want := newAgedStore(t)
	want["late"] = indexertest.Fork("late")
	f.BeforeCommit(func() { f.Rival().Index(repos{"late": want["late"]}) })
	f.Compact(3)
	f.Expect(want)
}

func TestCompactStartsOverWhenGCHasTakenItsDrafts(t *testing.T) {
	f, want := newAgedStore(t)
	f.BeforeCommit(func() {
		if collected := must(maintenance.GC(t.Context(), f.Rival(), 0)); collected.Deleted == 0 {
			t.Error("gc took nothing")
		}
	})
	f.Compact(3)
	f.Expect(want)
}
