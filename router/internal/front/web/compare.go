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

// The rows of a diff that are shown: beside other diffs, and alone.
const (
	rowsAmongOthers = 300
	rowsAlone       = 5000
	diffFiles       = 25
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
}

type variant struct {
	Number  int
	Path    label
	Line    int
	URL     string
	Forks   forkList
	Skipped string
	// Patch is the diff against the first variant, whose own is its text.
	Patch patch
}

func (s *site) compareForms(v *visit) (compareForms, error) {
	v.frame.Title = "Compare"
	v.frame.Section = "compare"
	repos, err := s.repoNames(v)
	forms := compareForms{
		Repos: repos, Symbol: strings.TrimSpace(v.params.Get("symbol")), Path: v.params.Get("path"),
		Base: v.params.Get("base"), Repo: v.params.Get("repo"), Filter: v.params.Get("filter"),
	}
	return forms, err
}

func (s *site) compare(v *visit) error {
	forms, err := s.compareForms(v)
	if err != nil {
		return err
	}
	if forms.Symbol == "" && forms.Path == "" {
		forms.Repo = cmp.Or(forms.Repo, symbolview.Latest(forms.Repos))
		forms.Base = cmp.Or(forms.Base, symbolview.Latest(slices.DeleteFunc(slices.Clone(forms.Repos), func(repo string) bool { return repo == forms.Repo })))
		return show(v, "compare", comparePage{Forms: forms})
	}
	request := &api.CompareRequest{Symbol: forms.Symbol, Path: forms.Path, Filter: forms.Filter}
	v.question = request
	answer, err := s.service.Compare(v.Context(), request)
	if err != nil {
		return err
	}
	v.frame.cover(answer.Coverage)
	content := comparePage{Forms: forms, Subject: cmp.Or(answer.Name, forms.Symbol, printable(forms.Path)), Absent: answer.Absent}
	v.frame.Title = "Compare " + content.Subject
	if forms.Symbol != "" {
		content.Symbol = changed("/symbol", nil, "name", content.Subject)
	}
	for _, name := range answer.Others {
		content.Others = append(content.Others, link{Label: name, URL: changed("/compare", nil, "symbol", name, "filter", forms.Filter)})
	}
	for i := range answer.Variants {
		content.Variants = append(content.Variants, s.variantOf(v, answer, i, forms.Symbol != ""))
	}
	return show(v, "compare", content)
}

func (s *site) variantOf(v *visit, answer *api.Comparison, index int, isSymbol bool) variant {
	first := &answer.Variants[0]
	own := &answer.Variants[index]
	line := 0
	if isSymbol {
		line = own.Line
	}
	// The line numbers are those of a variant's first repo. Its other repos have the same text, maybe further on.
	repo := own.Repos[0]
	result := variant{
		Number: index + 1, Path: labelOf(own.Raw()), Line: line, URL: placeURL(repo, own.Raw(), line, 0), Skipped: own.Skipped,
		Forks: listForks(own.Repos, func(other string) string {
			if other == repo || line == 0 {
				return placeURL(other, own.Raw(), line, 0)
			}
			return changed(fileURL(other, own.Raw()), nil, "like", repo, "line", counted(line))
		}),
	}
	sides := patchSides{before: file{repo: first.Repos[0], path: first.Raw()}, after: file{repo: repo, path: own.Raw()}, language: languageOf(own.Raw())}
	// A text that joins overloads skips the lines between them, so its rows cannot be numbered.
	sides.isUnnumbered = isSymbol && (first.FirstLine == 0 || own.FirstLine == 0)
	limit := rowsAmongOthers
	if v.number("variant") == result.Number {
		limit = rowsAlone
	}
	switch {
	case index > 0:
		result.Patch = s.readPatch(own.Diff, sides, limit)
	case isSymbol:
		result.Patch = s.readText(own.Text, own.FirstLine, sides, limit)
	}
	if limit < rowsAlone {
		result.Patch.Whole = changed("/compare", v.params, "variant", counted(result.Number)) + "#variant-" + counted(result.Number)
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
	Label label
	URL   string
	Patch patch
}

// diff sets one fork against another: a page of files or, with the parameter "file", one file at length.
func (s *site) diff(v *visit) error {
	forms, err := s.compareForms(v)
	if err != nil {
		return err
	}
	params := url.Values{"base": {forms.Base}, "repo": {forms.Repo}}
	if forms.Filter != "" {
		params.Set("filter", forms.Filter)
	}
	request := &api.DiffRequest{Base: forms.Base, Repo: forms.Repo, Filter: forms.Filter}
	request.Paging = api.Paging{Limit: diffFiles, MaxBytes: pageBytes, Cursor: v.params.Get("cursor"), Partial: true}
	limit := rowsAmongOthers
	one := v.params.Get("file")
	if one != "" {
		limit, request.Filter = rowsAlone, query.ExactPath(one)
	}
	v.question = request
	answer, err := s.service.Diff(v.Context(), request)
	if err != nil {
		return err
	}
	v.frame.cover(answer.Coverage)
	v.frame.Title = forms.Repo + " against " + forms.Base

	content := diffPage{Forms: forms, Swapped: changed("/diff", params, "base", forms.Repo, "repo", forms.Base)}
	if answer.Next != "" {
		content.Next = changed("/diff", params, "cursor", answer.Next)
	}
	if request.Cursor != "" || one != "" {
		content.First = changed("/diff", params)
	}
	for _, change := range answer.Files {
		path := change.Raw()
		sides := patchSides{before: file{repo: forms.Base, path: path}, after: file{repo: forms.Repo, path: path}, language: languageOf(path)}
		shown := changedFile{FileDiff: change, Label: labelOf(path), URL: sides.after.url(), Patch: s.readPatch(change.Diff, sides, limit)}
		if change.Status == api.Deleted {
			shown.URL = sides.before.url()
		}
		if one == "" {
			shown.Patch.Whole = changed("/diff", params, "file", path)
		}
		content.Files = append(content.Files, shown)
	}
	return show(v, "diff", content)
}
