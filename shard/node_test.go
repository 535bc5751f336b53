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
	withFixture(t, func(t *testing.T, f *fixture) {
		node := f.start("", Config{})
		if reply, err := node.Ask(t.Context(), &wire.Request{}); err != nil || len(reply.Slices) > 0 || !node.ready() {
			t.Errorf("on an empty store: %v, %v, ready %v", reply, err, node.ready())
		}
		first := f.commit()
		advance(time.Second / 2)
		second := f.commit()
		advance(time.Second / 2)
		if ready, _ := f.inventory(node); !slices.Equal(ready[1], allSlices) || !slices.Equal(ready[2], allSlices) {
			t.Errorf("ready: %v", ready)
		}
		if len(node.replicas) != sliceCount+1 {
			t.Errorf("two generations that differ in one slice have %d replicas", len(node.replicas))
		}
		f.wantCovered(node, first, allSlices...)
		f.wantCovered(node, second, allSlices...)
	})
}

func TestOldGenerationsAreBoundedAndOpenedAgain(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		var generations []*catalog.Generation
		for range 6 {
			generations = append(generations, f.commit())
		}
		dir := t.TempDir()
		node := f.start(dir, Config{})
		// Each cursor closes another's generation under it.
		var cursors sync.WaitGroup
		for _, generation := range generations {
			cursors.Go(func() {
				for range 10 {
					f.wantCovered(node, generation, allSlices...)
				}
			})
		}
		cursors.Wait()
		if ready, _ := f.inventory(node); len(ready) != 1+maxIdleGenerations {
			t.Errorf("ready: %v", ready)
		}
		advance(idleGenerationTTL + 2*cleanUpInterval)
		f.wantCached(dir, generations[5], allSlices...)
	})
}

func TestNeverAnswersFromAnotherGeneration(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		generation := f.commit()
		node := f.start("", Config{})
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
	withFixture(t, func(t *testing.T, f *fixture) {
		generation := f.commit()
		dir := t.TempDir()
		request := countRequest(generation)
		request.Slices = []int{2}
		if reply, err := f.start(dir, Config{Lazy: true}).Ask(t.Context(), request); err != nil || len(reply.Slices) != 1 {
			t.Errorf("got %v, %v", reply, err)
		}
		f.wantCached(dir, generation, 2)
	})
}

func TestDamageInTheCacheIsFetchedAgain(t *testing.T) {
	for name, damage := range map[string]func(f *fixture, path string, size int64){
		"overwritten": func(f *fixture, path string, size int64) { f.flipBits(path, 0, size) },
		"truncated":   func(f *fixture, path string, _ int64) { f.must(os.Truncate(path, 0)) },
	} {
		t.Run(name, func(t *testing.T) {
			withFixture(t, func(t *testing.T, f *fixture) {
				generation := f.commit()
				dir := t.TempDir()
				object := generation.Slices[1].Segments[0].Content
				node := f.start(dir, Config{})
				damage(f, filepath.Join(dir, object.SHA256), object.Size)
				f.wantCovered(node, generation, 0, 2, 3)
				f.wantCovered(node, generation, allSlices...)

				node.Close()
				damage(f, filepath.Join(dir, object.SHA256), object.Size)
				f.wantCovered(f.start(dir, Config{}), generation, allSlices...)
				f.wantCached(dir, generation, allSlices...)
			})
		})
	}
}

func TestRecurringDamageIsRepairedWithBackoff(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		generation := f.commit()
		dir := t.TempDir()
		object := generation.Slices[1].Segments[0].Content
		node := f.start(dir, Config{})
		for range 2 {
			f.wantCovered(node, generation, allSlices...)
			f.must(os.Truncate(filepath.Join(dir, object.SHA256), 0))
			f.wantCovered(node, generation, 0, 2, 3)
		}
		f.wantCovered(node, generation, 0, 2, 3)
		advance(minBackoff)
		f.wantCovered(node, generation, allSlices...)
	})
}

func TestScrubFindsWhatNoQueryReads(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		generation := f.commit()
		dir := t.TempDir()
		f.start(dir, Config{scrubEvery: time.Minute})
		f.flipBits(filepath.Join(dir, generation.Slices[0].Tables[0].SHA256), 20, 21)
		advance(time.Minute + time.Second)
		f.wantCached(dir, generation, allSlices...)
	})
}

func TestDamageInTheStoreLeavesASliceMissingUntilRestored(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		generation := f.commit()
		object := generation.Slices[1].Segments[0].Content
		node := f.start("", Config{})
		path := filepath.Join(f.store.String(), object.Name)
		f.flipBits(path, 0, object.Size)
		f.wantCovered(node, generation, 0, 2, 3)
		f.wantCovered(node, generation, 0, 2, 3)
		_, problem := f.inventory(node)
		if !strings.Contains(problem, object.Name) || !strings.Contains(problem, "tine verify") {
			t.Errorf("the problem is %q", problem)
		}
		f.flipBits(path, 0, object.Size)
		advance(time.Second)
		f.wantCovered(node, generation, allSlices...)
	})
}

func TestNodeThatCannotWriteServesWhatItHas(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		first := f.commit()
		dir := filepath.Join(t.TempDir(), "cache")
		node := f.start(dir, Config{})
		f.must(errors.Join(os.Rename(dir, dir+".away"), os.WriteFile(dir, nil, 0o600)))
		second := f.commit()
		advance(2 * idleGenerationTTL)
		f.wantCovered(node, first, allSlices...)
		_, problem := f.inventory(node)
		if len(f.count(node, second)) != sliceCount-1 || !strings.Contains(problem, "not a directory") {
			t.Errorf("the problem is %q", problem)
		}
		f.must(errors.Join(os.Remove(dir), os.Rename(dir+".away", dir)))
		advance(maxBackoff)
		f.wantCovered(node, second, allSlices...)
	})
}

func TestSliceIsKeptUntilItsNewOwnerHasIt(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		f.commit()
		var peers clustertest.Peers
		peers.Put("a", 1, false)
		dir := t.TempDir()
		a := f.start(dir, Config{Peers: &peers, Name: "a"})
		peers.SetShard("a", a)
		advance(time.Second)
		peers.Put("b", 1, false)
		second := f.commit()
		advance(2 * idleGenerationTTL)
		f.wantCached(dir, second, allSlices...)

		b := f.start("", Config{Peers: &peers, Name: "b"})
		peers.SetShard("b", b)
		advance(handoffGracePeriod + 2*time.Second)
		onA, _ := f.inventory(a)
		onB, _ := f.inventory(b)
		both := slices.Sorted(slices.Values(slices.Concat(onA[2], onB[2])))
		if !slices.Equal(both, allSlices) || len(onA[2])*len(onB[2]) == 0 {
			t.Fatalf("a has %v and b has %v", onA, onB)
		}
		f.wantCached(dir, second, onA[2]...)

		peers.SetShard("b", nil)
		peers.Put("a", 1, true)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if a.drain(ctx) == nil {
			t.Error("drained without word from the new owner")
		}
		peers.SetShard("b", b)
		f.must(a.drain(t.Context()))
		peers.Remove("b")
		f.must(a.drain(t.Context()))
	})
}
