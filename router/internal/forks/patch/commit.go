package patch

import (
	"context"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/history"
	"github.com/tine-search/tine/router/internal/pinned"
)

// A CommitFinder looks a commit up in the histories of a request's visible repos.
type CommitFinder func(context.Context, *pinned.Request, history.CommitRequest) (*history.CommitReply, error)

// seriesOfCommit returns a commit's diff as a series. That has no hunks if there is nothing to compare.
func seriesOfCommit(commit *history.CommitReply) *series {
	s, err := readSeries([]api.PatchFile{{Diff: commit.Details.Diff}})
	if err != nil || commit.Partial {
		s = &series{patches: []api.Patch{{}}, hunks: []api.PatchHunk{}, starts: []int{0, 0}}
	}
	s.patches[0].Subject = commit.Details.Subject
	return s
}

// addHistory puts what each repo's history says in place of what its content does.
func addHistory(rows []api.RepoPatch, commit *history.CommitReply) error {
	statuses := commit.Details.Statuses
	for i := range rows {
		row := &rows[i]
		at, isTaken := slices.BinarySearchFunc(statuses, row.Repo, func(s api.CommitStatus, repo string) int {
			return strings.Compare(s.Repo, repo)
		})
		isExact := row.Status == api.Present && row.Exact
		switch {
		case !isTaken && commit.Partial:
			return api.Errorf(api.OverLimit, "the history of %s lacks the commit, and its content cannot be compared. %s",
				row.Repo, commit.Details.DiffNote)
		// A commit whose message names nothing may have brought a reverted change back.
		case !isTaken || statuses[at].Status == api.Reverted && isExact:
			if row.Status == api.Present {
				row.Warning = commit.Details.Warning
			}
		default:
			taken := statuses[at]
			isPresent := taken.Status == api.Present
			row.PatchStatus = api.PatchStatus{
				Status:  taken.Status,
				Exact:   isPresent && (isExact || taken.Evidence == api.ByAncestor),
				Applies: !isPresent && row.Applies,
			}
			row.Evidence = taken.Evidence
			row.Taken = taken.Taken
		}
	}
	return nil
}
