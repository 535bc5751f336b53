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
	withRig(t, func(t *testing.T, r *rig) {
		r.wantWhole(0)
		if r.calls() != 3 {
			t.Errorf("made %d calls", r.calls())
		}
	})
}

func TestKilledShardIsReplacedWithinTheQuery(t *testing.T) {
	withRig(t, func(_ *testing.T, r *rig) {
		r.peers.SetShard("a", nil)
		r.wantWhole(0)
	})
}

func TestFrozenShardIsHedgedAndThenAvoided(t *testing.T) {
	withRig(t, func(_ *testing.T, r *rig) {
		r.hedges.owed.Store(1 << 30)
		r.shards["a"].behave(conduct{frozen: true})
		r.wantWhole(silence + lookInterval)
		r.wantWhole(0)
	})
}

func TestSlowShardIsHedgedWithinABudget(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.shards["a"].behave(conduct{delay: time.Second})
		r.wantWhole(lookInterval)
		const queries = 200
		hedged := 0
		for range queries {
			if _, took, _ := r.gather(0); took < time.Second {
				hedged++
			}
		}
		if hedged < queries/hedgeCost || hedged > queries/hedgeCost+hedgeBurst {
			t.Errorf("hedged %d of %d", hedged, queries)
		}
	})
}

func TestExpensiveQueryIsNotHedged(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		for name, delay := range map[string]time.Duration{"a": time.Second, "b": 2 * time.Second, "c": 4 * time.Second} {
			r.shards[name].behave(conduct{delay: delay})
		}
		r.wantWhole(4 * time.Second)
		if r.calls() != 3 {
			t.Errorf("made %d calls", r.calls())
		}
	})
}

func TestNothingIsHedgedWhenAllAreSilent(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		for _, shard := range r.shards {
			shard.behave(conduct{frozen: true})
		}
		time.Sleep(2 * silence)
		calls := make(chan int, 1)
		time.AfterFunc(watchTimeout, func() { calls <- r.calls() })
		missing, _, err := r.gather(0)
		if made := <-calls; err != nil || len(missing) != sliceCount || made != 3 {
			t.Errorf("missing %v after %d calls (%v)", missing, made, err)
		}
	})
}

func TestRouterRefusesWhatItsQueueCannotHold(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		for _, shard := range r.shards {
			shard.behave(conduct{delay: 2 * queuePatience})
		}
		var clients sync.WaitGroup
		for range mostRunning + mostWaiting {
			clients.Go(func() { _, _, _ = r.gather(0) })
		}
		synctest.Wait()
		_, took, err := r.gather(0)
		if wantProblem(t, err, api.Overloaded); took > 0 || r.calls() != 3*mostRunning {
			t.Errorf("refused after %v, with %d calls made", took, r.calls())
		}
		clients.Wait()
		r.wantWhole(2 * queuePatience)
	})
}

func TestBothReplicasLost(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.peers.SetShard("a", nil)
		r.shards["b"].behave(conduct{frozen: true})
		want := r.where(func(owners []string) bool { return !slices.Contains(owners, "c") })
		for _, within := range []time.Duration{downAfter*watchTimeout + lookInterval, 0} {
			if missing, took, err := r.gather(0); err != nil || !slices.Equal(missing, want) || took > within {
				t.Errorf("missing %v after %v (%v), want %v within %v", missing, took, err, want, within)
			}
		}
		synctest.Wait()
		if status, _ := r.Status(t.Context()); status.Ready || !slices.Equal(status.Missing, want) || status.Nodes[1].State != api.NodeUnreachable {
			t.Errorf("the status is %+v", status)
		}
		r.peers.SetShard("a", r.shards["a"])
		time.Sleep(time.Second)
		r.wantWhole(0)
	})
}

func TestShardsErrors(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		for _, problem := range []api.Problem{api.Overloaded, api.Internal} {
			r.shards["a"].behave(conduct{err: api.Errorf(problem, "no")})
			r.shards["b"].behave(conduct{})
			r.wantWhole(0)
			r.shards["b"].behave(conduct{err: api.Errorf(problem, "no")})
			_, _, err := r.gather(0)
			wantProblem(t, err, problem)
		}
		r.shards["a"].behave(conduct{err: api.Errorf(api.BadQuery, "no")})
		_, _, err := r.gather(0)
		wantProblem(t, err, api.BadQuery)

		for _, shard := range r.shards {
			shard.behave(conduct{delay: time.Hour})
		}
		_, _, err = r.gather(0)
		wantProblem(t, err, api.TimedOut)
	})
}

func TestPanicInARemoteCallIsAnError(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.shards["a"].behave(conduct{panics: true})
		if _, _, err := r.gather(0); err == nil || !strings.HasPrefix(err.Error(), "panic: a bug") {
			t.Errorf("got %v", err)
		}
		time.Sleep(5 * time.Second)
		if status, _ := r.Status(t.Context()); status.Nodes[0].Problem != "panic: a bug" {
			t.Errorf("the status is %+v", status.Nodes[0])
		}
		r.wantWhole(0)
	})
}

func TestOverloadIsNotPassedAround(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.shards["a"].behave(conduct{err: api.Errorf(api.Overloaded, "no")})
		r.shards["b"].behave(conduct{err: api.Errorf(api.Overloaded, "no"), delay: time.Millisecond})
		r.shards["c"].behave(conduct{delay: time.Minute})
		for _, within := range []time.Duration{time.Millisecond, 0} {
			_, took, err := r.gather(0)
			if wantProblem(t, err, api.Overloaded); took > within {
				t.Errorf("refused after %v, want within %v", took, within)
			}
		}
	})
}

func TestSliceThatLostFilesIsMissingOnlyForThoseRepos(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.load(r.commit(func(g *catalog.Generation) { g.Slices[3].Lost = []uint32{1} }), "a", "b", "c")
		time.Sleep(time.Second)
		r.wantWhole(0)
		if missing, _, err := r.gather(1); err != nil || !slices.Equal(missing, []int{3}) {
			t.Errorf("missing %v (%v)", missing, err)
		}
		for scope, want := range map[string][]string{"second": {"second"}, "first": nil} {
			status, _ := r.Status(api.WithScope(t.Context(), func(repo string) bool { return repo == scope }))
			if !slices.Equal(status.Slices[3].Lost, want) {
				t.Errorf("a caller that may see %s is told of %v", scope, status.Slices[3].Lost)
			}
		}
	})
}

// Lines of the files that a base has lost would pass for new.
func TestSliceThatLostFilesOfABaseIsMissing(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.load(r.commit(func(g *catalog.Generation) { g.Slices[3].Lost = []uint32{1} }), "a", "b", "c")
		time.Sleep(time.Second)
		question := wire.Question{NotIn: []uint32{1}}
		for _, request := range []wire.Request{
			{Search: &wire.SearchRequest{Question: question}}, {Count: &wire.CountRequest{Question: question}},
		} {
			request.Generation, request.Slices, request.Repos = r.pinned(), []int{2, 3}, roaring.BitmapOf(0)
			if _, missing, err := r.Gather(t.Context(), &request); err != nil || !slices.Equal(missing, []int{3}) {
				t.Errorf("missing %v (%v)", missing, err)
			}
		}
	})
}

// However replies, hedges and failures interleave, gather checks that no slice is counted twice.
func TestAnyOneFaultyShardLeavesAnswersWhole(t *testing.T) {
	for stream := range uint64(5) {
		t.Run(fmt.Sprint(stream), func(t *testing.T) {
			withRig(t, func(_ *testing.T, r *rig) {
				random := rand.New(rand.NewPCG(testseed.Seed(t), stream))
				for range 100 {
					r.hedges.owed.Store(0)
					faulty := string(rune('a' + random.IntN(3)))
					for _, name := range []string{"a", "b", "c"} {
						c := conduct{delay: time.Duration(random.IntN(60)) * time.Millisecond}
						if name == faulty {
							c.delay += time.Duration(random.IntN(200)) * time.Millisecond
							c.err = []error{nil, nil, api.Errorf(api.NotReady, "no")}[random.IntN(3)]
						}
						r.shards[name].behave(c)
					}
					r.wantWhole(time.Second)
				}
			})
		})
	}
}
