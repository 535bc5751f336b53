package fanout

import (
	"os"
	"testing"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
)

func TestGenerationIsUsedOnceReadyAndNeverGoesBack(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		want := func(number uint64, when string) {
			t.Helper()
			time.Sleep(time.Second)
			if f.pinned() != number {
				t.Errorf("%s: pinned %d, want %d", when, f.pinned(), number)
			}
		}
		second := f.commit(nil)
		f.load(second, "a")
		want(1, "with some slices ready")
		f.load(second, "b")
		f.commit(nil)
		want(2, "with one replica of each slice ready")
		f.wantComplete(0)
		f.peers.SetShard("b", nil)
		want(2, "when only the older one is complete")
	})
}

func TestMinGenerationWaitsBriefly(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		second := f.commit(nil)
		_, err := f.Pin(t.Context(), api.At{MinGeneration: 2})
		wantProblem(t, err, api.NotReady)
		time.AfterFunc(time.Second, func() { f.load(second, "a", "b") })
		if got, err := f.Pin(t.Context(), api.At{MinGeneration: 2}); err != nil || got.Number != 2 {
			t.Errorf("got %v, %v", got, err)
		}
	})
}

func TestOlderGenerationUntilItIsRetired(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		f.load(f.commit(nil), "a", "b", "c")
		time.Sleep(time.Second)
		if got, err := f.Pin(t.Context(), api.At{Generation: 1}); err != nil || got.Number != 1 {
			t.Errorf("got %v, %v", got, err)
		}
		if err := catalog.Retire(t.Context(), f.store, 1); err != nil {
			t.Fatal(err)
		}
		time.Sleep(5 * time.Second)
		_, err := f.Pin(t.Context(), api.At{Generation: 1})
		wantProblem(t, err, api.GenerationGone)
		_, err = f.Pin(t.Context(), api.At{Generation: 3})
		wantProblem(t, err, api.NotReady)
	})
}

func TestStoreThatVanishesIsNotAnEmptyOne(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		here := f.store.String()
		away := t.TempDir() + "/away"
		for _, move := range [][2]string{{here, away}, {away, here}} {
			if err := os.Rename(move[0], move[1]); err != nil {
				t.Fatal(err)
			}
			time.Sleep(5 * time.Second)
			f.wantComplete(0)
			status, _ := f.Status(t.Context())
			if status.Generation != 1 || (status.StoreError != "") != (move[1] == away) {
				t.Errorf("with the store at %s, generation %d is served and the error is %q",
					move[1], status.Generation, status.StoreError)
			}
		}
	})
}

func TestARunningRequestOutlivesTheRetirementOfItsGeneration(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		request := &wire.Request{Generation: f.pinned(), Slices: f.slicesWhere(func([]string) bool { return true })}
		for range 2 * maxPinned {
			f.load(f.commit(nil), "a", "b", "c")
			time.Sleep(time.Second)
			if err := catalog.Retire(t.Context(), f.store, f.pinned()-1); err != nil {
				t.Fatal(err)
			}
			if _, missing, err := f.Gather(t.Context(), request); err != nil || len(missing) > 0 {
				t.Fatalf("missing %v (%v)", missing, err)
			}
		}
		_, err := f.Pin(t.Context(), api.At{Generation: request.Generation})
		wantProblem(t, err, api.GenerationGone)
	})
}
