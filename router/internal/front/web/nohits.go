package web

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/pasted"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
)

const (
	// An empty page tries up to maxWidenings searches for widenTimeout in all, and offers up to maxCauses of them.
	maxWidenings = 12
	maxCauses    = 3
	widenTimeout = 2 * time.Second
)

// A widening is a search without something that may be why another had no hit.
type widening struct {
	cause, label string
	form         searchForm
}

// explainNoHits names the likely causes of an empty search. It offers only searches that it has seen to have a hit.
func (s *server) explainNoHits(r *pageRequest, form searchForm) *notice {
	n := r.emptyNotice("No file's content matches.", "")
	if len(r.layout.Missing) > 0 {
		return n
	}
	if len(r.forks) == 0 {
		return r.noForksNotice("There is nothing to search.")
	}
	ctx, cancel := context.WithTimeout(r.Context(), widenTimeout)
	defer cancel()
	trial := *r
	trial.Request = r.WithContext(ctx)

	var causes []string
	candidates := slices.Concat(form.wideningsOfToggles(), form.wideningsOfFilters(), form.wideningsOfQuery())
	fallback := "It may be spelled differently, or be in a file that is not indexed."
	note := ""
	if found := s.placesOf(&trial, form); len(found.Places) > 0 && pasted.IsPlace(form.Query) {
		place := &found.Places[0]
		note = sentence(place.Note)
		fallback = "It may come from a build, or from a tree that is not indexed."
		candidates = append(form.wideningsOfFilters(), form.wideningsOfPlace(place)...)
	}
	candidates = candidates[:min(len(candidates), maxWidenings)]
	for _, candidate := range candidates {
		if len(n.Steps) < maxCauses && s.hasHits(&trial, candidate.form) {
			causes = append(causes, candidate.cause)
			n.Steps = append(n.Steps, link{Label: candidate.label, URL: candidate.form.with()})
		}
	}
	// No single change helps, so all may be needed. If time ran out, it is not known whether they do.
	if plain := (searchForm{Query: form.Query}); len(n.Steps) == 0 && (form.hasFilters() || form.Case || form.Word) &&
		(s.hasHits(&trial, plain) || ctx.Err() != nil) {
		causes = append(causes, "The filters and toggles together may leave out every hit.")
		n.Steps = append(n.Steps, link{Label: "Search without the filters", URL: plain.with()})
	}
	if name := nameIn(form.Query); len(n.Steps) == 0 && name != "" {
		var cause string
		cause, n.Steps = s.explainName(&trial, form, name)
		causes = append(causes, cause)
	}
	if len(n.Steps) == 0 {
		n.Steps = append(n.Steps, link{Label: "Query syntax", URL: "/#syntax"})
	}
	n.Cause = strings.TrimSpace(note + " " + cmp.Or(strings.TrimSpace(strings.Join(causes, " ")), fallback))
	return n
}

// explainName is for a name that no line spells: a member that is never written with this qualifier, or a slip.
func (s *server) explainName(r *pageRequest, form searchForm, name string) (cause string, steps []link) {
	repos := form.Filters["repo"]
	request := &api.DefinitionRequest{Subject: api.Subject{Symbol: name}, Filter: searchForm{}.filter(repos)}
	if found, err := s.service.Definition(r.Context(), request); err == nil && len(found.Symbols) > 0 {
		return name + " is defined, but no line that was searched spells it so.", []link{
			{Label: "Definitions and references", URL: urlWith("/symbol", nil, "name", name, "repo", only(repos))},
			{Label: "Compare it across forks", URL: urlWith("/compare", nil, "symbol", name)},
		}
	}
	_, typed := symbol.Split(name)
	similar, _ := s.similarNames(r.Context(), typed)
	for _, meant := range similar {
		at := strings.Index(form.Query, name) + len(name)
		corrected := form.withQuery("", "", form.Query[:at-len(typed)]+meant+form.Query[at:]).form
		if s.hasHits(r, corrected) {
			steps = append(steps, link{Label: "Did you mean " + meant + "?", URL: corrected.with()})
		}
	}
	return "", steps
}

// placesOf returns the places that the search box would take a query for. After an error there are none.
func (s *server) placesOf(r *pageRequest, form searchForm) *api.Places {
	if !form.isExactText() && (pasted.IsPlace(form.Query) || pasted.IsFileName(form.Query)) {
		if found, err := s.locate(r, form, 1, 0); err == nil {
			return found
		}
	}
	return &api.Places{}
}

// hasHits reports whether a search leads anywhere. One that fails is only passed over.
func (s *server) hasHits(r *pageRequest, form searchForm) bool {
	if s.placesOf(r, form).Likeliest() != nil {
		return true
	}
	page, err := s.service.Search(r.Context(), &api.SearchRequest{
		Query: form.Query, Literal: form.Literal, Filter: form.filter(form.Filters["repo"]),
		Paging: api.Paging{Limit: 1, Lines: 1}, NoSuggestion: true,
	})
	return err == nil && len(page.Files) > 0
}

func (f searchForm) widen(cause, label string, change func(*searchForm)) widening {
	f.Filters = maps.Clone(f.Filters)
	change(&f)
	return widening{cause, label, f}
}

func (f searchForm) withQuery(cause, label, text string) widening {
	return f.widen(cause, label, func(wider *searchForm) {
		wider.Query = text
		wider.Literal = false
	})
}

func (f searchForm) wideningsOfToggles() (list []widening) {
	if f.Word {
		list = append(list, f.widen("It occurs only inside longer words, and whole words is on.", "Match parts of words",
			func(wider *searchForm) { wider.Word = false }))
	}
	text := f.Query
	if f.Literal {
		text = query.Quote(text)
		list = append(list, f.withQuery("Literal text is on, so spaces and filters count as text.",
			"Turn literal text off", strings.TrimSpace(f.Query)))
	}
	if folded := query.IgnoringCase(text); f.Case || folded != text {
		cause := "It occurs in another case. A capital letter makes case matter."
		if f.Case {
			cause = "It occurs in another case, and match case is on."
		}
		wider := f.withQuery(cause, "Ignore case", folded)
		wider.form.Case = false
		list = append(list, wider)
	}
	return list
}

func (f searchForm) wideningsOfFilters() (list []widening) {
	for _, name := range filterParameters {
		if !f.Filters.Has(name) {
			continue
		}
		filter := describeFilter(name, strings.Join(f.Filters[name], ", "))
		list = append(list, f.widen(fmt.Sprintf("The filter “%s” leaves it out.", filter), "Drop “"+filter+"”",
			func(wider *searchForm) { wider.Filters.Del(name) }))
	}
	return list
}

func (f searchForm) wideningsOfQuery() (list []widening) {
	if f.Literal {
		return nil
	}
	omissions := query.Omissions(f.Query)
	for _, omission := range omissions {
		cause := fmt.Sprintf("“%s” leaves it out.", omission.Word)
		switch {
		case omission.Word == "case:yes":
			continue // Ignoring case covers it.
		case omission.IsTerm:
			cause = fmt.Sprintf("No file that has the rest also has “%s”.", omission.Word)
		}
		list = append(list, f.withQuery(cause, "Drop “"+omission.Word+"”", omission.Rest))
	}
	if text := query.SymbolsAsText(f.Query); text != f.Query {
		const cause = "No symbol has exactly that name, but the text occurs."
		list = append(list, f.withQuery(cause, "Search for it as text", query.IgnoringCase(text)))
	}
	return list
}

// wideningsOfPlace are for a place whose file or function is not indexed.
func (f searchForm) wideningsOfPlace(place *api.Place) []widening {
	if place.Path == "" {
		return []widening{f.withQuery("", "Search for the name as text", bareName(place.Function))}
	}
	name := path.Base(strings.NewReplacer(`\`, "/", ":", "/").Replace(place.Path))
	stem, _, _ := strings.Cut(name, ".")
	return []widening{
		f.withQuery("", "Find paths with “"+stem+"”", "path:"+query.Quote(stem)),
		f.withQuery("", "Search for “"+name+"” as text", query.Quote(name)),
		f.withQuery("", "Search for “"+stem+"” as text", query.Quote(stem)),
	}
}

// asTextStep searches for what a query says, and leaves no toggle on.
func asTextStep(form searchForm) link {
	text := query.AsText(form.Query)
	if pasted.IsPlace(text) {
		text = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
	}
	return link{Label: "Search for exactly this text", URL: form.with("q", text, "literal", "")}
}
