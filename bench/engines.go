package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

// A searchMode is how much of the result a search asks for.
type searchMode string

const (
	firstPage searchMode = "first page"
	allHits   searchMode = "every hit"
	// lineCount is only for Tine.
	lineCount searchMode = "count"
)

// searchModes are those in which Tine is compared with Zoekt.
var searchModes = []searchMode{firstPage, allHits}

// An engine is a running server that can be timed.
type engine interface {
	// search copies the answer to w, and returns the time until its last byte.
	search(ctx context.Context, q *query, e searchMode, w io.Writer) (time.Duration, error)
	// countLines counts the matching lines of an answer, once for each repo that has them.
	countLines(answer []byte, e searchMode) (int, error)
	Stop()
}

type tineServer struct{ *harness.Process }

func (b *bench) serve(ctx context.Context, store string) (tineServer, error) {
	server, err := b.tine.Serve(ctx, store, b.serveFlags...)
	return tineServer{server}, err
}

// startTine serves some forks from a warm cache.
func (b *bench) startTine(ctx context.Context, f *forkSet) (tineServer, error) {
	store, err := b.tineStore(ctx, f)
	if err != nil {
		return tineServer{}, err
	}
	if err := warm(store.Dir); err != nil {
		return tineServer{}, err
	}
	return b.serve(ctx, store.Dir)
}

func (t tineServer) search(ctx context.Context, q *query, e searchMode, w io.Writer) (time.Duration, error) {
	parameters := url.Values{"q": {q.Tine}}
	if e == allHits {
		parameters.Set("stream", "true")
	}
	route := "search"
	if e == lineCount {
		route = "count"
	}
	return harness.Fetch(ctx, http.MethodGet, harness.Route(t.URL, route, parameters), nil, w)
}

func (tineServer) countLines(answer []byte, e searchMode) (lines int, err error) {
	if e == lineCount {
		var counts api.Counts
		err = json.Unmarshal(answer, &counts)
		return totalLines(&counts), err
	}
	count := func(file *api.File) { lines += len(file.Lines) * len(file.Repos) }
	if e == allHits {
		err = harness.ReadStream(bytes.NewReader(answer), count)
		return lines, err
	}
	var page api.Page
	err = json.Unmarshal(answer, &page)
	for i := range page.Files {
		count(&page.Files[i])
	}
	return lines, err
}

func totalLines(counts *api.Counts) (lines int) {
	for _, repo := range counts.Repos {
		lines += repo.Lines
	}
	return lines
}
