package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
	"github.com/tine-search/tine/internal/testseed"
)

// fakeServer answers with the page for the request's cursor, or else with a 400.
func fakeServer(t *testing.T, pages map[string]string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, ok := pages[r.FormValue("cursor")]
		if !ok {
			w.WriteHeader(http.StatusBadRequest)
			page = `{"status": 400}`
		}
		fmt.Fprint(w, page)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestReplayReportsDifferences(t *testing.T) {
	const first = `{"files": [{"line": 1}], "next": "new", "stats": {"took_ms": 2}}`
	old := fakeServer(t, map[string]string{
		"":    `{"files": [{"line": 1}], "next": "old", "stats": {"took_ms": 1}}`,
		"old": `{"files": [{"line": 2}]}`,
	})
	for _, c := range []struct {
		name            string
		first, second   string
		ignoreNewFields bool
		want            string
	}{
		{"only stats and cursors", first, `{"files": [{"line": 2}]}`, false, ""},
		{"a value", first, `{"files": [{"line": 3}]}`, true, "page 2:\n\t.files[0].line: old 2, new 3"},
		{"an extra element", first, `{"files": [{"line": 2}, {}]}`, true, "old has 1 elements, new 2"},
		{"a lost field", first, `{"files": [{}]}`, true, ".files[0].line: only old"},
		{"a lost cursor", `{"files": [{"line": 1}]}`, "", true, ".next: only old"},
		{"a new field", first, `{"files": [{"line": 2, "x": 1}]}`, false, ".files[0].x: only new"},
		{"an ignored new field", first, `{"files": [{"line": 2, "x": 1}]}`, true, ""},
		{"an error", `{"files": [{"line": 1}], "next": "bad"}`, "", true, ".files: only old"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var out strings.Builder
			servers := [2]string{old, fakeServer(t, map[string]string{"": c.first, "new": c.second})}
			r := &replayer{servers: servers, rounds: 1, ignoreNewFields: c.ignoreNewFields, out: &out}
			err := r.run(t.Context(), []request{{"search", "search", url.Values{}}})
			if (err == nil) != (c.want == "") || !strings.Contains(out.String(), c.want) {
				t.Errorf("got error %v and\n%s\nwant %q", err, &out, c.want)
			}
		})
	}
}

func TestReplayFailsIfEveryRequestIsRejected(t *testing.T) {
	server := fakeServer(t, nil)
	r := &replayer{servers: [2]string{server, server}, rounds: 1, out: t.Output()}
	if err := r.run(t.Context(), []request{{"search", "search", url.Values{}}}); err == nil {
		t.Error("a run that compared only errors passed")
	}
}

// serveForks serves two small forks whose source starts with header.
func serveForks(t *testing.T, tine *harness.Tine, header string) string {
	dir := t.TempDir()
	store := filepath.Join(dir, "store")
	args := []string{"index", "--store", store, "--slices", "2"}
	for _, fork := range []string{"up", "down"} {
		source := header + "struct Shape { virtual int getArea(); };\n" +
			"struct Box : Shape { int getArea() override { return " + fork + "Size; } };\n"
		args = append(args, sourcetest.Write(t, filepath.Join(dir, fork), map[string]string{"lib/Shape.h": source}))
	}
	if _, err := harness.Measure(tine.Command(t.Context(), args...)); err != nil {
		t.Fatal(err)
	}
	server, err := tine.Serve(t.Context(), store)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Kill)
	return server.URL
}

// Moving every line down by one must show in the answers to every kind of request that has line numbers.
func TestDrawnRequestsNoticeAChange(t *testing.T) {
	tine, err := harness.NewTine(t.Context(), "", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	original := serveForks(t, tine, "")
	draw := func() []request {
		requests, err := drawRequests(t.Context(), original, testseed.Rand(t), defaultFiles, 8)
		if err != nil {
			t.Fatal(err)
		}
		return requests
	}
	requests := draw()
	if !reflect.DeepEqual(requests, draw()) {
		t.Error("one seed drew different requests")
	}

	r := &replayer{servers: [2]string{original, original}, rounds: 1, out: t.Output()}
	if err := r.run(t.Context(), requests); err != nil {
		t.Errorf("a server differs from itself: %v", err)
	}
	r.servers[newSide] = serveForks(t, tine, "// Shape, Box and getArea\n")
	err = r.run(t.Context(), requests)
	for _, kind := range kinds {
		if err == nil || !strings.Contains(err.Error(), kind.name+": ") {
			t.Errorf("%s noticed no difference: %v", kind.name, err)
		}
	}
}
