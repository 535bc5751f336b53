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
	mu       sync.Mutex
	version  uint64
	holdings []wire.OpenGeneration
	conduct
	calls int
}

type conduct struct {
	delay  time.Duration
	frozen bool
	panics bool
	err    error
}

func (s *fakeShard) behave(c conduct) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.conduct = c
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
	conduct := s.conduct
	reply := &wire.Reply{}
	for _, held := range s.holdings {
		if held.Generation == request.Generation && held.Stamp == request.Stamp {
			reply.Slices = slices.DeleteFunc(slices.Clone(request.Slices), func(slice int) bool { return !slices.Contains(held.Slices, slice) })
		}
	}
	s.mu.Unlock()
	if err := errors.Join(s.wait(ctx, conduct.delay), conduct.err); err != nil {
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
	return &wire.Inventory{Version: s.version + 1, Generations: slices.Clone(s.holdings)}, nil
}

// A rig is a fleet of the fake shards a, b and c with two replicas, on generation 1.
type rig struct {
	*Coordinator
	t      *testing.T
	store  store.Store
	peers  clustertest.Peers
	shards map[string]*fakeShard
}

func withRig(t *testing.T, test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) {
		s, err := store.Open(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		r := &rig{t: t, store: s, shards: map[string]*fakeShard{"a": {}, "b": {}, "c": {}}}
		for name, shard := range r.shards {
			r.peers.Put(name, 2, false)
			r.peers.SetShard(name, shard)
		}
		r.load(r.commit(nil), "a", "b", "c")
		if r.Coordinator, err = Start(t.Context(), Config{Store: s, Peers: &r.peers, Registerer: prometheus.NewRegistry()}); err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		// Start returns once every slice is served, which may be before the last shard has been heard.
		synctest.Wait()
		test(t, r)
	})
}

func (r *rig) commit(edit func(*catalog.Generation)) *catalog.Generation {
	latest, err := catalog.Latest(r.t.Context(), r.store)
	if err != nil {
		r.t.Fatal(err)
	}
	next := latest.Next()
	next.Repos = []catalog.Repo{{ID: 0, Name: "first"}, {ID: 1, Name: "second"}}
	next.Slices = make([]catalog.Slice, sliceCount)
	if edit != nil {
		edit(next)
	}
	if err := catalog.Commit(r.t.Context(), r.store, next); err != nil {
		r.t.Fatal(err)
	}
	return next
}

// load gives shards their shares of a generation.
func (r *rig) load(generation *catalog.Generation, names ...string) {
	for _, name := range names {
		shard := r.shards[name]
		shard.mu.Lock()
		shard.version++
		shard.holdings = append(shard.holdings, wire.OpenGeneration{
			Generation: generation.Number, Stamp: generation.Stamp(),
			Slices: r.where(func(owners []string) bool { return slices.Contains(owners, name) }),
		})
		shard.mu.Unlock()
	}
}

func (r *rig) where(holds func(owners []string) bool) (numbers []int) {
	members, _ := r.peers.Members()
	for slice := range sliceCount {
		if holds(membership.NewPlacement(members).Owners(slice)) {
			numbers = append(numbers, slice)
		}
	}
	return numbers
}

func (r *rig) pinned() uint64 {
	r.t.Helper()
	generation, err := r.Pin(r.t.Context(), api.At{})
	if err != nil {
		r.t.Fatal(err)
	}
	return generation.Number
}

// gather asks all slices about a repo, and checks that each is in exactly one reply or is missing.
func (r *rig) gather(repo uint32) (missing []int, took time.Duration, err error) {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), 10*time.Second)
	defer cancel()
	all, start := r.where(func([]string) bool { return true }), time.Now()
	replies, missing, err := r.Gather(ctx, &wire.Request{Generation: r.pinned(), Slices: all, Repos: roaring.BitmapOf(repo)})
	accounted := slices.Clone(missing)
	for _, reply := range replies {
		accounted = append(accounted, reply.Slices...)
	}
	if slices.Sort(accounted); err == nil && !slices.Equal(accounted, all) {
		r.t.Errorf("the replies and the missing slices are %v", accounted)
	}
	return missing, time.Since(start), err
}

func (r *rig) wantWhole(within time.Duration) {
	r.t.Helper()
	if missing, took, err := r.gather(0); err != nil || len(missing) > 0 || took > within {
		r.t.Errorf("missing %v after %v (%v); want a whole answer within %v", missing, took, err, within)
	}
}

func (r *rig) calls() (sum int) {
	for _, shard := range r.shards {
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
