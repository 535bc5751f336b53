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

// A fixture is a store with one repo, whose files each have a line with "tick".
type fixture struct {
	t     *testing.T
	store store.Store
	files map[string]string
}

func withFixture(t *testing.T, test func(*testing.T, *fixture)) {
	synctest.Test(t, func(t *testing.T) {
		s, err := store.Open(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		f := &fixture{t: t, store: s, files: map[string]string{}}
		for i := range fileCount - 1 {
			f.files[fmt.Sprintf("f%d.c", i)] = fmt.Sprintf("int tick%d;\n", i)
		}
		test(t, f)
	})
}

// commit adds a line, so that generation n has fileCount+n-1.
func (f *fixture) commit() *catalog.Generation {
	f.t.Helper()
	f.files["growing.c"] += "int tick;\n"
	own, _ := store.InPlace(f.store)
	change := ingest.Change{Put: []*source.Tree{source.Memory("repo", f.files)}, Slices: sliceCount}
	if _, err := ingest.Run(f.t.Context(), f.store, own, change); err != nil {
		f.t.Fatal(err)
	}
	generation, err := catalog.Latest(f.t.Context(), f.store)
	if err != nil {
		f.t.Fatal(err)
	}
	return generation
}

// start runs a node on the store's own files, or on a cache if given its directory.
func (f *fixture) start(cacheDir string, config Config) *Node {
	f.t.Helper()
	config.Store = f.store
	config.Registerer = prometheus.NewRegistry()
	config.Files, _ = store.InPlace(f.store)
	if cacheDir != "" {
		config.Files = store.NewCache(f.store, cacheDir)
	}
	node, err := Start(f.t.Context(), config)
	if err != nil {
		f.t.Fatal(err)
	}
	f.t.Cleanup(node.Close)
	return node
}

func countRequest(generation *catalog.Generation) *wire.Request {
	return &wire.Request{
		Generation: generation.Number, Stamp: generation.Stamp(), Slices: allSlices,
		Repos: roaring.BitmapOf(generation.Repos[0].ID),
		Count: &wire.CountRequest{Question: wire.Question{Query: query.Input{Text: `/tick\d*;/`}}},
	}
}

// count returns the slices that the node covers. If that is all, their count must be the generation's.
func (f *fixture) count(node *Node, generation *catalog.Generation) []int {
	f.t.Helper()
	reply, err := node.Ask(f.t.Context(), countRequest(generation))
	if err != nil {
		f.t.Error(err)
		return nil
	}
	if len(reply.Slices) == sliceCount {
		got := reply.Count.Repos[generation.Repos[0].ID].Lines
		if want := fileCount + int(generation.Number) - 1; got != want {
			f.t.Errorf("generation %d has %d lines, want %d", generation.Number, got, want)
		}
	}
	return reply.Slices
}

func (f *fixture) wantCovered(node *Node, generation *catalog.Generation, want ...int) {
	f.t.Helper()
	if got := f.count(node, generation); !slices.Equal(got, want) {
		f.t.Errorf("generation %d: covered %v, want %v", generation.Number, got, want)
	}
}

func (f *fixture) inventory(node *Node) (ready map[uint64][]int, problem string) {
	inventory, _ := node.Watch(f.t.Context(), &wire.WatchRequest{})
	ready = map[uint64][]int{}
	for _, held := range inventory.Generations {
		ready[held.Generation] = held.Slices
	}
	return ready, inventory.Problem
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// flipBits inverts bytes of a file in place, as a mapping would see them change. Doing it twice undoes it.
func (f *fixture) flipBits(path string, from, to int64) {
	f.t.Helper()
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	f.must(err)
	defer file.Close()
	data := make([]byte, to-from)
	_, err = file.ReadAt(data, from)
	f.must(err)
	for i := range data {
		data[i] ^= 0xff
	}
	_, err = file.WriteAt(data, from)
	f.must(err)
}

func (f *fixture) wantCached(dir string, generation *catalog.Generation, held ...int) {
	f.t.Helper()
	var want []string
	for _, index := range held {
		for _, object := range generation.Slices[index].Objects() {
			want = append(want, filepath.Join(dir, object.SHA256))
			content, err := os.Open(want[len(want)-1])
			f.must(err)
			f.must(object.Check(content))
			f.must(content.Close())
		}
	}
	slices.Sort(want)
	if got, _ := filepath.Glob(filepath.Join(dir, "*")); !slices.Equal(got, slices.Compact(want)) {
		f.t.Errorf("the cache has %d files, want %d", len(got), len(want))
	}
}

func advance(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}
