package fanout

import (
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tine-search/tine/internal/cluster/wire"
)

const manyShards = 100

func shardName(i int) string { return fmt.Sprint("shard-", i) }

func withManyShards(t *testing.T, test func(*testing.T, *fixture)) {
	names := make([]string, manyShards)
	for i := range names {
		names[i] = shardName(i)
	}
	withShards(t, names, 1024, test)
}

// slicesServedBy returns the slices for which a shard is asked first.
func (f *fixture) slicesServedBy(name string) []int {
	return f.slicesWhere(func(owners []string) bool { return owners[0] == name })
}

// apartShards returns shards of which no two hold the same slice, so that each has a healthy replica for all of its.
func (f *fixture) apartShards(count int) (names []string) {
	near := map[string]bool{}
	for i := 0; len(names) < count; i++ {
		if name := shardName(i); !near[name] {
			names = append(names, name)
			f.slicesWhere(func(owners []string) bool {
				if owners[0] == name || owners[1] == name {
					near[owners[0]] = true
					near[owners[1]] = true
				}
				return false
			})
		}
	}
	return names
}

// A stream asks each shard for its next entries in a request of its own.
func TestStreamsLeaveRoomForPagesAmongManyShards(t *testing.T) {
	withManyShards(t, func(t *testing.T, f *fixture) {
		const streams, delay = 20, 50 * time.Millisecond
		for _, shard := range f.shards {
			shard.setBehavior(behavior{delay: delay})
		}
		var readers sync.WaitGroup
		for name := range f.shards {
			request := &wire.Request{Generation: f.pinned(), Slices: f.slicesServedBy(name)}
			for range streams {
				readers.Go(func() {
					if _, missing, err := f.Gather(t.Context(), request); err != nil || len(missing) > 0 {
						t.Errorf("a stream lacks %v (%v)", missing, err)
					}
				})
			}
		}
		synctest.Wait()
		f.wantComplete(delay)
		readers.Wait()
	})
}

func TestSeveralSlowShardsAmongManyAreHedged(t *testing.T) {
	withManyShards(t, func(_ *testing.T, f *fixture) {
		for _, name := range f.apartShards(3) {
			f.shards[name].setBehavior(behavior{delay: time.Second})
		}
		for range 2 * hedgeBurst {
			f.wantComplete(hedgeInterval)
		}
	})
}

func TestMoreSlowShardsThanTheBudgetAllowsAreHedgedInTurn(t *testing.T) {
	withManyShards(t, func(t *testing.T, f *fixture) {
		const slow, queries = 8, 24
		for _, name := range f.apartShards(slow) {
			f.shards[name].setBehavior(behavior{delay: 3 * hedgeInterval / 2})
		}
		hedged := 0
		for range queries {
			if _, took, _ := f.gather(0); took == hedgeInterval {
				hedged++
			}
		}
		if earned := queries * manyShards / callsPerToken / hedgeCost / slow; hedged < earned || hedged > earned+3 {
			t.Errorf("hedged %d of %d, want about %d", hedged, queries, earned)
		}
	})
}

func TestQueryThatIsSlowOnManyShardsIsNotHedged(t *testing.T) {
	withManyShards(t, func(t *testing.T, f *fixture) {
		for i := range manyShards / 4 {
			f.shards[shardName(i)].setBehavior(behavior{delay: 3 * hedgeInterval / 2})
		}
		f.wantComplete(2 * hedgeInterval)
		if f.calls() != manyShards {
			t.Errorf("made %d calls", f.calls())
		}
	})
}
