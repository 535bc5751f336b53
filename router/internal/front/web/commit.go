package web

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/difference"
)

// maxCommitFiles bounds the files of a commit on a page. They share the rows of one expanded diff.
const maxCommitFiles = 500

type commitForm struct{ Commit, Filter, Repo string }

type commitResult struct {
	commitRow
	Body              string
	Parents           []link
	Groups            []commitGroup
	Unknown           []string
	Warning, DiffNote string
	// Repo is the fork that the diff leads into, and ByContent leads to the search for the commit by content.
	Repo, ByContent string
	Files           []commitFile
	Total           lineCounts
	// Pages lead to the files that this page lacks.
	Pages []link
	Empty *notice
}

// A commitGroup is the forks that have a commit in the same way.
type commitGroup struct {
	Status, Note string
	// Commits lead to the forks' own commit and its revert.
	Commits []link
	Forks   forkList
}

type commitFile struct {
	Label       pathLabel
	URL, Change string
	// Note says what the patch does not show.
	Note  string
	Patch patch
	Rest  restOfRows
}

func (s *server) commit(r *pageRequest) error {
	if err := r.checkPart(); err != nil {
		return err
	}
	form := commitForm{Commit: strings.TrimSpace(r.params.Get("commit")), Filter: r.params.Get("filter")}
	form.Repo = r.params.Get("repo")
	request := &api.CommitRequest{Commit: form.Commit, Filter: form.Filter, Repo: form.Repo}
	r.layout.Title = "Commit " + api.ShortHash(form.Commit)
	r.layout.Section = "forks"
	keepForm(r, "commit", &form)
	if form.Commit == "" {
		return renderForm(r)
	}
	r.apiRequest = request
	if _, err := s.repoNames(r); err != nil {
		return err
	}
	r.steps = []link{{Label: "Look for its patch by content", URL: "/patch"}}
	if r.params.Has("path") {
		return s.goToCommitLine(r, request)
	}
	return renderLong(r, func(ctx context.Context) (*commitResult, error) {
		details, err := s.service.Commit(ctx, request)
		if err != nil {
			return nil, err
		}
		repo := request.Repo
		if !slices.ContainsFunc(details.Statuses, func(row api.CommitStatus) bool { return row.Repo == repo }) {
			repo = details.DiffRepo
		}
		result := commitResultOf(repo, details)
		result.ByContent = urlWith("/patch", nil, "commit", details.Commit.Commit, "filter", form.Filter)
		if len(result.Groups) == 0 {
			result.Empty = r.notInHistory(details)
		}
		s.addCommitFiles(r, result, details)
		return result, nil
	})
}

func commitResultOf(repo string, details *api.CommitDetails) *commitResult {
	_, body, _ := strings.Cut(details.Message, "\n")
	result := &commitResult{
		commitRow: commitRowOf(repo, details.Commit), Body: strings.Trim(body, "\r\n"), Repo: repo,
		Unknown: details.Unknown, Warning: details.Warning, DiffNote: details.DiffNote,
	}
	for _, parent := range details.Parents {
		result.Parents = append(result.Parents, link{Label: api.ShortHash(parent), URL: commitURL(repo, parent)})
	}
	for rest := details.Statuses; len(rest) > 0; {
		first := rest[0]
		var alike []api.CommitStatus
		alike, rest = partition(rest, func(row api.CommitStatus) bool { return row.Taken == first.Taken })
		var names []string
		for _, row := range alike {
			names = append(names, row.Repo)
		}
		group := commitGroup{Status: first.Status, Note: first.Note()}
		group.Forks = listForks(names, func(repo string) string { return commitURL(repo, details.Commit.Commit) })
		if first.Evidence == api.ByPick {
			group.Commits = append(group.Commits, link{Label: "The pick", URL: commitURL(first.Repo, first.Commit)})
		}
		if first.Revert != "" {
			group.Commits = append(group.Commits, link{Label: "The revert", URL: commitURL(first.Repo, first.Revert)})
		}
		result.Groups = append(result.Groups, group)
	}
	return result
}

func (r *pageRequest) notInHistory(details *api.CommitDetails) *notice {
	text := "None of the selected forks has it in its history."
	if len(details.Unknown) > 0 {
		text = "It is in none of the histories that could be checked."
	}
	return r.emptyNotice(text, "A fork may still have the change under a commit that does not name this one.",
		r.without("Drop the filter", "filter")...)
}

// addCommitFiles shows the files from the parameter "start" on or, with "file", one of them alone.
func (s *server) addCommitFiles(r *pageRequest, result *commitResult, details *api.CommitDetails) {
	files, _, err := gitdiff.Parse(strings.NewReader(details.RawDiff()))
	if err != nil {
		result.DiffNote = strings.TrimSpace(result.DiffNote + " The rest of the diff cannot be read: " + err.Error())
	}
	start := r.number("start")
	room := maxExpandedDiffRows
	for i, changed := range files {
		result.Total.Files++
		for _, hunk := range changed.TextFragments {
			result.Total.Added += int(hunk.LinesAdded)
			result.Total.Removed += int(hunk.LinesDeleted)
		}
		window := rowWindow{room: room}
		if one := r.params.Get("file"); one == cmp.Or(changed.NewName, changed.OldName) {
			window = r.expandedRows()
		} else if one != "" || i < start || i >= start+maxCommitFiles {
			continue
		}
		result.Files = append(result.Files, s.commitFileOf(r, result, changed, &window))
		room = max(room-window.seen, 0)
	}
	if len(result.Files) < len(files) {
		result.Pages = r.without("First files", "file", "row", "start")
	}
	if start+maxCommitFiles < len(files) && !r.params.Has("file") {
		next := r.urlWith("start", numberParam(start+maxCommitFiles))
		result.Pages = append(result.Pages, link{Label: "More files", URL: next})
	}
}

func (s *server) commitFileOf(
	r *pageRequest, commit *commitResult, changed *gitdiff.File, window *rowWindow,
) commitFile {
	path := cmp.Or(changed.NewName, changed.OldName)
	text := changed.String()
	shown := commitFile{Label: labelOf(path), URL: fileURL(commit.Repo, path), Note: unseenChange(changed, text)}
	switch {
	case changed.IsNew:
		shown.Change = "added"
	case changed.IsDelete:
		shown.Change = "deleted"
		shown.URL = ""
	case changed.IsRename:
		shown.Change = "renamed from " + displayPath(changed.OldName)
	case changed.IsCopy:
		shown.Change = "copied from " + displayPath(changed.OldName)
	}
	shown.Patch = s.readPatch(text, patchSides{
		language: languageOf(path),
		afterURL: func(line int) string {
			return urlWith("/commit", nil,
				"commit", commit.Commit.Commit, "repo", commit.Repo, "path", path, "line", strconv.Itoa(line))
		},
	}, window)
	shown.Rest = window.rest(func(row int) string { return r.urlWith("file", path, "row", numberParam(row), "start", "") })
	return shown
}

// unseenChange says how a commit changes a file, where its lines do not show that.
func unseenChange(changed *gitdiff.File, patch string) string {
	// These are git's modes, which gitdiff keeps as they are.
	const symlink, submodule fs.FileMode = 0o120000, 0o160000
	var notes []string
	if changed.OldMode != 0 && changed.NewMode != 0 && changed.OldMode != changed.NewMode {
		notes = append(notes, fmt.Sprintf("the mode differs: %o, then %o", changed.OldMode, changed.NewMode))
	}
	switch mode := cmp.Or(changed.NewMode, changed.OldMode); {
	case changed.IsBinary:
		notes = append(notes, "its content is binary")
	case mode == symlink:
		notes = append(notes, "it is a link, and the line is its target")
	case mode == submodule:
		notes = append(notes, "it is a submodule, and the line names its commit")
	}
	if note := difference.OfPatch([]byte(patch)); note != "" {
		notes = append(notes, note)
	}
	return strings.Join(notes, "; ")
}

// goToCommitLine opens the indexed file where it has a line of a commit's diff, which later commits may have moved.
func (s *server) goToCommitLine(r *pageRequest, request *api.CommitRequest) error {
	details, err := s.service.Commit(r.Context(), request)
	if err != nil {
		return err
	}
	repo := cmp.Or(request.Repo, details.DiffRepo)
	path := r.params.Get("path")
	// A line that has moved out of the file's first part is not found.
	content, err := s.service.File(r.Context(), &api.FileRequest{Repo: repo, Path: path, From: 1, InParts: true})
	if isProblem(err, api.NotFound) {
		return r.redirect(fileURL(repo, path)) // That page looks for the file elsewhere.
	}
	if err != nil {
		return err
	}
	files, _, err := gitdiff.Parse(strings.NewReader(details.RawDiff()))
	if err != nil {
		return err
	}
	line := r.number("line")
	for _, changed := range files {
		for _, hunk := range changed.TextFragments {
			if at := line - int(hunk.NewPosition); changed.NewName == path && at >= 0 && at < int(hunk.NewLines) {
				return r.redirect(lineURL(repo, path, findHunkLine(string(content.Bytes), hunk, at), 0))
			}
		}
	}
	return r.redirect(fileURL(repo, path))
}

// findHunkLine returns the number in a text of the line at an index of a hunk's new side, or zero if no line near it
// is left. Each neighbour votes for the places that it fits, with a weight that falls with distance and frequency.
func findHunkLine(text string, hunk *gitdiff.TextFragment, index int) (best int) {
	const (
		neighbours = 10
		maxRepeats = 50
	)
	numbers := map[string][]int{}
	last := 0
	for line := range strings.Lines(text) {
		last++
		numbers[strings.TrimSpace(line)] = append(numbers[strings.TrimSpace(line)], last)
	}
	votes := map[int]float64{}
	newSide := slices.DeleteFunc(slices.Clone(hunk.Lines), func(line gitdiff.Line) bool { return !line.New() })
	for i := max(index-neighbours, 0); i < min(index+neighbours+1, len(newSide)); i++ {
		found := numbers[strings.TrimSpace(newSide[i].Line)]
		distance := max(i-index, index-i)
		for j := 0; j < len(found) && len(found) <= maxRepeats; j++ {
			place := min(max(found[j]+index-i, 1), last)
			votes[place] += 1 / float64(len(found)*(1+distance)*(1+distance))
			if votes[place] > votes[best] {
				best = place
			}
		}
	}
	return best
}
