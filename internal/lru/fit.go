package lru

import "runtime/debug"

// fullSizeLimit is the memory in which a router's caches, 2.2 GiB in all, leave enough for requests and garbage.
const fullSizeLimit = 6 << 30

// Fit returns the size for a cache that takes some bytes where memory is plentiful. Under a lower memory limit
// (GOMEMLIMIT), all caches shrink in proportion.
func Fit(bytes int) int {
	return int(float64(bytes) * min(1, float64(debug.SetMemoryLimit(-1))/fullSizeLimit))
}
