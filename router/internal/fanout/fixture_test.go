package fanout

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/clustertest"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// These tests run in synctest's bubbles, where time is simulated and exact.

const sliceCount = 16

// A fakeShard answers for what it holds, after a delay or with an error.
type fakeShard struct {
	mu          sync.Mutex
	version     uint64
	generations []wire.OpenGeneration
	behavior
	calls int
}

type behavior struct {
	delay  time.Duration
	frozen bool
	panics bool
	err    error
	list   *wire.ListReply
}

func (s *fakeShard) setBehavior(c behavior) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.behavior = c
}

func (s *fakeShard) wait(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	s.mu.Lock()
	frozen := s.frozen
	panics := s.panics
	s.mu.Unlock()
	if panics {
		panic("a bug")
	}
	if frozen {
		<-ctx.Done()
	}
	return ctx.Err()
}

func (s *fakeShard) Ask(ctx context.Context, request *wire.Request) (*wire.Reply, error) {
	s.mu.Lock()
	s.calls++
	behavior := s.behavior
	reply := &wire.Reply{List: behavior.list}
	for _, held := range s.generations {
		if held.Generation == request.Generation && held.Stamp == request.Stamp {
			reply.Slices = slices.DeleteFunc(slices.Clone(request.Slices), func(slice int) bool {
				return !slices.Contains(held.Slices, slice)
			})
		}
	}
	s.mu.Unlock()
	if err := errors.Join(s.wait(ctx, behavior.delay), behavior.err); err != nil {
		return nil, err
	}
	return reply, nil
}

func (s *fakeShard) Watch(ctx context.Context, request *wire.WatchRequest) (*wire.Inventory, error) {
	delay := wire.Heartbeat
	if request.KnownVersion == 0 {
		delay = 0
	}
	if err := s.wait(ctx, delay); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return &wire.Inventory{Version: s.version + 1, Generations: slices.Clone(s.generations)}, nil
}

// A fixture is a Coordinator of fake shards, by default a, b and c, with two replicas, on generation 1.
type fixture struct {
	*Coordinator
	t      *testing.T
	store  store.Store
	peers  clustertest.Peers
	shards map[string]*fakeShard
	slices int
}

func withFixture(t *testing.T, test func(*testing.T, *fixture)) {
	withShards(t, []string{"a", "b", "c"}, sliceCount, test)
}

func withShards(t *testing.T, names []string, slices int, test func(*testing.T, *fixture)) {
	synctest.Test(t, func(t *testing.T) {
		s, err := store.Open(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		f := &fixture{t: t, store: s, shards: map[string]*fakeShard{}, slices: slices}
		for _, name := range names {
			f.shards[name] = new(fakeShard)
			f.peers.Put(name, 2, false)
			f.peers.SetShard(name, f.shards[name])
		}
		f.load(f.commit(nil), names...)
		f.Coordinator, err = Start(t.Context(), Config{Store: s, Peers: &f.peers, Registerer: prometheus.NewRegistry()})
		if err != nil {
			t.Fatal(err)
		}
		defer f.Close()
		// Start returns once every slice is served, which may be before the last shard has been heard.
		synctest.Wait()
		test(t, f)
	})
}

func (f *fixture) commit(edit func(*catalog.Generation)) *catalog.Generation {
	latest, err := catalog.Latest(f.t.Context(), f.store)
	if err != nil {
		f.t.Fatal(err)
	}
	next := latest.Next()
	next.Repos = []catalog.Repo{{ID: 0, Name: "first"}, {ID: 1, Name: "second"}}
	next.Slices = make([]catalog.Slice, f.slices)
	if edit != nil {
		edit(next)
	}
	if err := catalog.Commit(f.t.Context(), f.store, next); err != nil {
		f.t.Fatal(err)
	}
	return next
}

// load gives shards their shares of a generation.
func (f *fixture) load(generation *catalog.Generation, names ...string) {
	for _, name := range names {
		shard := f.shards[name]
		shard.mu.Lock()
		shard.version++
		shard.generations = append(shard.generations, wire.OpenGeneration{
			Generation: generation.Number, Stamp: generation.Stamp(),
			Slices: f.slicesWhere(func(owners []string) bool { return slices.Contains(owners, name) }),
		})
		shard.mu.Unlock()
	}
}

func (f *fixture) slicesWhere(holds func(owners []string) bool) (numbers []int) {
	members, _ := f.peers.Members()
	placement := membership.NewPlacement(members)
	for slice := range f.slices {
		if holds(placement.Owners(slice)) {
			numbers = append(numbers, slice)
		}
	}
	return numbers
}

func (f *fixture) pinned() uint64 {
	f.t.Helper()
	generation, err := f.Pin(f.t.Context(), api.At{})
	if err != nil {
		f.t.Fatal(err)
	}
	return generation.Number
}

// gather asks all slices about a repo, and checks that each is in exactly one reply or is missing.
func (f *fixture) gather(repo uint32) (missing []int, took time.Duration, err error) {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), 10*time.Second)
	defer cancel()
	all := f.slicesWhere(func([]string) bool { return true })
	start := time.Now()
	request := &wire.Request{Generation: f.pinned(), Slices: all, Repos: roaring.BitmapOf(repo)}
	replies, missing, err := f.Gather(ctx, request)
	accounted := slices.Clone(missing)
	for _, reply := range replies {
		accounted = append(accounted, reply.Slices...)
	}
	slices.Sort(accounted)
	if err == nil && !slices.Equal(accounted, all) {
		f.t.Errorf("the replies and the missing slices are %v", accounted)
	}
	return missing, time.Since(start), err
}

func (f *fixture) wantComplete(within time.Duration) {
	f.t.Helper()
	if missing, took, err := f.gather(0); err != nil || len(missing) > 0 || took > within {
		f.t.Errorf("missing %v after %v (%v); want a complete answer within %v", missing, took, err, within)
	}
}

func (f *fixture) calls() (sum int) {
	for _, shard := range f.shards {
		shard.mu.Lock()
		sum += shard.calls
		shard.mu.Unlock()
	}
	return sum
}

func wantProblem(t *testing.T, err error, want api.Problem) {
	t.Helper()
	if got, ok := errors.AsType[*api.Error](err); !ok || got.Problem != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
