package web

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/internal/query"
)

const (
	diffsPerPage = 25
	// filesPerList is a multiple of diffsPerPage, so that a page's files are all in its list.
	filesPerList = 1000
)

type diffForm struct {
	Repos              []string
	Base, Repo, Filter string
}

func readDiffForm(r *pageRequest) diffForm {
	r.layout.Section = "compare"
	return diffForm{Base: r.params.Get("base"), Repo: r.params.Get("repo"), Filter: r.params.Get("filter")}
}

// chooseLatest fills in the last two forks.
func (f *diffForm) chooseLatest() {
	f.Repo = cmp.Or(f.Repo, symbolview.Latest(f.Repos))
	others := slices.DeleteFunc(slices.Clone(f.Repos), func(repo string) bool { return repo == f.Repo })
	f.Base = cmp.Or(f.Base, symbolview.Latest(others))
}

func (f diffForm) url(pairs ...string) string {
	return urlWith("/diff", nil, append([]string{"base", f.Base, "repo", f.Repo, "filter", f.Filter}, pairs...)...)
}

// Swapped leads to the diff in the other direction.
func (f diffForm) Swapped() string { return f.url("base", f.Repo, "repo", f.Base) }

func (f diffForm) diffUnder(directory string) link {
	f.chooseLatest()
	filter := "path:" + query.Quote(strings.Trim(strings.TrimPrefix(strings.TrimSpace(directory), "./"), "/")+"/")
	return link{Label: "Diff two forks under this directory", URL: f.url("filter", filter)}
}

func (f diffForm) pageURL(start int) string { return f.url("start", numberParam(start)) }

type diffResult struct {
	Totals *api.RepoDistance
	// IsIncomplete says that the totals leave out some slices.
	IsIncomplete bool
	List         part[fileList]
	Files        []changedFile
	// From and To number the page's files, from 1.
	From, To int
	Pages    []link
	Empty    *notice
}

type changedFile struct {
	api.FileDiff
	ID    string
	Label pathLabel
	URL   string
	Patch patch
	Rest  restOfRows
}

// A fileList names the files around those of a page, with their line counts.
type fileList struct {
	Files          []changedFile
	From, To       int
	Added, Removed int
	IsWhole        bool
	Others         []link
}

// diff compares two forks: a page of files from the parameter "start" or, with "file", one file with more rows.
func (s *server) diff(r *pageRequest) (err error) {
	if err := r.checkPart("files"); err != nil {
		return err
	}
	form := readDiffForm(r)
	r.layout.Title = "Diff"
	keepForm(r, "diff", &form)
	if form.Repos, err = s.repoNames(r); err != nil {
		return err
	}
	if form.Repo == "" {
		return renderForm(r)
	}
	r.apiRequest = &api.DiffRequest{Base: form.Base, Repo: form.Repo, Filter: form.Filter}
	if !strings.Contains(form.Filter, "is:generated") {
		narrower := form.url("filter", strings.TrimSpace(form.Filter+" -is:generated"))
		r.narrower = []link{{Label: "Leave out generated files", URL: narrower}}
	}
	if r.part() == "files" {
		return renderPart(r, s.fileListOf)
	}
	result := &diffResult{}
	if path := r.params.Get("file"); path != "" {
		err = s.addOneDiff(r, &form, path, result)
	} else {
		waitForList := startPart(r, "files", "List the files", s.fileListOf)
		err = s.addDiffs(r, &form, result)
		result.List = waitForList()
	}
	if err != nil && result.List.Result == nil {
		return err
	}
	if err != nil {
		result.Empty = r.noticeOf(err)
	}
	result.IsIncomplete = len(r.layout.Missing) > 0
	r.layout.Title = form.Repo + " against " + form.Base
	return renderAnswer(r, result)
}

// fetchDiff also fills in the base that the service chose.
func (s *server) fetchDiff(r *pageRequest, form *diffForm, request *api.DiffRequest) (*api.Diff, error) {
	request.Base = form.Base
	request.Repo = form.Repo
	request.Truncate = true
	request.MaxBytes = pageBytes
	request.Partial = true
	response, err := s.service.Diff(r.Context(), request)
	if err == nil {
		r.layout.addMissing(response.Coverage)
		form.Base = response.Base
	}
	return response, err
}

// addDiffs fills a page, whatever the size of its diffs, so that every page starts at a known file.
func (s *server) addDiffs(r *pageRequest, form *diffForm, result *diffResult) error {
	start := r.number("start")
	request := &api.DiffRequest{Filter: form.Filter, Skip: start, WithTotals: true}
	hasMore := true
	for hasMore && len(result.Files) < diffsPerPage {
		request.Limit = diffsPerPage - len(result.Files)
		response, err := s.fetchDiff(r, form, request)
		if err != nil {
			return err
		}
		if len(response.Files)+len(result.Files) == 0 {
			result.Empty = r.noDifference(form, response, "No file differs.")
		}
		for i := range response.Files {
			shown := s.changedFileOf(form, &response.Files[i], rowWindow{room: maxDiffRows})
			shown.ID = fmt.Sprint("file-", start+len(result.Files)+1)
			result.Files = append(result.Files, shown)
		}
		result.Totals = cmp.Or(result.Totals, response.Totals)
		request = &api.DiffRequest{Filter: form.Filter, At: api.At{Generation: response.Generation}}
		if request.Cursor = response.Next; !response.Complete {
			// An incomplete answer has no cursor.
			request.Skip = start + len(result.Files)
		}
		hasMore = response.Next != "" ||
			len(response.Files) > 0 && !response.Complete && result.Totals != nil && request.Skip < result.Totals.Distance()
	}
	result.From = start + 1
	result.To = start + len(result.Files)
	if len(result.Files) > 0 {
		result.Pages = form.pageLinks(start, hasMore, result.Totals)
	}
	return nil
}

func (f diffForm) pageLinks(start int, hasMore bool, totals *api.RepoDistance) (links []link) {
	if start > diffsPerPage {
		links = append(links, link{Label: "First page", URL: f.pageURL(0)})
	}
	if start > 0 {
		links = append(links, link{Label: "Previous page", URL: f.pageURL(max(start-diffsPerPage, 0))})
	}
	if hasMore {
		links = append(links, link{Label: "Next page", URL: f.pageURL(start + diffsPerPage)})
	}
	if totals != nil && totals.Distance() > start+2*diffsPerPage {
		links = append(links, link{Label: "Last page", URL: f.pageURL((totals.Distance() - 1) / diffsPerPage * diffsPerPage)})
	}
	return links
}

func (s *server) addOneDiff(r *pageRequest, form *diffForm, path string, result *diffResult) error {
	response, err := s.fetchDiff(r, form, &api.DiffRequest{Filter: query.ExactPath(path)})
	if err != nil {
		return err
	}
	result.Pages = []link{{Label: "All files", URL: form.url()}}
	switch {
	case response.NothingCompared:
		result.Empty = r.emptyNotice("Nothing was compared.", "Neither fork has the file "+displayPath(path)+".",
			s.correctPath(r, "file", form.Repo, path)...)
	case len(response.Files) == 0:
		result.Empty = r.noDifference(form, response, displayPath(path)+" does not differ.")
	default:
		result.Files = []changedFile{s.changedFileOf(form, &response.Files[0], r.expandedRows())}
	}
	return nil
}

// noDifference explains an empty page. It says that nothing differs only if some files were compared,
// and none is left out.
func (r *pageRequest) noDifference(form *diffForm, response *api.Diff, verdict string) *notice {
	dropFilter := r.without("Drop the filter", "filter")
	switch {
	case !response.Complete:
		return r.incompleteNotice("Nothing was compared in the missing slices, so files may still differ.")
	case r.number("start") > 0:
		return r.emptyNotice("There are no more files.", "The forks may have changed since this link was made.",
			link{Label: "First page", URL: form.pageURL(0)})
	case form.Base == form.Repo:
		return r.emptyNotice("Nothing was compared.", "Both sides are "+form.Repo+".",
			link{Label: "Compare it with its nearest fork", URL: form.url("base", "")})
	case response.NothingCompared:
		return r.emptyNotice("Nothing was compared.",
			"The filter selects no file of either fork. A path may be misspelt, or the filters may exclude each other.",
			append(dropFilter, link{Label: "Filter syntax", URL: "/#syntax"})...)
	case response.Totals == nil:
		return r.emptyNotice("No difference was found.", "The filter may select no file.", dropFilter...)
	}
	return r.emptyNotice(verdict, "The content of "+plural(response.Totals.SameFiles, "file")+
		" was compared. File modes are not indexed, so a change of mode alone is not seen.", dropFilter...)
}

func (s *server) changedFileOf(form *diffForm, change *api.FileDiff, window rowWindow) changedFile {
	path := change.Raw()
	sides := patchSides{
		before:   file{repo: form.Base, path: path},
		after:    file{repo: form.Repo, path: path},
		language: languageOf(path),
	}
	shown := changedFile{FileDiff: *change, Label: labelOf(path), URL: sides.after.url()}
	if change.Status == api.Deleted {
		shown.URL = sides.before.url()
	}
	shown.Diff = ""
	shown.Patch = s.readPatch(change.Diff, sides, &window)
	shown.Rest = window.rest(func(row int) string { return form.url("file", path, "row", numberParam(row)) })
	return shown
}

// fileListOf is the part of a diff's page that lists its files.
func (s *server) fileListOf(r *pageRequest) (*fileList, error) {
	form := readDiffForm(r)
	start := r.number("start") / filesPerList * filesPerList
	request := &api.DiffRequest{Filter: form.Filter, View: api.ViewStat, Skip: start}
	request.Limit = filesPerList
	response, err := s.fetchDiff(r, &form, request)
	if err != nil {
		return nil, err
	}
	list := &fileList{From: start + 1, To: start + len(response.Files)}
	for i, change := range response.Files {
		id := fmt.Sprint("file-", start+i+1)
		target := form.pageURL((start+i)/diffsPerPage*diffsPerPage) + "#" + id
		list.Files = append(list.Files, changedFile{FileDiff: change, Label: labelOf(change.Raw()), URL: target})
		list.Added += change.Added
		list.Removed += change.Removed
	}
	if start > 0 {
		list.Others = append(list.Others, link{Label: "Earlier files", URL: form.pageURL(start - filesPerList)})
	}
	if response.Next != "" || !response.Complete && len(response.Files) == filesPerList {
		list.Others = append(list.Others, link{Label: "Later files", URL: form.pageURL(start + filesPerList)})
	}
	list.IsWhole = list.Others == nil && response.Complete
	return list, nil
}
