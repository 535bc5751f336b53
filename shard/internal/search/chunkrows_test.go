package search

import (
	"slices"
	"testing"

	"github.com/tine-search/tine/posting"
)

func TestAddRangeInsertsExactlyItsIntegers(t *testing.T) {
	const size = 200
	for first := range size {
		var want []int
		for last := first; last < size; last++ {
			want = append(want, last)
			set := posting.NewSet(size)
			addRange(set, uint32(first), uint32(last))
			if got := slices.Collect(set.All()); !slices.Equal(got, want) {
				t.Fatalf("from %d to %d: got %v", first, last, got)
			}
		}
	}
}
