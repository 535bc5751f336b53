package fanout

import (
	"os"
	"testing"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/storage/catalog"
)

func TestGenerationIsUsedOnceReadyAndNeverGoesBack(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		want := func(number uint64, when string) {
			t.Helper()
			if time.Sleep(time.Second); r.pinned() != number {
				t.Errorf("%s: pinned %d, want %d", when, r.pinned(), number)
			}
		}
		second := r.commit(nil)
		r.load(second, "a")
		want(1, "with some slices ready")
		r.load(second, "b")
		r.commit(nil)
		want(2, "with one replica of each slice ready")
		r.wantWhole(0)
		r.peers.SetShard("b", nil)
		want(2, "when only the older one is whole")
	})
}

func TestMinGenerationWaitsBriefly(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		second := r.commit(nil)
		_, err := r.Pin(t.Context(), api.At{MinGeneration: 2})
		wantProblem(t, err, api.NotReady)
		time.AfterFunc(time.Second, func() { r.load(second, "a", "b") })
		if got, err := r.Pin(t.Context(), api.At{MinGeneration: 2}); err != nil || got.Number != 2 {
			t.Errorf("got %v, %v", got, err)
		}
	})
}

func TestOlderGenerationUntilItIsRetired(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.load(r.commit(nil), "a", "b", "c")
		time.Sleep(time.Second)
		if got, err := r.Pin(t.Context(), api.At{Generation: 1}); err != nil || got.Number != 1 {
			t.Errorf("got %v, %v", got, err)
		}
		if err := catalog.Retire(t.Context(), r.store, 1); err != nil {
			t.Fatal(err)
		}
		time.Sleep(5 * time.Second)
		_, err := r.Pin(t.Context(), api.At{Generation: 1})
		wantProblem(t, err, api.GenerationGone)
		_, err = r.Pin(t.Context(), api.At{Generation: 3})
		wantProblem(t, err, api.NotReady)
	})
}

func TestStoreThatVanishesIsNotAnEmptyOne(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		here := r.store.String()
		away := t.TempDir() + "/away"
		for _, move := range [][2]string{{here, away}, {away, here}} {
			if err := os.Rename(move[0], move[1]); err != nil {
				t.Fatal(err)
			}
			time.Sleep(5 * time.Second)
			r.wantWhole(0)
			if status, _ := r.Status(t.Context()); status.Generation != 1 || (status.StoreError != "") != (move[1] == away) {
				t.Errorf("with the store at %s, generation %d is served and the error is %q", move[1], status.Generation, status.StoreError)
			}
		}
	})
}
