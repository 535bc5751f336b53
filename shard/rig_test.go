package shard

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// These tests run in synctest's bubbles, where time is simulated and exact.

const (
	sliceCount = 4
	fileCount  = 24
)

var allSlices = []int{0, 1, 2, 3}

// A rig is a store with one repo, whose files each have a line with "tick".
type rig struct {
	t     *testing.T
	store store.Store
	files map[string]string
}

func withRig(t *testing.T, test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) {
		s, err := store.Open(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		r := &rig{t: t, store: s, files: map[string]string{}}
		for i := range fileCount - 1 {
			r.files[fmt.Sprintf("f%d.c", i)] = fmt.Sprintf("int tick%d;\n", i)
		}
		test(t, r)
	})
}

// commit adds a line, so that generation n has fileCount+n-1.
func (r *rig) commit() *catalog.Generation {
	r.t.Helper()
	r.files["growing.c"] += "int tick;\n"
	own, _ := store.InPlace(r.store)
	change := ingest.Change{Put: []*source.Tree{source.Memory("repo", r.files)}, Slices: sliceCount}
	if _, err := ingest.Run(r.t.Context(), r.store, own, change); err != nil {
		r.t.Fatal(err)
	}
	generation, err := catalog.Latest(r.t.Context(), r.store)
	if err != nil {
		r.t.Fatal(err)
	}
	return generation
}

// start runs a node on the store's own files, or on a cache if given its directory.
func (r *rig) start(cacheDir string, config Config) *Node {
	r.t.Helper()
	config.Store, config.Registerer = r.store, prometheus.NewRegistry()
	if config.Files, _ = store.InPlace(r.store); cacheDir != "" {
		config.Files = store.NewCache(r.store, cacheDir)
	}
	node, err := Start(r.t.Context(), config)
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(node.Close)
	return node
}

func countRequest(generation *catalog.Generation) *wire.Request {
	return &wire.Request{
		Generation: generation.Number, Stamp: generation.Stamp(), Slices: allSlices, Repos: roaring.BitmapOf(generation.Repos[0].ID),
		Count: &wire.CountRequest{Question: wire.Question{Query: query.Input{Text: `/tick\d*;/`}}},
	}
}

// count returns the slices that the node covers. If that is all, their count must be the generation's.
func (r *rig) count(node *Node, generation *catalog.Generation) []int {
	r.t.Helper()
	reply, err := node.Ask(r.t.Context(), countRequest(generation))
	if err != nil {
		r.t.Error(err)
		return nil
	}
	if len(reply.Slices) == sliceCount {
		if got, want := reply.Count.Repos[generation.Repos[0].ID].Lines, fileCount+int(generation.Number)-1; got != want {
			r.t.Errorf("generation %d has %d lines, want %d", generation.Number, got, want)
		}
	}
	return reply.Slices
}

func (r *rig) wantCovered(node *Node, generation *catalog.Generation, want ...int) {
	r.t.Helper()
	if got := r.count(node, generation); !slices.Equal(got, want) {
		r.t.Errorf("generation %d: covered %v, want %v", generation.Number, got, want)
	}
}

func (r *rig) inventory(node *Node) (ready map[uint64][]int, problem string) {
	inventory, _ := node.Watch(r.t.Context(), &wire.WatchRequest{})
	ready = map[uint64][]int{}
	for _, held := range inventory.Generations {
		ready[held.Generation] = held.Slices
	}
	return ready, inventory.Problem
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// scribble inverts bytes of a file in place, as a mapping would see them change. Doing it twice undoes it.
func (r *rig) scribble(path string, from, to int64) {
	r.t.Helper()
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	r.must(err)
	defer file.Close()
	data := make([]byte, to-from)
	_, err = file.ReadAt(data, from)
	r.must(err)
	for i := range data {
		data[i] ^= 0xff
	}
	_, err = file.WriteAt(data, from)
	r.must(err)
}

func (r *rig) wantCached(dir string, generation *catalog.Generation, held ...int) {
	r.t.Helper()
	var want []string
	for _, index := range held {
		for _, object := range generation.Slices[index].Objects() {
			want = append(want, filepath.Join(dir, object.SHA256))
			content, err := os.Open(want[len(want)-1])
			r.must(err)
			r.must(object.Check(content))
			r.must(content.Close())
		}
	}
	slices.Sort(want)
	if got, _ := filepath.Glob(filepath.Join(dir, "*")); !slices.Equal(got, slices.Compact(want)) {
		r.t.Errorf("the cache has %d files, want %d", len(got), len(want))
	}
}

func settle(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}
