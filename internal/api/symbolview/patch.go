package symbolview

import (
	"slices"

	"github.com/tine-search/tine/internal/api"
)

// A PatchGroup is the repos in which one patch has the same status, hunk by hunk and at the same places.
type PatchGroup struct {
	api.PatchStatus
	Repos []string
	Hunks []api.HunkStatus
}

// patchStatuses orders the groups.
var patchStatuses = []string{api.Present, api.Partial, api.Reverted, api.Missing, api.Inapplicable}

// HunksOf returns the range of an answer's hunks that belong to one of its patches.
func HunksOf(answer *api.PatchPresence, patch int) (from, to int) {
	search := func(patch int) int {
		at, _ := slices.BinarySearchFunc(answer.Hunks, patch, func(h api.PatchHunk, patch int) int { return h.Patch - patch })
		return at
	}
	return search(patch), search(patch + 1)
}

// PatchIn returns the status and the hunks of one of an answer's patches, in one of its rows.
func PatchIn(answer *api.PatchPresence, row *api.RepoPatch, patch int) (api.PatchStatus, []api.HunkStatus) {
	if len(row.Patches) == 0 {
		return row.PatchStatus, row.Hunks
	}
	from, to := HunksOf(answer, patch)
	return row.Patches[patch], row.Hunks[from:to]
}

// PatchGroups groups the repos for one of an answer's patches, those that have it first.
// Without byPlace, only the status of the whole patch counts, and a group has the hunks of its first repo.
func PatchGroups(answer *api.PatchPresence, patch int, byPlace bool) (groups []PatchGroup) {
	sameHunk := func(a, b api.HunkStatus) bool {
		return a.Path == b.Path && a.Line == b.Line && a.Status == b.Status && a.Exact == b.Exact
	}
	for i := range answer.Repos {
		status, hunks := PatchIn(answer, &answer.Repos[i], patch)
		at := slices.IndexFunc(groups, func(group PatchGroup) bool {
			return group.Status == status.Status && group.Note() == status.Note() &&
				(!byPlace || slices.EqualFunc(group.Hunks, hunks, sameHunk))
		})
		if at < 0 {
			at = len(groups)
			groups = append(groups, PatchGroup{PatchStatus: status, Hunks: hunks})
		}
		groups[at].Repos = append(groups[at].Repos, answer.Repos[i].Repo)
	}
	slices.SortStableFunc(groups, func(a, b PatchGroup) int {
		return slices.Index(patchStatuses, a.Status) - slices.Index(patchStatuses, b.Status)
	})
	return groups
}

// PresentHunks counts the hunks that a repo has.
func PresentHunks(hunks []api.HunkStatus) (count int) {
	for i := range hunks {
		if hunks[i].Status == api.Present {
			count++
		}
	}
	return count
}
