package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/table"
	"github.com/tine-search/tine/internal/testseed"
	"github.com/tine-search/tine/posting"
	"github.com/tine-search/tine/shard/internal/job"
)

// rowsAdmitted returns the rows that the Bloom filters of some paths leave for a path: filter, and the filter's test.
func rowsAdmitted(t rapid.TB, paths []string, filter string) (posting.Set, func(string) bool) {
	t.Helper()
	parsed, err := query.Parse(query.Input{Text: filter}, nil)
	if err != nil {
		t.Fatalf("%q: %v", filter, err)
	}
	rows := make([]table.Row, len(paths))
	for i, path := range paths {
		rows[i].Path = path
	}
	view := &View{
		View:    &job.View{Slice: &slice.Slice{Table: &table.Table{Rows: rows}}},
		blooms:  pathBlooms(rows),
		allRows: posting.NewSet(len(rows)),
	}
	view.allRows.Fill(len(rows))
	return view.rowsByPath(pathPlan(parsed.Filters)), parsed.Filters[0].(*query.Path).Match
}

func TestBloomFiltersKeepEveryMatchingPath(t *testing.T) {
	joined := func(parts ...string) *rapid.Generator[string] {
		join := func(parts []string) string { return strings.Join(parts, "") }
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 4), join)
	}
	paths := joined("lib", "/", "Ask", "\u212a", "é", " ", "\n", "\xe9")
	plain := joined("lib", "/", "Ask", "*", "**/", "?", "é", "\n", "\xe9")
	expressions := joined("lib", `\/`, "(?i:ask|k)", `\s`, ".", "^", "$",
		`[^\x00-\x09\x0b-\x{10ffff}]`, `\x{10fee9}`, "é")
	testseed.Check(t, func(t *rapid.T) {
		for range 50 {
			path := paths.Draw(t, "path")
			for _, filter := range []string{
				"path:" + query.Quote(plain.Draw(t, "text or glob")),
				"path:/" + expressions.Draw(t, "expression") + "/",
				query.ExactPath(path),
			} {
				// Its versions reach into a second Bloom filter.
				rows, matches := rowsAdmitted(t, slices.Repeat([]string{path}, rowsPerBloom+1), filter)
				if matches(path) && rows.Count() != rowsPerBloom+1 {
					t.Fatalf("%q leaves %d rows of %q", filter, rows.Count(), path)
				}
			}
		}
	})
}

func TestBloomFiltersLetAFilterSkipMostRows(t *testing.T) {
	var paths []string
	for i := range 100 * rowsPerBloom {
		paths = append(paths, fmt.Sprintf("lib/part%03d/file%d.c", i/10, i))
	}
	paths[4000] = "lib/part400/Unroll.td"
	filters := []string{"path:Unroll", "path:Un*ll.td", "path:**/part4??/Unroll.*", "path:/(?i)unroll|vectorize/"}
	for _, filter := range filters {
		if rows, _ := rowsAdmitted(t, paths, filter); !rows.Has(4000) || rows.Count() > 2*rowsPerBloom {
			t.Errorf("%s leaves %d rows", filter, rows.Count())
		}
	}
}
