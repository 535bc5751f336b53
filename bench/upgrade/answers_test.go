//go:build integration

package upgrade

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

// These are routes of the API with their parameters. Between them they put every kind of question to a shard.
var (
	// textRequests resolve no name.
	textRequests = []string{
		"search?q=area",
		"search?q=area&limit=7&lines=1&context=1",
		"search?q=/side . side/&sort=path",
		"search?q=def:area -is:test",
		"search?q=notin:upstream repo:fork side",
		"search?q=pixels in:comment",
		"search?q=lang:tablegen",
		"count?q=area",
		"compare?path=Shape.h",
		"diff?base=upstream&repo=fork&limit=1",
		"diff?base=upstream&repo=vendor",
		"file?repo=fork&path=lib/geo/Shape.cpp",
		"file?repo=vendor&path=include/geo/Shape.h&from=2&to=5",
		"suggest?prefix=s",
		"versions?path=Shape.h",
		"tree?repo=fork&path=lib/geo",
		"skipped?repo=upstream",
	}
	symbolRequests = []string{
		"search?q=ref:Square::area",
		"count?q=ref:Plot::area",
		"definition?symbol=area",
		"definition?symbol=geo::Square",
		"definition?symbol=Hexagon",
		"definition?symbol=Report.cpp:5:22",
		"references?symbol=Shape::area",
		"references?symbol=Square::area&limit=7",
		"references?symbol=Plot::area&role=reference&context=1",
		"references?symbol=Shape&filter=repo:fork",
		"references?symbol=Square&sort=path&limit=7",
		"references?symbol=upstream:Report.cpp:3:7",
		"references?symbol=Kind",
		"hierarchy?symbol=Shape",
		"hierarchy?symbol=Shape::area",
		"compare?symbol=Square::area",
		"outline?repo=upstream&path=include/geo/Shape.h&unreferenced=true",
	}
	// newRequests are those that the release does not have.
	newRequests = []string{
		"calls?symbol=Square::area&depth=2&limit=7",
		"calls?symbol=use1&direction=out",
		"includes?repo=fork&path=include/geo/Shape.h&limit=7",
		"includes?repo=fork&path=lib/geo/Shape.cpp&direction=out",
		"resolution?files=5",
	}
	// forkRequests need new shards too.
	forkRequests = []string{
		"base?repo=fork&limit=1",
		"diff?repo=fork&view=stat",
		"diff?base=upstream&repo=vendor&view=symbols",
		"rebase?repo=fork&onto=vendor&limit=1",
	}
)

// A comparison says how alike two servers' answers must be.
type comparison struct {
	// anyReferenceOrder lets references come in another order, and so on other pages.
	anyReferenceOrder bool
	// anyGeneration is for two stores with the same repos.
	anyGeneration bool
	// plainDiffs leaves out what the release's diffs and comparisons lack.
	plainDiffs bool
}

func (c comparison) expectSame(t *testing.T, server, reference string) {
	t.Helper()
	c.expectSameFor(t, slices.Concat(textRequests, symbolRequests), server, reference)
}

func (c comparison) expectSameFor(t *testing.T, requests []string, server, reference string) {
	t.Helper()
	for _, request := range requests {
		got := c.answer(t, request, server)
		want := c.answer(t, request, reference)
		if !slices.Equal(got, want) {
			t.Errorf("%s answers\n%s\nwant\n%s", request, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
}

// answer returns what must be equal in the answers to a request, and fails if that is nothing.
func (c comparison) answer(t *testing.T, request string, servers ...string) (parts []string) {
	t.Helper()
	for _, page := range fetchPages(t, request, servers...) {
		switch {
		case strings.HasPrefix(request, "file"):
			parts = append(parts, string(page))
		case c.plainDiffs && strings.HasPrefix(request, "diff"):
			parts = append(parts, plainDiffs(t, page)...)
		case c.plainDiffs && strings.HasPrefix(request, "compare"):
			parts = append(parts, c.stableFields(t, withoutPlaces(t, page)))
		case c.anyReferenceOrder && strings.HasPrefix(request, "references"):
			parts = append(parts, referenceLines(t, page)...)
			slices.Sort(parts)
		case c.anyReferenceOrder && strings.HasPrefix(request, "calls"):
			parts = append(parts, callLines(t, page)...)
			slices.Sort(parts)
		default:
			parts = append(parts, c.stableFields(t, page))
		}
	}
	if !slices.ContainsFunc(parts, isSubstantial) {
		t.Errorf("%s finds nothing, so comparing it means nothing: %s", request, parts)
	}
	return parts
}

// isSubstantial says that an answer names something of the test's repos.
func isSubstantial(answer string) bool {
	return slices.ContainsFunc([]string{"upstream", "fork", "vendor", "Shape", ".bin"}, func(name string) bool {
		return strings.Contains(answer, name)
	})
}

// fetchPages follows the cursors to the last page, and asks the servers in turn.
func fetchPages(t *testing.T, request string, servers ...string) (pages [][]byte) {
	t.Helper()
	route, query, _ := strings.Cut(request, "?")
	parameters, err := url.ParseQuery(query)
	check(t, err)
	for {
		var body bytes.Buffer
		address := harness.Route(servers[len(pages)%len(servers)], route, parameters)
		_, err := harness.Fetch(t.Context(), http.MethodGet, address, nil, &body)
		check(t, err)
		pages = append(pages, body.Bytes())
		if route == "file" {
			return pages
		}
		var page struct{ Next string }
		check(t, json.Unmarshal(body.Bytes(), &page))
		if page.Next == "" {
			return pages
		}
		parameters.Set("cursor", page.Next)
	}
}

// stableFields leaves out the work counters, and the cursor, which is opaque.
func (c comparison) stableFields(t *testing.T, page []byte) string {
	var fields map[string]json.RawMessage
	check(t, json.Unmarshal(page, &fields))
	delete(fields, "stats")
	delete(fields, "next")
	if c.anyGeneration {
		delete(fields, "generation")
	}
	stable, err := json.Marshal(fields)
	check(t, err)
	return string(stable)
}

func withoutPlaces(t *testing.T, body []byte) []byte {
	var page api.Comparison
	check(t, json.Unmarshal(body, &page))
	for i := range page.Variants {
		page.Variants[i].Places = nil
	}
	body, err := json.Marshal(page)
	check(t, err)
	return body
}

// referenceLines lists the lines of a page, each with its file and the name of its symbol.
func referenceLines(t *testing.T, body []byte) (lines []string) {
	var page api.Page
	check(t, json.Unmarshal(body, &page))
	if !page.Complete {
		t.Errorf("the slices %v are missing", page.Missing)
	}
	for _, file := range page.Files {
		for _, line := range file.Lines {
			symbol := ""
			if line.Symbol != nil {
				symbol = page.Symbols[*line.Symbol].Name
				line.Symbol = nil
			}
			lines = append(lines, fmt.Sprintf("%s %s %s %+v", file.Path, file.Repos, symbol, line))
		}
	}
	return lines
}

// callLines lists the symbols of a page without their parents, whose indexes depend on the order.
func callLines(t *testing.T, body []byte) (lines []string) {
	var page api.Calls
	check(t, json.Unmarshal(body, &page))
	for _, call := range page.Symbols {
		call.Parent = nil
		lines = append(lines, fmt.Sprintf("%+v", call))
	}
	return lines
}

var hunkHeading = regexp.MustCompile(`(?m)^(@@ \S+ \S+ @@).+`)

// plainDiffs lists the files of a page, without line counts and the headings of hunks.
func plainDiffs(t *testing.T, body []byte) (files []string) {
	var page api.Diff
	check(t, json.Unmarshal(body, &page))
	for _, file := range page.Files {
		diff := hunkHeading.ReplaceAllString(file.Diff, "$1")
		files = append(files, fmt.Sprintln(file.Path, file.Status, file.Skipped, diff))
	}
	return files
}
