package main

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestEmptyPageWithACursorIsNotTheAnswer(t *testing.T) {
	pages := map[string]string{
		"":       `"files": [], "next": "second"`,
		"second": `"files": [{"path": "z.cpp", "repos": ["r"], "lines": [{"line": 1, "text": "r.size"}]}], "next": "third"`,
		"third":  `"files": [], "next": "last"`,
		"last":   `"files": []`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{%s, "complete": true}`, pages[r.URL.Query().Get("cursor")])
	}))
	defer server.Close()
	for cursor, want := range map[string]struct {
		status int
		out    string
	}{"": {exitFound, "r:z.cpp:1:r.size\n"}, "third": {exitNothing, ""}} {
		var out, notes strings.Builder
		status := run(t.Context(), []string{"refs", "Rare::size", "--server", server.URL, "--cursor", cursor}, &out, &notes)
		if status != want.status || out.String() != want.out {
			t.Errorf("from cursor %q: got status %d, %q and %q", cursor, status, out.String(), notes.String())
		}
	}
}

func TestCommandsFollowCursorsUnlessAFlagAsksForOnePage(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := cmp.Or(r.URL.Query().Get("cursor"), "first")
		next := map[string]string{"first": "second"}[name]
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"symbols": [{"name": %[1]q}], "files": [{"path": %[1]q, "diff": %[1]q, "more": %[3]t}],
			"repos": [{"name": %[1]q}], "variants": [{"diff": %[1]q}], "next": %[2]q, "complete": true}`, name, next, next != "")
	}))
	defer server.Close()
	for command, want := range map[string]bool{
		"outline r:a.c --json": true, "def f --json": true, "skipped r": true, "repos": true, "compare f": true,
		"diff a b --limit 1": true, "skipped r --limit 1": false, "diff a b --pretty": false,
	} {
		var out, notes strings.Builder
		status := run(t.Context(), append(strings.Fields(command), "--server", server.URL), &out, &notes)
		_, rest, hasFirst := strings.Cut(strings.ReplaceAll(out.String(), `"next":"second"`, ""), "first")
		if status != exitFound || !hasFirst || strings.Contains(rest, "second") != want {
			t.Errorf("%s: got status %d, %q and %q", command, status, out.String(), notes.String())
		}
		said := out.String() + notes.String()
		if !want && !strings.Contains(said, "--all") && !strings.Contains(said, "--cursor") {
			t.Errorf("%s does not say how to go on: %q", command, said)
		}
	}
}
