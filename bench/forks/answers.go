package main

import (
	"context"
	"fmt"
	"net/url"
	"reflect"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

// An answer is a server's response to one request, without the fields that depend on the store's history.
type answer struct {
	repos  []api.Repo
	diff   api.Diff
	files  []api.File
	counts api.Counts
}

// sameAnswers fails unless the second server answers as the first, which has a fresh index.
func (b *bench) sameAnswers(ctx context.Context, h *history, servers [2]*harness.Process) error {
	var answers [2]map[string]answer
	for i, server := range servers {
		var err error
		if answers[i], err = b.answers(ctx, h, server.URL); err != nil {
			return err
		}
	}
	for request, fresh := range answers[0] {
		if !reflect.DeepEqual(fresh, answers[1][request]) {
			return fmt.Errorf("%s: a fresh index answers differently", request)
		}
	}
	fmt.Fprintf(b.out, "%d answers equal those of the fresh index\n", len(answers[0]))
	return nil
}

func (b *bench) answers(ctx context.Context, h *history, server string) (map[string]answer, error) {
	repos, err := harness.Get[api.Repos](ctx, server, "repos", nil)
	if err != nil {
		return nil, err
	}
	if len(repos.Repos) != len(h.branches) {
		return nil, fmt.Errorf("the store has %d repos for %d branches", len(repos.Repos), len(h.branches))
	}
	answers := map[string]answer{"repos": {repos: repos.Repos}}
	for i, repo := range repos.Repos {
		repos.Repos[i].IndexedAt = time.Time{}
		parameters := url.Values{"base": {"r@main"}, "repo": {repo.Name}, "limit": {"1000"}}
		diff, err := harness.Get[api.Diff](ctx, server, "diff", parameters)
		if err != nil {
			return nil, err
		}
		answers["diff "+repo.Name] = answer{diff: api.Diff{Files: diff.Files}}
	}
	for _, q := range append([]string{"inUpdate", "path:*", "notin:r@main", "NOT inUpdate path:moved"}, b.queries...) {
		var files []api.File
		collect := func(file *api.File) { files = append(files, *file) }
		if err := harness.Stream(ctx, server, "search", url.Values{"q": {q}}, collect); err != nil {
			return nil, err
		}
		counts, err := harness.Get[api.Counts](ctx, server, "count", url.Values{"q": {q}})
		if err != nil {
			return nil, err
		}
		answers["search "+q] = answer{files: files}
		answers["count "+q] = answer{counts: api.Counts{Repos: counts.Repos}}
	}
	return answers, nil
}
