package shard

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/clustertest"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
)

func TestFollowsTheCatalogFromEmpty(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		node := r.start("", Config{})
		if reply, err := node.Ask(t.Context(), &wire.Request{}); err != nil || len(reply.Slices) > 0 || !node.ready() {
			t.Errorf("on an empty store: %v, %v, ready %v", reply, err, node.ready())
		}
		first := r.commit()
		settle(time.Second / 2)
		second := r.commit()
		settle(time.Second / 2)
		if ready, _ := r.inventory(node); !slices.Equal(ready[1], allSlices) || !slices.Equal(ready[2], allSlices) {
			t.Errorf("ready: %v", ready)
		}
		if len(node.replicas) != sliceCount+1 {
			t.Errorf("two generations that differ in one slice have %d replicas", len(node.replicas))
		}
		r.wantCovered(node, first, allSlices...)
		r.wantCovered(node, second, allSlices...)
	})
}

func TestOldGenerationsAreBoundedAndOpenedAgain(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		var generations []*catalog.Generation
		for range 6 {
			generations = append(generations, r.commit())
		}
		dir := t.TempDir()
		node := r.start(dir, Config{})
		// Each cursor closes another's generation under it.
		var cursors sync.WaitGroup
		for _, generation := range generations {
			cursors.Go(func() {
				for range 10 {
					r.wantCovered(node, generation, allSlices...)
				}
			})
		}
		cursors.Wait()
		if ready, _ := r.inventory(node); len(ready) != 1+spareGenerations {
			t.Errorf("ready: %v", ready)
		}
		settle(spareLife + 2*tidyInterval)
		r.wantCached(dir, generations[5], allSlices...)
	})
}

func TestNeverAnswersFromAnotherGeneration(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		generation := r.commit()
		node := r.start("", Config{})
		otherStore := countRequest(generation)
		future := countRequest(generation)
		otherStore.Stamp++
		future.Generation++
		for _, request := range []*wire.Request{otherStore, future} {
			_, err := node.Ask(t.Context(), request)
			if got, ok := errors.AsType[*api.Error](err); !ok || got.Problem != api.NotReady {
				t.Errorf("got %v", err)
			}
		}
	})
}

func TestLazyNodeOpensOnlyWhatIsAsked(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		generation := r.commit()
		dir := t.TempDir()
		request := countRequest(generation)
		request.Slices = []int{2}
		if reply, err := r.start(dir, Config{Lazy: true}).Ask(t.Context(), request); err != nil || len(reply.Slices) != 1 {
			t.Errorf("got %v, %v", reply, err)
		}
		r.wantCached(dir, generation, 2)
	})
}

func TestDamageInTheCacheIsFetchedAgain(t *testing.T) {
	for name, damage := range map[string]func(r *rig, path string, size int64){
		"overwritten": func(r *rig, path string, size int64) { r.scribble(path, 0, size) },
		"truncated":   func(r *rig, path string, _ int64) { r.must(os.Truncate(path, 0)) },
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, func(t *testing.T, r *rig) {
				generation := r.commit()
				dir := t.TempDir()
				object := generation.Slices[1].Segments[0].Content
				node := r.start(dir, Config{})
				damage(r, filepath.Join(dir, object.SHA256), object.Size)
				r.wantCovered(node, generation, 0, 2, 3)
				r.wantCovered(node, generation, allSlices...)

				node.Close()
				damage(r, filepath.Join(dir, object.SHA256), object.Size)
				r.wantCovered(r.start(dir, Config{}), generation, allSlices...)
				r.wantCached(dir, generation, allSlices...)
			})
		})
	}
}

func TestDamageThatRecursIsNotMendedAtOnce(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		generation := r.commit()
		dir := t.TempDir()
		object := generation.Slices[1].Segments[0].Content
		node := r.start(dir, Config{})
		for range 2 {
			r.wantCovered(node, generation, allSlices...)
			r.must(os.Truncate(filepath.Join(dir, object.SHA256), 0))
			r.wantCovered(node, generation, 0, 2, 3)
		}
		r.wantCovered(node, generation, 0, 2, 3)
		settle(firstRetry)
		r.wantCovered(node, generation, allSlices...)
	})
}

func TestScrubFindsWhatNoQueryReads(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		generation := r.commit()
		dir := t.TempDir()
		r.start(dir, Config{scrubEvery: time.Minute})
		r.scribble(filepath.Join(dir, generation.Slices[0].Tables[0].SHA256), 20, 21)
		settle(time.Minute + time.Second)
		r.wantCached(dir, generation, allSlices...)
	})
}

func TestDamageInTheStoreLeavesASliceMissingUntilRestored(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		generation := r.commit()
		object := generation.Slices[1].Segments[0].Content
		node := r.start("", Config{})
		path := filepath.Join(r.store.String(), object.Name)
		r.scribble(path, 0, object.Size)
		r.wantCovered(node, generation, 0, 2, 3)
		r.wantCovered(node, generation, 0, 2, 3)
		if _, problem := r.inventory(node); !strings.Contains(problem, object.Name) || !strings.Contains(problem, "tine verify") {
			t.Errorf("the problem is %q", problem)
		}
		r.scribble(path, 0, object.Size)
		settle(time.Second)
		r.wantCovered(node, generation, allSlices...)
	})
}

func TestNodeThatCannotWriteServesWhatItHas(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		first := r.commit()
		dir := filepath.Join(t.TempDir(), "cache")
		node := r.start(dir, Config{})
		r.must(errors.Join(os.Rename(dir, dir+".away"), os.WriteFile(dir, nil, 0o600)))
		second := r.commit()
		settle(2 * spareLife)
		r.wantCovered(node, first, allSlices...)
		if _, problem := r.inventory(node); len(r.count(node, second)) != sliceCount-1 || !strings.Contains(problem, "not a directory") {
			t.Errorf("the problem is %q", problem)
		}
		r.must(errors.Join(os.Remove(dir), os.Rename(dir+".away", dir)))
		settle(lastRetry)
		r.wantCovered(node, second, allSlices...)
	})
}

func TestSliceIsKeptUntilItsNewOwnerHasIt(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.commit()
		var peers clustertest.Peers
		peers.Put("a", 1, false)
		dir := t.TempDir()
		a := r.start(dir, Config{Peers: &peers, Name: "a"})
		peers.SetShard("a", a)
		settle(time.Second)
		peers.Put("b", 1, false)
		second := r.commit()
		settle(2 * spareLife)
		r.wantCached(dir, second, allSlices...)

		b := r.start("", Config{Peers: &peers, Name: "b"})
		peers.SetShard("b", b)
		settle(handOverGrace + 2*time.Second)
		onA, _ := r.inventory(a)
		onB, _ := r.inventory(b)
		if both := slices.Sorted(slices.Values(slices.Concat(onA[2], onB[2]))); !slices.Equal(both, allSlices) || len(onA[2])*len(onB[2]) == 0 {
			t.Fatalf("a has %v and b has %v", onA, onB)
		}
		r.wantCached(dir, second, onA[2]...)

		peers.SetShard("b", nil)
		peers.Put("a", 1, true)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if a.drain(ctx) == nil {
			t.Error("drained without word from the new owner")
		}
		peers.SetShard("b", b)
		r.must(a.drain(t.Context()))
		peers.Remove("b")
		r.must(a.drain(t.Context()))
	})
}
