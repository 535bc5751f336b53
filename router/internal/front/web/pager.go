package web

import (
	"maps"
	"net/url"
	"slices"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/query"
)

const (
	// pageEntries counts each version of a path.
	pageEntries = 60
	pageBytes   = 1 << 20
)

// A pager pages through the files of a response or, with the parameter "file", through the lines of one file.
type pager struct {
	r *pageRequest
	// path and params make the URL of the first page.
	path   string
	params url.Values
	repos  int

	// file and repo select one file.
	file, repo string
	// files and lines are the positions among the files, and among the lines of that one.
	files, lines trail

	// name, if set, is what was searched for. A hit that defines it offers to compare the definition.
	name string
	// longer has more lines of some entries, by path.
	longer map[string][]*api.File
}

// A trail is where the current page starts, after the starts of the pages before it. A cursor only leads forwards,
// so the URL keeps them, by repeating a parameter. It is empty on the first page.
type trail []string

// maxTrail bounds the length of a URL, and so how many times one can go back.
const maxTrail = 20

// trailCut stands for the starts that a trail has dropped.
const trailCut = "-"

func (t trail) start() string {
	if len(t) == 0 {
		return ""
	}
	return t[len(t)-1]
}

func (t trail) next(start string) trail {
	if len(t) > maxTrail {
		t = append(trail{trailCut}, t[len(t)-maxTrail+1:]...)
	}
	return append(slices.Clone(t), start)
}

func (t trail) previous() (_ trail, isKnown bool) {
	if len(t) == 0 {
		return nil, false
	}
	before := t[:len(t)-1]
	return before, before.start() != trailCut
}

func newPager(r *pageRequest, path string, params url.Values, repos int) *pager {
	return &pager{
		r: r, path: path, params: params, repos: repos,
		file: r.params.Get("file"), repo: r.params.Get("in"), files: r.params["cursor"], lines: r.params["after"],
	}
}

func (p *pager) isFirst() bool { return p.file == "" && p.files.start() == "" }

// url leads to a first page, with some parameters changed.
func (p *pager) url(pairs ...string) string { return urlWith(p.path, p.params, pairs...) }

// urlAt leads to a page of files or, with the parameters of one file, to a page of its lines.
func (p *pager) urlAt(files, lines trail, pairs ...string) string {
	params := maps.Clone(p.params)
	for name, starts := range map[string]trail{"cursor": files, "after": lines} {
		if len(starts) > 0 {
			params[name] = starts
		}
	}
	return urlWith(p.path, params, pairs...)
}

// linesURL leads to a file's matching lines. It keeps the page of files, to go back to.
func (p *pager) linesURL(repo, file string, lines trail) string {
	return p.urlAt(p.files, lines, "in", repo, "file", file)
}

// fileSteps lead on from a file in which nothing matches.
func (p *pager) fileSteps() (steps []link) {
	if p.repo != "" {
		steps = []link{
			{Label: "Open the file", URL: fileURL(p.repo, p.file)},
			{Label: "Search it in all forks", URL: p.url("file", p.file)},
		}
	}
	return append(steps, link{Label: "Search all files", URL: p.url()})
}

// links returns a listing without its hits.
func (p *pager) links(page *api.Page) (l listing) {
	own := p.files
	next := page.Next
	at := func(files trail) string { return p.urlAt(files, nil) }
	if p.file != "" {
		l.Back = at(p.files) + "#" + hitID(p.file)
		own = p.lines
		next = ""
		at = func(lines trail) string { return p.linesURL(p.repo, p.file, lines) }
		if len(page.Files) > 0 && page.Files[0].MoreLines {
			lines := page.Files[0].Lines
			next = numberParam(lines[len(lines)-1].Line)
		}
	}
	if next != "" {
		l.Next = at(own.next(next))
	}
	if before, isKnown := own.previous(); isKnown {
		l.Previous = at(before)
	}
	if len(own) > 0 {
		l.First = at(nil)
	}
	return l
}

// A fetchFunc calls Search or References. The filter is empty, or selects one file.
type fetchFunc func(paging api.Paging, filter string) (*api.Page, error)

// fetch gets the page, and extends it to include every version of its last path.
func (p *pager) fetch(byPath bool, call fetchFunc) (*api.Page, error) {
	paging := api.Paging{Limit: pageEntries, MaxBytes: pageBytes, Cursor: p.files.start(), Partial: true}
	if byPath {
		paging.Sort = api.SortPath
	}
	filter := ""
	if p.file != "" {
		paging.Lines = api.MaxLines
		paging.Cursor = ""
		paging.AfterLine = parsePositive(p.lines.start())
		filter = query.ExactPath(p.file)
		if p.repo != "" {
			filter += " " + query.ExactRepo(p.repo)
		}
	}
	page, err := call(paging, filter)
	if err != nil {
		return nil, err
	}
	p.r.layout.addMissing(page.Coverage)
	// A page of references that ended early may have a cursor and no file.
	if page.Next == "" || len(page.Files) == 0 || p.repos < 2 {
		return page, nil
	}

	// The page may end among the versions of a path. Fetch the rest of them, so that they make one hit.
	last := page.Files[len(page.Files)-1].Raw()
	paging.Cursor = page.Next
	paging.Limit = min(p.repos-1, pageEntries)
	rest, err := call(paging, filter)
	if err != nil {
		return nil, err
	}
	other := slices.IndexFunc(rest.Files, func(file api.File) bool { return file.Raw() != last })
	if other > 0 {
		paging.Limit = other
		if rest, err = call(paging, filter); err != nil {
			return nil, err
		}
	}
	if other != 0 && rest.Complete {
		page.Files = append(page.Files, rest.Files...)
		page.Next = rest.Next
	}
	return page, nil
}
