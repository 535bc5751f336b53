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

// A pager walks through an answer: by pages of files or, with the parameter "file", through the lines of one.
type pager struct {
	v *visit
	// path and params make the URL of the first page.
	path   string
	params url.Values
	repos  int

	// file and repo name the one file, and after is the line of it that the page before ended on.
	file, repo string
	after      int
	cursor     string
}

func newPager(v *visit, path string, params url.Values, repos int) *pager {
	return &pager{
		v: v, path: path, params: params, repos: repos,
		file: v.params.Get("file"), repo: v.params.Get("in"), after: v.number("after"), cursor: v.params.Get("cursor"),
	}
}

func (p *pager) isFirst() bool { return p.file == "" && p.cursor == "" }

func (p *pager) url(pairs ...string) string { return changed(p.path, p.params, pairs...) }

// linesURL leads to a file's matching lines after one.
func (p *pager) linesURL(repo, file string, after int) string {
	return p.url("in", repo, "file", file, "after", counted(after))
}

// fetch gets the page. The filter that it passes to ask narrows the question to the one file.
func (p *pager) fetch(byPath bool, ask func(paging api.Paging, filter string) (*api.Page, error)) (*api.Page, error) {
	paging := api.Paging{Limit: pageEntries, MaxBytes: pageBytes, Cursor: p.cursor, Partial: true}
	if byPath {
		paging.Sort = api.SortPath
	}
	filter := ""
	if p.file != "" {
		paging.Lines = api.MaxLines
		paging.AfterLine = p.after
		if filter = query.ExactPath(p.file); p.repo != "" {
			filter += " " + query.ExactRepo(p.repo)
		}
	}
	page, err := ask(paging, filter)
	if err != nil {
		return nil, err
	}
	p.v.frame.cover(page.Coverage)
	// A page of references that ended early may have a cursor and no file.
	if page.Next == "" || len(page.Files) == 0 || p.repos < 2 {
		return page, nil
	}

	// The page may end among the versions of a path. Take the rest of them, so that they are folded together.
	last := page.Files[len(page.Files)-1].Raw()
	paging.Cursor = page.Next
	paging.Limit = min(p.repos-1, pageEntries)
	rest, err := ask(paging, filter)
	if err != nil {
		return nil, err
	}
	other := slices.IndexFunc(rest.Files, func(file api.File) bool { return file.Raw() != last })
	if other > 0 {
		paging.Limit = other
		if rest, err = ask(paging, filter); err != nil {
			return nil, err
		}
	}
	if other != 0 && rest.Complete {
		page.Files = append(page.Files, rest.Files...)
		page.Next = rest.Next
	}
	return page, nil
}
