// Package patch says which repos have a patch. Package patchfile reads the patch, this package finds each repo's
// versions of the files that it changes, and package match decides once for each version.
package patch

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/history"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/router/internal/fanout"
	"github.com/tine-search/tine/router/internal/forks/patch/match"
	"github.com/tine-search/tine/router/internal/paging"
	"github.com/tine-search/tine/router/internal/pinned"
)

// maxStatuses bounds the hunks times the repos of one answer.
const maxStatuses = 1_000_000

// Run gives a row for each selected repo, by name.
func Run(
	ctx context.Context, cluster fanout.Cluster, request *api.PatchRequest, findCommit CommitFinder,
) (*api.PatchPresence, error) {
	files, err := request.Files()
	if err != nil {
		return nil, err
	}
	if err := paging.Normalize(&api.Paging{Limit: request.Limit}); err != nil {
		return nil, err
	}
	if err := takeTurn(ctx, sizeOf(files)); err != nil {
		return nil, err
	}
	var s *series
	if request.Commit == "" {
		if s, err = readSeries(files); err != nil {
			return nil, err
		}
	}
	hash := paging.HashQuery("patch", request.Filter, request.Commit+digest(files))
	at, after, err := hash.Resume(request.At, request.Cursor)
	if err != nil {
		return nil, err
	}
	r, err := pinned.Begin(ctx, cluster, at, request.Partial)
	if err != nil {
		return nil, err
	}
	filter, _, err := r.ParseSeparableFilter(request.Filter)
	if err != nil {
		return nil, err
	}
	var commit *history.CommitReply
	if s == nil {
		question := history.CommitRequest{Commit: request.Commit, MaxDiff: api.MaxPatch}
		if commit, err = findCommit(ctx, r, question); err != nil {
			return nil, err
		}
		if err := takeTurn(ctx, len(commit.Details.Diff)); err != nil {
			return nil, err
		}
		s = seriesOfCommit(commit)
	}
	repos, more := selectPage(r, after, request.Limit)
	if len(repos)*len(s.hunks) > maxStatuses {
		return nil, api.Errorf(api.OverLimit, "%d hunks in each of %d repos pass the limit of %d; "+
			"narrow the repos with a filter, or ask for pages with limit", len(s.hunks), len(repos), maxStatuses)
	}
	outcomes, err := evaluate(ctx, r, s.files, filter)
	if err != nil {
		return nil, err
	}

	answer := &api.PatchPresence{
		Repos: make([]api.RepoPatch, len(repos)), Patches: s.patches, Hunks: s.hunks, Coverage: r.Coverage(),
	}
	for i, repo := range repos {
		answer.Repos[i] = s.row(repo, outcomes)
	}
	if commit != nil {
		if err := addHistory(answer.Repos, commit); err != nil {
			return nil, err
		}
	}
	if more && answer.Complete {
		answer.Next = hash.Cursor(r.Generation.Number, wire.Key{Repo: repos[len(repos)-1].Name})
	}
	return answer, nil
}

// takeTurn makes large patches wait for each other, since matching one takes about fifty times its size.
func takeTurn(ctx context.Context, patchBytes int) error {
	const maxSmallBytes = 1 << 20
	if patchBytes <= maxSmallBytes {
		return nil
	}
	return admit.TakeTurn(ctx)
}

func sizeOf(files []api.PatchFile) (bytes int) {
	for i := range files {
		bytes += len(files[i].Raw())
	}
	return bytes
}

func digest(files []api.PatchFile) string {
	hash := sha256.New()
	for i := range files {
		fmt.Fprintln(hash, files[i].Reverse, len(files[i].Raw()), files[i].Raw())
	}
	return string(hash.Sum(nil))
}

// selectPage narrows the selection to the repos of one page.
func selectPage(r *pinned.Request, after *wire.Position, limit int) (repos []*catalog.Repo, more bool) {
	page := roaring.New()
	for i := range r.Visible {
		switch repo := &r.Visible[i]; {
		case !r.Selected.Contains(repo.ID) || after != nil && repo.Name <= after.Key.Repo:
		case limit > 0 && len(repos) == limit:
			more = true
		default:
			repos = append(repos, repo)
			page.Add(repo.ID)
		}
	}
	r.Selected = page
	return repos, more
}

var statusNames = [...]string{
	match.Inapplicable: api.Inapplicable, match.Missing: api.Missing, match.Partial: api.Partial,
	match.Present: api.Present,
}

// row puts together what a repo has of each file.
func (s *series) row(repo *catalog.Repo, outcomes []map[uint32]outcome) api.RepoPatch {
	row := api.RepoPatch{Repo: repo.Name, Evidence: api.ByContent, Hunks: make([]api.HunkStatus, len(s.hunks))}
	results := make([]match.Result, len(s.hunks))
	places := make([]*placed, len(s.hunks))
	for i, t := range s.files {
		found := outcomes[i][repo.ID]
		for j, hunk := range t.hunks {
			places[hunk] = &found[j]
			results[hunk] = found[j].Result
		}
	}
	summaries := make([]match.Summary, len(s.patches))
	for i := range summaries {
		summaries[i] = match.Decide(results[s.starts[i]:s.starts[i+1]])
		if len(s.patches) > 1 {
			row.Patches = append(row.Patches, statusOf(summaries[i]))
		}
	}
	row.PatchStatus = statusOf(match.Combine(summaries))
	for i, result := range results {
		hunk := api.HunkStatus{
			FilePath: s.hunks[i].FilePath, Line: result.Line, Status: statusNames[result.Status], Exact: result.Exact,
			Reason: result.Reason,
		}
		if place := places[i]; place.path != "" {
			hunk.FilePath = api.NewFilePath(place.path)
			hunk.In = place.in
			if result.Status != place.Status {
				hunk.In = place.likelyIn
			}
		}
		row.Hunks[i] = hunk
	}
	return row
}

func statusOf(s match.Summary) api.PatchStatus {
	return api.PatchStatus{Status: statusNames[s.Status], Exact: s.Exact, Applies: s.Applies, Unchecked: s.Unchecked}
}
