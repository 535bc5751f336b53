package web

import (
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

	// file and repo select one file, and after is the last line of the previous page.
	file, repo string
	after      int
	cursor     string
}

func newPager(r *pageRequest, path string, params url.Values, repos int) *pager {
	return &pager{
		r: r, path: path, params: params, repos: repos,
		file: r.params.Get("file"), repo: r.params.Get("in"), after: r.number("after"), cursor: r.params.Get("cursor"),
	}
}

func (p *pager) isFirst() bool { return p.file == "" && p.cursor == "" }

func (p *pager) url(pairs ...string) string { return urlWith(p.path, p.params, pairs...) }

// linesURL leads to a file's matching lines after one.
func (p *pager) linesURL(repo, file string, after int) string {
	return p.url("in", repo, "file", file, "after", numberParam(after))
}

// A fetchFunc calls Search or References. The filter is empty, or selects one file.
type fetchFunc func(paging api.Paging, filter string) (*api.Page, error)

// fetch gets the page, and extends it to include every version of its last path.
func (p *pager) fetch(byPath bool, call fetchFunc) (*api.Page, error) {
	paging := api.Paging{Limit: pageEntries, MaxBytes: pageBytes, Cursor: p.cursor, Partial: true}
	if byPath {
		paging.Sort = api.SortPath
	}
	filter := ""
	if p.file != "" {
		paging.Lines = api.MaxLines
		paging.AfterLine = p.after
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
