package maintenance_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tine-search/tine/internal/indexer/indexertest"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// noise returns files of 32 KB that share nothing with any other seed's, and that hardly compress.
func noise(seed uint64, count int) tree {
	random := rand.New(rand.NewPCG(seed, 0))
	files := tree{}
	for i := range count {
		var text strings.Builder
		for text.Len() < 32<<10 {
			fmt.Fprintf(&text, "%d\n", random.Uint64())
		}
		files[fmt.Sprintf("%d-%d.txt", seed, i)] = text.String()
	}
	return files
}

func index(f *fixture, put repos) {
	change := indexertest.ChangeOf(put)
	change.ChunkSize = 0
	change.Slices = 4
	f.Run(change)
}

func newMaintainer(f *fixture, retention *time.Duration) *maintenance.Maintainer {
	return maintenance.NewMaintainer(maintenance.MaintainerOptions{Store: f, Files: f.Files, Retention: retention})
}

func expectWhole(f *fixture) {
	f.T.Helper()
	if report := must(maintenance.Verify(f.T.Context(), f, f.Files, true)); !report.OK() {
		f.T.Fatalf("got %+v", report)
	}
}

func isRetained(f *fixture, number uint64) bool {
	_, err := catalog.Load(f.T.Context(), f, number)
	return !errors.Is(err, catalog.ErrGone)
}

// newWastefulStore returns a store in which most content is dead, and what it holds.
func newWastefulStore(t *testing.T) (*fixture, repos) {
	f := indexertest.New(t)
	want := repos{"kept": noise(1, 4)}
	index(f, repos{"kept": want["kept"], "removed": noise(2, 12)})
	f.Run(ingest.Change{Remove: []string{"removed"}})
	return f, want
}

func TestAMaintainedStoreStaysNearTheSizeOfAFreshOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := indexertest.New(t)
		want := repos{"stable": noise(0, 56)}
		index(f, want)
		m := newMaintainer(f, nil)
		compacted := 0
		for step := range uint64(14) {
			want["moving"] = noise(step+1, 2)
			index(f, repos{"moving": want["moving"]})
			compacted += must(m.Once(t.Context())).Compacted
			time.Sleep(time.Minute)
		}
		must(m.Once(t.Context()))
		f.Expect(want)
		expectWhole(f)
		fresh := indexertest.New(t)
		index(fresh, want)
		if got, want := totalSize(f.Objects()), totalSize(fresh.Objects()); got > want*13/10 {
			t.Errorf("the store has %d bytes, a fresh one %d", got, want)
		}
		// Each update kills a seventh of a slice, and a byte that is freed may cost eleven.
		if epoch := f.Latest().Epoch; compacted == 0 || compacted > 20 || epoch != 0 {
			t.Errorf("%d slices were compacted, and the epoch is %d", compacted, epoch)
		}
	})
}

// newSupersededStore returns a store whose first generation alone names an object, and that has some commits after it.
func newSupersededStore(t *testing.T, costly bool, commits int) *fixture {
	f := indexertest.New(t)
	object := must(catalog.Upload(t.Context(), f, 0, "table", []byte("rows")))
	if costly {
		object.Size = 1 << 30
	}
	g := &catalog.Generation{Number: 1, Slices: []catalog.Slice{{Tables: []store.Object{object}}}}
	for range commits + 1 {
		if err := catalog.Commit(t.Context(), f, g); err != nil {
			t.Fatal(err)
		}
		g = g.Next()
		g.Slices[0].Tables = nil
	}
	return f
}

func TestAPassAfterABurstWaitsASecondForItsGarbage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newSupersededStore(t, true, 5)
		started := time.Now()
		summary := must(newMaintainer(f, nil).Once(t.Context()))
		if waited := time.Since(started); waited != time.Second || summary.Retired != 1 || summary.Deleted != 1 {
			t.Errorf("after %s, got %+v", waited, summary)
		}
	})
}

func TestHowLongASupersededGenerationStays(t *testing.T) {
	for name, c := range map[string]struct {
		retention *time.Duration
		costly    bool
		commits   int
		want      time.Duration
	}{
		"cheap":                    {nil, false, 2, time.Hour},
		"cheap, in a burst":        {nil, false, 12, time.Hour},
		"costly":                   {nil, true, 2, time.Minute},
		"costly, with a set time":  {new(3 * time.Hour), true, 12, 3 * time.Hour},
		"cheap, with a short time": {new(time.Minute), false, 2, time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := newSupersededStore(t, c.costly, c.commits)
				m := newMaintainer(f, c.retention)
				time.Sleep(c.want - 2*time.Second)
				for _, stays := range []bool{true, false} {
					must(m.Once(t.Context()))
					if isRetained(f, 1) != stays || (len(f.Objects()) == 1) != stays || !isRetained(f, uint64(c.commits)) {
						t.Errorf("the first should stay: %t, and the one before the newest always", stays)
					}
					time.Sleep(2 * time.Second)
				}
			})
		})
	}
}

func TestCollectionDoesNotMakeARunningWriterStartOver(t *testing.T) {
	f, want := newAgedStore(t)
	f.Compact(0)
	want["late"] = tree{"late.c": "int late;\n"}
	var uploads []string
	f.Before = func(name string) error {
		if strings.HasSuffix(name, ".segment") {
			uploads = append(uploads, name)
		}
		if strings.HasSuffix(name, ".table") && len(f.Rival().Latest().Repos) == 2 {
			for _, rival := range []string{"one", "two", "three"} {
				want[rival] = tree{}
				f.Rival().Index(repos{rival: {}})
			}
			if summary := must(newMaintainer(f.Rival(), new(time.Duration)).Once(t.Context())); summary.Deleted == 0 {
				t.Errorf("got %+v", summary)
			}
		}
		return nil
	}
	f.Index(repos{"late": want["late"]})
	f.Expect(want)
	expectWhole(f)
	if len(uploads) != 1 {
		t.Errorf("the writer uploaded %q", uploads)
	}
}

func TestTwoMaintainersDoNotCompactASliceTwice(t *testing.T) {
	f, want := newWastefulStore(t)
	f.BeforeCommit(func() { must(newMaintainer(f.Rival(), new(time.Duration)).Once(t.Context())) })
	if summary := must(newMaintainer(f, nil).Once(t.Context())); summary.Compacted != 0 {
		t.Errorf("got %+v", summary)
	}
	f.Expect(want)
	expectWhole(f)
}

func TestEveryRetainedGenerationOpensAfterAMaintainerIsKilled(t *testing.T) {
	f, want := newWastefulStore(t)
	killed := errors.New("killed")
	err := killed
	for steps := 0; err != nil; steps++ {
		left := steps
		f.Before = func(string) error {
			if left--; left < 0 {
				return killed
			}
			return nil
		}
		if _, err = newMaintainer(f, new(time.Duration)).Once(t.Context()); err != nil && !errors.Is(err, killed) {
			t.Fatal(err)
		}
		expectWhole(f)
	}
	f.Expect(want)
}

func TestWhatAKilledWriterLeftIsSweptAfterADay(t *testing.T) {
	for age, stays := range map[time.Duration]bool{20 * time.Hour: true, 26 * time.Hour: false} {
		f, want := newAgedStore(t)
		orphan := filepath.Join(f.Dir, must(catalog.Upload(t.Context(), f, 0, "table", []byte("rows"))).Name)
		if err := os.Chtimes(orphan, time.Now().Add(-age), time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
		must(newMaintainer(f, new(time.Duration)).Once(t.Context()))
		if _, err := os.Stat(orphan); (err == nil) != stays || (f.Latest().Epoch == 0) != stays {
			t.Errorf("after %s: %v, in epoch %d", age, err, f.Latest().Epoch)
		}
		f.Expect(want)
	}
}

func TestAStoreThatIsOnlyServedIsNotChanged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, want := newWastefulStore(t)
		before := f.Latest()
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		go newMaintainer(f, nil).Run(ctx, true)
		time.Sleep(time.Minute)
		if f.Latest().Number != before.Number {
			t.Fatal("it was changed")
		}
		want["new"] = tree{"new.c": "int fresh;\n"}
		index(f, repos{"new": want["new"]})
		time.Sleep(2 * time.Minute)
		if isRetained(f, before.Number) || maps.Equal(f.Latest().ObjectNames(), before.ObjectNames()) {
			t.Error("it was not maintained after a commit")
		}
		f.Expect(want)
	})
}
