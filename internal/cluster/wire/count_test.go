package wire

import (
	"maps"
	"math"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/testseed"
)

func TestCountSumIsTheSumForEachRepo(t *testing.T) {
	random := testseed.Rand(t)
	for range 200 {
		sum := CountSum{}
		want := map[uint32]Count{}
		for range random.IntN(6) {
			repos := roaring.New()
			for range random.IntN(20) {
				repos.Add([]uint32{0, 65_530, math.MaxUint32 - 11}[random.IntN(3)] + random.Uint32N(12))
			}
			repos.AddRange(0, random.Uint64N(200))
			count := Count{Searched: 1 + random.IntN(2), Files: random.IntN(2), Lines: random.IntN(2)}
			sum.Add(repos, count)
			for _, id := range repos.ToArray() {
				want[id] = want[id].Plus(count)
			}
		}
		for _, reply := range []*CountReply{{Repos: sum.ByRepo()}, {Groups: sum.Groups()}} {
			received := CountSum{}
			received.AddReply(reply)
			if got := received.ByRepo(); !maps.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	}
}

func TestGroupedCountsDoNotGrowWithTheForksThatAgree(t *testing.T) {
	sum := CountSum{}
	sum.Add(roaring.Flip(roaring.BitmapOf(77), 0, 10_000), Count{Searched: 9, Files: 1, Lines: 2})
	sum.Add(roaring.BitmapOf(77), Count{Searched: 9})
	if size := len(frameOf(t, &result{Reply: &Reply{Count: &CountReply{Groups: sum.Groups()}}})); size > 250 {
		t.Errorf("the reply has %d bytes", size)
	}
}
