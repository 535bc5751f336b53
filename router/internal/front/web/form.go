package web

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/query"
)

// A searchForm is the search box with its toggles and filters, as a URL holds them.
type searchForm struct {
	Query               string
	Case, Word, Literal bool
	// Filters are the filters and the order, which stay when another query is typed.
	Filters url.Values
	// Reading is the fork whose page the box is on. A pasted place opens in it, unless it names another.
	Reading string
	// File and In confine the box to one file of one fork. Links to other searches leave them out.
	File, In string
}

// filterParameters narrow a search. The last two take "no" or "only".
var filterParameters = []string{"repo", "under", "lang", "generated", "test"}

func readSearchForm(params url.Values) searchForm {
	isOn := func(name string) bool { return !slices.Contains([]string{"", "0", "false", "no"}, params.Get(name)) }
	form := searchForm{
		Query:   params.Get("q"),
		Case:    isOn("case"),
		Word:    isOn("word"),
		Literal: isOn("literal"),
		Filters: url.Values{},
		Reading: params.Get("from"),
		File:    params.Get("file"),
		In:      params.Get("in"),
	}
	if !form.Literal {
		form.Query = strings.TrimSpace(form.Query)
	}
	for _, name := range append([]string{"sort"}, filterParameters...) {
		for _, value := range params[name] {
			if value != "" {
				form.Filters.Add(name, value)
			}
		}
	}
	return form
}

func (f searchForm) values() url.Values {
	values := url.Values{}
	if f.Query != "" {
		values.Set("q", f.Query)
	}
	for name, list := range f.Filters {
		values[name] = slices.Clone(list)
	}
	for name, isOn := range map[string]bool{"case": f.Case, "word": f.Word, "literal": f.Literal} {
		if isOn {
			values.Set(name, "1")
		}
	}
	return values
}

// with returns the URL of the search, with some parameters changed.
func (f searchForm) with(pairs ...string) string { return urlWith("/", f.values(), pairs...) }

// suggest leads to the same search with another query, unless that is empty.
func (f searchForm) suggest(query string) link { return link{Label: query, URL: f.with("q", query)} }

// toggled returns the URL of the search with one value of a filter added, or taken away if it is there.
func (f searchForm) toggled(name, value string) link {
	values := f.values()
	at := slices.Index(values[name], value)
	if at >= 0 {
		values[name] = slices.Delete(values[name], at, at+1)
	} else {
		values.Add(name, value)
	}
	return link{Label: value, URL: urlWith("/", values), Current: at >= 0}
}

// Chips name the filters that are on, and each leads to the search without it.
func (f searchForm) Chips() (chips []link) {
	if f.File != "" {
		chips = append(chips, link{Label: "in " + displayPath(path.Join(f.In, f.File)), URL: f.with()})
	}
	for _, name := range filterParameters {
		for _, value := range f.Filters[name] {
			chips = append(chips, link{Label: describeFilter(name, value), URL: f.toggled(name, value).URL})
		}
	}
	return chips
}

func describeFilter(name, value string) string {
	switch name {
	case "repo":
		return "fork " + value
	case "under":
		return "under " + displayPath(value) + "/"
	case "lang":
		return "language " + value
	}
	return value + " " + name + " files"
}

func (f searchForm) hasFilters() bool { return slices.ContainsFunc(filterParameters, f.Filters.Has) }

// WithoutFilters returns the URL of the search without its filters.
func (f searchForm) WithoutFilters() string {
	values := f.values()
	for _, name := range filterParameters {
		values.Del(name)
	}
	return urlWith("/", values)
}

// filter returns the toggles and the filters as a query, limited to repos unless that is empty.
func (f searchForm) filter(repos []string) string {
	var parts []string
	for _, repo := range repos {
		parts = append(parts, query.ExactRepo(repo))
	}
	for _, language := range f.Filters["lang"] {
		parts = append(parts, "lang:"+query.Quote(language))
	}
	if directory := f.Filters.Get("under"); directory != "" {
		parts = append(parts, underFilter(directory))
	}
	for _, trait := range []string{"generated", "test"} {
		switch f.Filters.Get(trait) {
		case "no":
			parts = append(parts, "-is:"+trait)
		case "only":
			parts = append(parts, "is:"+trait)
		}
	}
	if f.Case {
		parts = append(parts, "case:yes")
	}
	if f.Word {
		parts = append(parts, "word:yes")
	}
	return strings.Join(parts, " ")
}

// underFilter selects the files below a directory. A glob reads best, but cannot hold a literal * or ?.
func underFilter(directory string) string {
	if strings.ContainsAny(directory, "*?") {
		return "path:/^" + strings.ReplaceAll(regexp.QuoteMeta(directory+"/"), "/", `\/`) + "/"
	}
	return "path:" + query.Quote(directory+"/**")
}

// isExactText reports whether the query asks for a search, however much it looks like a place or a message.
func (f searchForm) isExactText() bool {
	return f.Literal || f.File != "" || strings.HasPrefix(f.Query, `"`)
}

func (f searchForm) isByPath() bool { return f.Filters.Get("sort") == api.SortPath }
