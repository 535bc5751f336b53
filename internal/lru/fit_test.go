package lru_test

import (
	"math"
	"runtime/debug"
	"testing"

	"github.com/tine-search/tine/internal/lru"
)

func TestCachesShrinkWithTheMemoryLimit(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	for limit, want := range map[int64]int{math.MaxInt64: 600, 6 << 30: 600, 3 << 30: 300, 1 << 30: 100} {
		debug.SetMemoryLimit(limit)
		if got := lru.Fit(600); got != want {
			t.Errorf("under a limit of %d, a cache of 600 bytes gets %d, want %d", limit, got, want)
		}
	}
}
