package enginetest

import (
	"runtime"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

// allocatedBy counts all goroutines' bytes, so its tests must not be parallel.
func allocatedBy(work func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestAPageTakesNoMemoryForEachMatchOfALargeFile(t *testing.T) {
	const count = 1_000_000
	long := `char *s = "` + strings.Repeat("x ", 3000) + `"; int t[] = {` + strings.Repeat("x,", count) + "};\n"
	r := newRig(t, layout{slices: 1}).put(repos{
		"base": {"other": ""}, "fork": {"long.c": long, "short.txt": strings.Repeat("a\n", count)},
	}).serve()
	for query, wantOffset := range map[string]int{
		"x in:code": strings.Index(long, "{x") + 1, `/x\n?/ in:code`: strings.Index(long, "{x") + 1,
		"notin:base path:short": 0,
	} {
		var page *api.Page
		search := func() {
			var err error
			page, err = r.Search(t.Context(), &api.SearchRequest{At: r.at, Query: query})
			check(t, err)
		}
		// Buffers of the file's size come from pools, which the collector and the race detector empty at random.
		allocated := allocatedBy(search)
		for tries := 0; tries < 10 && allocated > 10*count; tries++ {
			allocated = allocatedBy(search)
		}
		line := page.Files[0].Lines[0]
		offset := line.Offset
		if len(line.Ranges) > 0 {
			offset += line.Ranges[0][0]
		}
		if offset != wantOffset || allocated > 10*count {
			t.Errorf("%s: the first match is at %d, want %d, and it took %d bytes", query, offset, wantOffset, allocated)
		}
	}
}

func TestAFileThatWouldTakeTooMuchMemoryIsNamed(t *testing.T) {
	lines := strings.Repeat("\n", 7_000_000)
	r := newRig(t, layout{slices: 1}).put(repos{
		"base": {"lines.txt": lines},
		"fork": {"lines.txt": lines + "a\n", "quotes.txt": "a" + strings.Repeat("'", 8_000_001)},
	}).serve()
	errorOf := func(query string) error {
		_, err := r.Count(t.Context(), &api.CountRequest{At: r.at, Query: query})
		return err
	}
	diff := r.diffs(api.DiffRequest{Base: "base", Repo: "fork", Filter: "path:lines"})
	if len(diff) != 1 || diff[0].Skipped != "too large" {
		t.Errorf("the diff is %+v", diff)
	}
	for want, err := range map[string]error{
		`"lines.txt" is too large to compare:`:        errorOf("notin:base a path:lines"),
		`"lines.txt" is too large for an expression`:  errorOf(`/\n/ path:lines repo:base`),
		`"quotes.txt" is too large to tell code from`: errorOf("a in:code path:quotes"),
	} {
		expectProblem(t, err, api.OverLimit)
		if !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
