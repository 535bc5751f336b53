package shard

import (
	"errors"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/storage/store"
)

// compactAndCollect replaces all of the store's objects, and deletes the old ones.
func (f *fixture) compactAndCollect() {
	own, _ := store.InPlace(f.store)
	_, err := maintenance.Compact(f.t.Context(), f.store, own, maintenance.CompactOptions{Slices: sliceCount + 1})
	f.must(err)
	f.commit()
	options := maintenance.MaintainerOptions{Store: f.store, Files: own, Retention: new(time.Duration)}
	summary, err := maintenance.NewMaintainer(options).Once(f.t.Context())
	if err != nil || summary.Deleted == 0 {
		f.t.Fatalf("got %+v, %v", summary, err)
	}
}

func (f *fixture) wantNoFault(node *Node) {
	f.t.Helper()
	faults := testutil.ToFloat64(node.metrics.damage) + testutil.ToFloat64(node.metrics.openFailures)
	if _, problem := f.inventory(node); faults > 0 || problem != "" {
		f.t.Errorf("%v faults were counted, and the problem is %q", faults, problem)
	}
}

func TestAnOpenGenerationOutlivesItsObjects(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		generation := f.commit()
		node := f.start("", Config{scrubEvery: 10 * time.Second})
		f.compactAndCollect()
		advance(15 * time.Second)
		f.wantCovered(node, generation, allSlices...)
		f.wantNoFault(node)
	})
}

func TestASliceThatWasCollectedIsGoneAndNotDamaged(t *testing.T) {
	for name, cached := range map[string]bool{"in place": false, "cached": true} {
		t.Run(name, func(t *testing.T) {
			withFixture(t, func(t *testing.T, f *fixture) {
				generation := f.commit()
				var dir string
				if cached {
					dir = t.TempDir()
				}
				node := f.start(dir, Config{Lazy: true})
				f.compactAndCollect()
				_, err := node.Ask(t.Context(), countRequest(generation))
				if problem, ok := errors.AsType[*api.Error](err); !ok || problem.Problem != api.GenerationGone {
					t.Errorf("got %v", err)
				}
				f.wantNoFault(node)
			})
		})
	}
}
