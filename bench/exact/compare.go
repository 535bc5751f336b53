package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

const (
	// maxLineBytes is the longest line that an answer gives uncut.
	maxLineBytes  = 2000
	pagesCompared = 3
	maxDiffsShown = 5
)

// allEntries streams a query's answer, and joins the parts of each long entry.
func allEntries(ctx context.Context, server, query string) ([]api.File, error) {
	var entries []api.File
	err := harness.Stream(ctx, server, "search", url.Values{"q": {query}}, func(part *api.File) {
		last := len(entries) - 1
		if last >= 0 && sameEntry(&entries[last], part) {
			entries[last].Lines = append(entries[last].Lines, part.Lines...)
			entries[last].MoreLines = part.MoreLines
			return
		}
		entries = append(entries, *part)
	})
	return entries, err
}

func sameEntry(a, b *api.File) bool {
	return reflect.DeepEqual(a.FilePath, b.FilePath) && slices.Equal(a.Repos, b.Repos)
}

// sameLines fails unless the entries hold each wanted line once, with its text, and no other.
func sameLines(entries []api.File, want map[hit]string) error {
	unseen := maps.Clone(want)
	var diffs []string
	addDiff := func(what string, h hit, text string) {
		diffs = append(diffs, fmt.Sprintf("%s %s:%s:%d: %.200q", what, h.repo, h.path, h.line, text))
	}
	for _, entry := range entries {
		path := entry.Path
		if entry.PathBase64 != nil {
			path = string(entry.PathBase64)
		}
		for _, repo := range entry.Repos {
			for _, line := range entry.Lines {
				h := hit{repoPath{repo, path}, line.Line}
				text, wanted := unseen[h]
				delete(unseen, h)
				if !wanted {
					addDiff("extra", h, line.Text)
				} else if len(text) <= maxLineBytes && utf8.ValidString(text) && text != line.Text {
					addDiff("wrong text at", h, line.Text)
				}
			}
		}
	}
	for h, text := range unseen {
		addDiff("missing", h, text)
	}
	if len(diffs) == 0 {
		return nil
	}
	slices.Sort(diffs)
	shown := diffs[:min(len(diffs), maxDiffsShown)]
	return fmt.Errorf("%d lines differ from ripgrep's:\n\t%s", len(diffs), strings.Join(shown, "\n\t"))
}

// sameAnswers fails unless a router gives the same stream and the same pages as a single process.
func sameAnswers(ctx context.Context, server, router, query string, entries []api.File) error {
	routed, err := allEntries(ctx, router, query)
	if err != nil {
		return err
	}
	if !reflect.DeepEqual(entries, routed) {
		return fmt.Errorf("the router's %d entries are not the %d of one process", len(routed), len(entries))
	}
	parameters := url.Values{"q": {query}}
	for number := 1; number <= pagesCompared; number++ {
		want, err := harness.Get[api.Page](ctx, server, "search", parameters)
		if err != nil {
			return err
		}
		parameters.Set("generation", fmt.Sprint(want.Generation))
		got, err := harness.Get[api.Page](ctx, router, "search", parameters)
		if err != nil {
			return err
		}
		if !reflect.DeepEqual(got.Files, want.Files) || got.Next != want.Next {
			return fmt.Errorf("the router's page %d is not that of one process", number)
		}
		if want.Next == "" {
			break
		}
		parameters.Set("cursor", want.Next)
	}
	return nil
}

// checkShardLoss kills a shard whose slices have no other replica, and fails if an answer hides that.
func checkShardLoss(ctx context.Context, cluster *harness.Cluster, query string) error {
	cluster.Shards[0].Kill()
	_, err := harness.Get[api.Page](ctx, cluster.Router.URL, "search", url.Values{"q": {query}})
	statusErr, ok := errors.AsType[*harness.StatusError](err)
	if !ok || statusErr.Code != http.StatusServiceUnavailable {
		return errors.Join(errors.New("with a shard killed, the answer is not a 503"), err)
	}
	page, err := harness.Get[api.Page](ctx, cluster.Router.URL, "search", url.Values{"q": {query}, "partial": {"true"}})
	if err != nil {
		return err
	}
	if page.Complete || len(page.Missing) == 0 {
		return errors.New("with a shard killed, a partial answer is not flagged")
	}
	return nil
}
