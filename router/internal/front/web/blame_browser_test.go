//go:build integration

package web_test

import (
	"context"
	"testing"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/history"
)

// slowBlame answers once it is released. Line 1500 starts the second of two commits.
type slowBlame struct {
	history.Backend
	released chan struct{}
}

func (s slowBlame) Blame(ctx context.Context, _ *history.BlameRequest) (*api.Blame, error) {
	select {
	case <-s.released:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	return &api.Blame{
		Ranges: []api.BlameRange{{From: 1, To: 1499, Commit: "aaaaaaa"}, {From: 1500, To: 5000, Commit: "bbbbbbb"}},
		Commits: map[string]api.Commit{
			"aaaaaaa": {Commit: "aaaaaaa", Author: markup},
			"bbbbbbb": {Commit: "bbbbbbb", Author: "Bea", Downstream: new(true)},
		},
	}, nil
}

func TestBrowserShowsTheSourceBeforeItsBlame(t *testing.T) {
	backend := slowBlame{released: make(chan struct{})}
	b := openTab(t, serve(t, repos{"r": {"long.c": numbered("int v%d;", 5000)}}, setup{history: backend}))
	b.open("/code/r/long.c")
	b.follow(`.file-head a[href*="blame"]`, "/code/r/long.c?blame=1")
	b.await(texts("#L1 code"), "int v1;")
	b.await(texts("#blame [role=status]"), "Loading blame…")
	const left = "document.querySelector('#L1 code').getBoundingClientRect().left"
	before := b.value(left)

	close(backend.released)
	b.await(texts(".blame.first"), "0001-01-01 "+markup)
	b.await(`[19, 20, 21].map((line) => getComputedStyle(document.querySelector("#L" + line + " .blame a")).visibility)`,
		"hidden,hidden,visible")
	equal(t, "the place of the code", b.value(left), before)
	b.click("#L3 > a")
	b.await("location.search", "?line=3&blame=1")
	// Lines that are loaded later get their gutter too.
	b.await("(scrollBy(0, 2000), !!document.querySelector('#L1500 .blame.first.downstream'))", "true")
}
