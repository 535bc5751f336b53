package maintenance_test

import (
	"errors"
	"testing"

	"github.com/tine-search/tine/internal/indexer/indexertest"
	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/storage/catalog"
)

func newFormat1Store(t *testing.T) (*fixture, repos) {
	t.Helper()
	f := indexertest.New(t)
	if err := catalog.Commit(t.Context(), f, &catalog.Generation{Format: 1, Number: 1}); err != nil {
		t.Fatal(err)
	}
	want := repos{"up": indexertest.Fork("up"), "down": indexertest.Fork("down")}
	for name, files := range want {
		f.Index(repos{name: files})
	}
	return f, want
}

func upgrade(f *fixture) (*maintenance.CompactSummary, error) {
	return maintenance.Upgrade(f.T.Context(), f, f.Files, maintenance.CompactOptions{ChunkSize: 64})
}

func TestOnlyAnUpgradeChangesTheFormat(t *testing.T) {
	f, want := newFormat1Store(t)
	f.Compact(3)
	must(maintenance.GC(t.Context(), f, 0))
	before := f.Latest()
	if _, err := newMaintainer(f, nil).Once(t.Context()); !errors.Is(err, maintenance.ErrOldFormat) || before.Format != 1 {
		t.Fatalf("the format is %d, and maintenance gives %v", before.Format, err)
	}
	if summary := must(upgrade(f)); summary.Rewritten != 3 || f.Latest().Format != catalog.Format {
		t.Errorf("got %+v", summary)
	}
	for _, object := range f.Latest().Objects() {
		if before.ObjectNames()[object.Name] {
			t.Errorf("%s is of the old format", object.Name)
		}
	}
	f.Index(repos{"up": want["down"]})
	f.Index(repos{"up": want["up"]})
	if again := must(upgrade(f)); again.Committed {
		t.Errorf("a second upgrade did %+v", again)
	}
	f.Expect(want)
	expectWhole(f)
}

func TestAnUpgradeAndAnIndexerBothCommitWhoeverIsFirst(t *testing.T) {
	late := repos{"late": indexertest.Fork("late")}
	steps := []func(*fixture){func(f *fixture) { must(upgrade(f)) }, func(f *fixture) { f.Index(late) }}
	for i, loser := range steps {
		f, want := newFormat1Store(t)
		want["late"] = late["late"]
		f.BeforeCommit(func() { steps[1-i](f.Rival()) })
		loser(f)
		if format := f.Latest().Format; format != catalog.Format {
			t.Errorf("the format is %d", format)
		}
		f.Expect(want)
		expectWhole(f)
	}
}

func TestAnInterruptedUpgradeLeavesTheOldFormat(t *testing.T) {
	f, want := newFormat1Store(t)
	killed := errors.New("killed")
	for steps := 0; ; steps++ {
		left := steps
		f.Before = func(string) error {
			if left--; left < 0 {
				return killed
			}
			return nil
		}
		_, err := upgrade(f)
		f.Expect(want)
		if err == nil {
			return
		}
		if format := f.Latest().Format; !errors.Is(err, killed) || format != 1 {
			t.Fatalf("after %d steps the format is %d: %v", steps, format, err)
		}
	}
}
