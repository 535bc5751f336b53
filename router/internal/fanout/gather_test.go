package fanout

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/testseed"
)

func TestOneCallToEachShard(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		f.wantComplete(0)
		if f.calls() != 3 {
			t.Errorf("made %d calls", f.calls())
		}
	})
}

func TestRepliesThatAreTooLargeTogetherFailBeforeTheRestArrive(t *testing.T) {
	half := &wire.ListReply{Files: make([]wire.File, wire.MaxListedFiles/2+1)}
	withFixture(t, func(t *testing.T, f *fixture) {
		f.shards["a"].setBehavior(behavior{list: half})
		f.wantComplete(0)
		f.shards["b"].setBehavior(behavior{list: half})
		f.shards["c"].setBehavior(behavior{delay: time.Second})
		_, took, err := f.gather(0)
		if took > 0 || err == nil || !strings.Contains(err.Error(), fmt.Sprint(wire.MaxListedFiles, " files")) {
			t.Errorf("got %v after %v", err, took)
		}
	})
}

func TestKilledShardIsReplacedWithinTheQuery(t *testing.T) {
	withFixture(t, func(_ *testing.T, f *fixture) {
		f.peers.SetShard("a", nil)
		f.wantComplete(0)
	})
}

func TestFrozenShardIsHedgedAndThenAvoided(t *testing.T) {
	withFixture(t, func(_ *testing.T, f *fixture) {
		f.hedges.debt.Store(1 << 30)
		f.shards["a"].setBehavior(behavior{frozen: true})
		f.wantComplete(heartbeatTimeout + hedgeInterval)
		f.wantComplete(0)
	})
}

func TestSlowShardIsHedgedWithinABudget(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		f.shards["a"].setBehavior(behavior{delay: time.Second})
		f.wantComplete(hedgeInterval)
		const queries = 200
		hedged := 0
		for range queries {
			if _, took, _ := f.gather(0); took < time.Second {
				hedged++
			}
		}
		if hedged < queries/hedgeCost || hedged > queries/hedgeCost+hedgeBurst {
			t.Errorf("hedged %d of %d", hedged, queries)
		}
	})
}

func TestExpensiveQueryIsNotHedged(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		for name, delay := range map[string]time.Duration{"a": time.Second, "b": 2 * time.Second, "c": 4 * time.Second} {
			f.shards[name].setBehavior(behavior{delay: delay})
		}
		f.wantComplete(4 * time.Second)
		if f.calls() != 3 {
			t.Errorf("made %d calls", f.calls())
		}
	})
}

func TestNothingIsHedgedWhenAllAreUnresponsive(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		for _, shard := range f.shards {
			shard.setBehavior(behavior{frozen: true})
		}
		time.Sleep(2 * heartbeatTimeout)
		calls := make(chan int, 1)
		time.AfterFunc(watchTimeout, func() { calls <- f.calls() })
		missing, _, err := f.gather(0)
		if made := <-calls; err != nil || len(missing) != sliceCount || made != 3 {
			t.Errorf("missing %v after %d calls (%v)", missing, made, err)
		}
	})
}

func TestRouterRefusesWhatItsQueueCannotHold(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		for _, shard := range f.shards {
			shard.setBehavior(behavior{delay: 2 * queueTimeout})
		}
		var clients sync.WaitGroup
		for range maxRunning + maxWaiting {
			clients.Go(func() { _, _, _ = f.gather(0) })
		}
		synctest.Wait()
		_, took, err := f.gather(0)
		wantProblem(t, err, api.Overloaded)
		if took > 0 || f.calls() != 3*maxRunning {
			t.Errorf("refused after %v, with %d calls made", took, f.calls())
		}
		clients.Wait()
		f.wantComplete(2 * queueTimeout)
	})
}

func TestBothReplicasLost(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		f.peers.SetShard("a", nil)
		f.shards["b"].setBehavior(behavior{frozen: true})
		want := f.slicesWhere(func(owners []string) bool { return !slices.Contains(owners, "c") })
		for _, within := range []time.Duration{maxWatchFailures*watchTimeout + hedgeInterval, 0} {
			if missing, took, err := f.gather(0); err != nil || !slices.Equal(missing, want) || took > within {
				t.Errorf("missing %v after %v (%v), want %v within %v", missing, took, err, want, within)
			}
		}
		synctest.Wait()
		status, _ := f.Status(t.Context())
		if status.Ready || !slices.Equal(status.Missing, want) || status.Nodes[1].State != api.NodeUnreachable {
			t.Errorf("the status is %+v", status)
		}
		f.peers.SetShard("a", f.shards["a"])
		time.Sleep(time.Second)
		f.wantComplete(0)
	})
}

func TestShardsErrors(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		for _, problem := range []api.Problem{api.Overloaded, api.Internal, api.GenerationGone} {
			f.shards["a"].setBehavior(behavior{err: api.Errorf(problem, "no")})
			f.shards["b"].setBehavior(behavior{})
			f.wantComplete(0)
			f.shards["b"].setBehavior(behavior{err: api.Errorf(problem, "no")})
			_, _, err := f.gather(0)
			wantProblem(t, err, problem)
		}
		f.shards["a"].setBehavior(behavior{err: api.Errorf(api.BadQuery, "no")})
		_, _, err := f.gather(0)
		wantProblem(t, err, api.BadQuery)

		for _, shard := range f.shards {
			shard.setBehavior(behavior{delay: time.Hour})
		}
		_, _, err = f.gather(0)
		wantProblem(t, err, api.TimedOut)
	})
}

func TestPanicInARemoteCallIsAnError(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		f.shards["a"].setBehavior(behavior{panics: true})
		if _, _, err := f.gather(0); err == nil || !strings.HasPrefix(err.Error(), "panic: a bug") {
			t.Errorf("got %v", err)
		}
		time.Sleep(5 * time.Second)
		if status, _ := f.Status(t.Context()); status.Nodes[0].Problem != "panic: a bug" {
			t.Errorf("the status is %+v", status.Nodes[0])
		}
		f.wantComplete(0)
	})
}

func TestOverloadIsNotPassedAround(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		f.shards["a"].setBehavior(behavior{err: api.Errorf(api.Overloaded, "no")})
		f.shards["b"].setBehavior(behavior{err: api.Errorf(api.Overloaded, "no"), delay: time.Millisecond})
		f.shards["c"].setBehavior(behavior{delay: time.Minute})
		for _, within := range []time.Duration{time.Millisecond, 0} {
			_, took, err := f.gather(0)
			wantProblem(t, err, api.Overloaded)
			if took > within {
				t.Errorf("refused after %v, want within %v", took, within)
			}
		}
	})
}

func TestSliceThatLostFilesIsMissingOnlyForThoseRepos(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		f.load(f.commit(func(g *catalog.Generation) { g.Slices[3].Lost = []uint32{1} }), "a", "b", "c")
		time.Sleep(time.Second)
		f.wantComplete(0)
		if missing, _, err := f.gather(1); err != nil || !slices.Equal(missing, []int{3}) {
			t.Errorf("missing %v (%v)", missing, err)
		}
		for scope, want := range map[string][]string{"second": {"second"}, "first": nil} {
			status, _ := f.Status(api.WithScope(t.Context(), func(repo string) bool { return repo == scope }))
			if !slices.Equal(status.Slices[3].Lost, want) {
				t.Errorf("a caller that may see %s is told of %v", scope, status.Slices[3].Lost)
			}
		}
	})
}

// Lines of the files that a base has lost would pass for new.
func TestSliceThatLostFilesOfABaseIsMissing(t *testing.T) {
	withFixture(t, func(t *testing.T, f *fixture) {
		f.load(f.commit(func(g *catalog.Generation) { g.Slices[3].Lost = []uint32{1} }), "a", "b", "c")
		time.Sleep(time.Second)
		question := wire.Question{NotIn: []uint32{1}}
		for _, request := range []wire.Request{
			{Search: &wire.SearchRequest{Question: question}}, {Count: &wire.CountRequest{Question: question}},
		} {
			request.Generation = f.pinned()
			request.Slices = []int{2, 3}
			request.Repos = roaring.BitmapOf(0)
			if _, missing, err := f.Gather(t.Context(), &request); err != nil || !slices.Equal(missing, []int{3}) {
				t.Errorf("missing %v (%v)", missing, err)
			}
		}
	})
}

// However replies, hedges and failures interleave, gather checks that no slice is counted twice.
func TestAnyOneFaultyShardLeavesAnswersComplete(t *testing.T) {
	for stream := range uint64(5) {
		t.Run(fmt.Sprint(stream), func(t *testing.T) {
			withFixture(t, func(_ *testing.T, f *fixture) {
				random := rand.New(rand.NewPCG(testseed.Seed(t), stream))
				for range 100 {
					f.hedges.debt.Store(0)
					faulty := string(rune('a' + random.IntN(3)))
					for _, name := range []string{"a", "b", "c"} {
						c := behavior{delay: time.Duration(random.IntN(60)) * time.Millisecond}
						if name == faulty {
							c.delay += time.Duration(random.IntN(200)) * time.Millisecond
							c.err = []error{nil, nil, api.Errorf(api.NotReady, "no")}[random.IntN(3)]
						}
						f.shards[name].setBehavior(c)
					}
					f.wantComplete(time.Second)
				}
			})
		})
	}
}
