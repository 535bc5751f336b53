package web

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/query"
)

const (
	// A diff shows up to maxDiffRows rows on a page with others, and maxExpandedDiffRows on a page of its own.
	maxDiffRows         = 300
	maxExpandedDiffRows = 5000
	diffsPerPage        = 25
)

// compareForms are the values of the forms that start a comparison.
type compareForms struct {
	Repos                            []string
	Symbol, Path, Base, Repo, Filter string
}

type comparePage struct {
	Forms    compareForms
	Subject  string
	Others   []link
	Variants []variant
	Absent   []string
	// Symbol leads to the page of the symbol that is compared.
	Symbol string
	// Record leads to the evaluated fields of a TableGen record.
	Record string
}

type variant struct {
	Number  int
	Path    pathLabel
	Line    int
	URL     string
	Forks   forkList
	Skipped string
	// IsCut says that the comparison is too long for one answer to hold all of this diff.
	IsCut bool
	// Patch is the diff against the first variant. For the first variant, it is the text.
	Patch patch
}

func (s *server) compareForms(r *pageRequest) (compareForms, error) {
	r.layout.Title = "Compare"
	r.layout.Section = "compare"
	repos, err := s.repoNames(r)
	forms := compareForms{
		Repos: repos, Symbol: strings.TrimSpace(r.params.Get("symbol")), Path: r.params.Get("path"),
		Base: r.params.Get("base"), Repo: r.params.Get("repo"), Filter: r.params.Get("filter"),
	}
	return forms, err
}

func (s *server) compare(r *pageRequest) error {
	forms, err := s.compareForms(r)
	if err != nil {
		return err
	}
	if forms.Symbol == "" && forms.Path == "" {
		forms.Repo = cmp.Or(forms.Repo, symbolview.Latest(forms.Repos))
		others := slices.DeleteFunc(slices.Clone(forms.Repos), func(repo string) bool { return repo == forms.Repo })
		forms.Base = cmp.Or(forms.Base, symbolview.Latest(others))
		return render(r, "compare", comparePage{Forms: forms})
	}
	request := &api.CompareRequest{Symbol: forms.Symbol, Path: forms.Path, Filter: forms.Filter}
	request.NoText = forms.Symbol == ""
	r.apiRequest = request
	response, err := s.service.Compare(r.Context(), request)
	if err != nil {
		return err
	}
	r.layout.addMissing(response.Coverage)
	subject := cmp.Or(response.Name, forms.Symbol, displayPath(forms.Path))
	content := comparePage{Forms: forms, Subject: subject, Absent: response.Absent}
	r.layout.Title = "Compare " + content.Subject
	if forms.Symbol != "" {
		content.Symbol = urlWith("/symbol", nil, "name", content.Subject)
	}
	if response.IsOfTableGen() {
		content.Record = recordURL(response.Name, "")
	}
	for _, name := range response.Others {
		target := urlWith("/compare", nil, "symbol", name, "filter", forms.Filter)
		content.Others = append(content.Others, link{Label: name, URL: target})
	}
	for i := range response.Variants {
		content.Variants = append(content.Variants, s.variantOf(r, response, i, forms.Symbol != ""))
	}
	return render(r, "compare", content)
}

func (s *server) variantOf(r *pageRequest, response *api.Comparison, index int, isSymbol bool) variant {
	first := &response.Variants[0]
	own := &response.Variants[index]
	line := 0
	if isSymbol {
		line = own.Line
	}
	// The line numbers are those of a variant's first repo. Its other repos may have the same text at other lines.
	repo := own.Repos[0]
	result := variant{
		Number:  index + 1,
		Path:    labelOf(own.Raw()),
		Line:    line,
		URL:     lineURL(repo, own.Raw(), line, 0),
		Skipped: own.Skipped,
		IsCut:   own.MoreDiff || index == 0 && own.MoreText,
		Forks: listForks(own.Repos, func(other string) string {
			if other == repo || line == 0 {
				return lineURL(other, own.Raw(), line, 0)
			}
			return urlWith(fileURL(other, own.Raw()), nil, "like", repo, "line", numberParam(line))
		}),
	}
	sides := patchSides{
		before:   file{repo: first.Repos[0], path: first.Raw()},
		after:    file{repo: repo, path: own.Raw()},
		language: languageOf(own.Raw()),
	}
	// A text that joins overloads skips the lines between them, so its rows cannot be numbered.
	sides.isUnnumbered = isSymbol && (first.FirstLine == 0 || own.FirstLine == 0)
	limit := maxDiffRows
	switch {
	case r.number("variant") == result.Number:
		limit = maxExpandedDiffRows
	case index >= diffsPerPage:
		limit = 0
	}
	switch {
	case index > 0:
		result.Patch = s.readPatch(own.Diff, sides, limit)
	case isSymbol:
		result.Patch = s.readText(own.Text, own.FirstLine, sides, limit)
	}
	if limit < maxExpandedDiffRows {
		number := numberParam(result.Number)
		result.Patch.Whole = urlWith("/compare", r.params, "variant", number) + "#variant-" + number
	}
	return result
}

func languageOf(path string) string { return detect.Detect(path, nil).Language }

type diffPage struct {
	Forms       compareForms
	Files       []changedFile
	Swapped     string
	Next, First string
}

type changedFile struct {
	api.FileDiff
	Label pathLabel
	URL   string
	Patch patch
}

// diff compares two forks: a page of files or, with the parameter "file", one file with more rows.
func (s *server) diff(r *pageRequest) error {
	forms, err := s.compareForms(r)
	if err != nil {
		return err
	}
	params := url.Values{"base": {forms.Base}, "repo": {forms.Repo}}
	if forms.Filter != "" {
		params.Set("filter", forms.Filter)
	}
	request := &api.DiffRequest{Base: forms.Base, Repo: forms.Repo, Filter: forms.Filter, Truncate: true}
	request.Paging = api.Paging{Limit: diffsPerPage, MaxBytes: pageBytes, Cursor: r.params.Get("cursor"), Partial: true}
	limit := maxDiffRows
	one := r.params.Get("file")
	if one != "" {
		limit = maxExpandedDiffRows
		request.Filter = query.ExactPath(one)
	}
	r.apiRequest = request
	response, err := s.service.Diff(r.Context(), request)
	if err != nil {
		return err
	}
	r.layout.addMissing(response.Coverage)
	forms.Base = response.Base
	params.Set("base", forms.Base)
	r.layout.Title = forms.Repo + " against " + forms.Base

	content := diffPage{Forms: forms, Swapped: urlWith("/diff", params, "base", forms.Repo, "repo", forms.Base)}
	if response.Next != "" {
		content.Next = urlWith("/diff", params, "cursor", response.Next)
	}
	if request.Cursor != "" || one != "" {
		content.First = urlWith("/diff", params)
	}
	for _, change := range response.Files {
		path := change.Raw()
		sides := patchSides{
			before:   file{repo: forms.Base, path: path},
			after:    file{repo: forms.Repo, path: path},
			language: languageOf(path),
		}
		shown := changedFile{FileDiff: change, Label: labelOf(path), URL: sides.after.url()}
		shown.Patch = s.readPatch(change.Diff, sides, limit)
		if change.Status == api.Deleted {
			shown.URL = sides.before.url()
		}
		if one == "" {
			shown.Patch.Whole = urlWith("/diff", params, "file", path)
		}
		content.Files = append(content.Files, shown)
	}
	return render(r, "diff", content)
}
