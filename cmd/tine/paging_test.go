package main

import (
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
