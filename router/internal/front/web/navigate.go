package web

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

// A peek is the hover card that previews a name's definitions.
type peek struct {
	Sites []definitionSite
	More  int
	Page  string
	// IsIncomplete says that some slices could not be searched, and IsOutdated that the file has a newer version.
	IsIncomplete, IsOutdated bool
	// IsChanged says that the newer version may lack the line, so nothing was looked up.
	IsChanged bool
}

// goToDefinition redirects from a name to its definition if there is exactly one, and otherwise to its symbol page.
func (s *server) goToDefinition(r *pageRequest, f file) error {
	at := readSelection(r.params.Get("at"))
	f, line, err := s.inNewest(r, f, at.first)
	switch {
	case err != nil:
		return err
	case line == 0 && r.part() == "peek":
		return render(r, "peek", peek{IsChanged: true, Page: r.urlWith("at", "", "line", numberParam(at.first))})
	case line == 0:
		return s.goToCounterpart(r, f, at.first)
	}
	at.first = line
	subject := api.Subject{Repo: f.repo, Path: f.path, Line: at.first, Column: at.column}
	request := &api.DefinitionRequest{At: f.at, Subject: subject, Doc: r.part() == "peek", Partial: true}
	r.apiRequest = request
	found, err := s.service.Definition(r.Context(), request)
	if isProblem(err, api.NotFound) {
		found = &api.Symbols{Coverage: api.Coverage{Complete: true}}
		err = nil
	}
	if err != nil {
		return err
	}
	targets := bestTargets(found.Symbols)
	page := symbolURL(f.repo, f.path, at.first, at.column)
	if r.part() == "peek" {
		card := s.peekOf(targets, found.Symbols, page)
		card.IsIncomplete = !found.Complete
		card.IsOutdated = f.isOutdated
		return render(r, "peek", card)
	}
	// Only the symbol page can show that the response is incomplete.
	if len(targets) != 1 || !found.Complete {
		return r.redirect(page)
	}
	target := targets[0]
	if target.Raw() == f.path && target.Line == at.first && target.Column == at.column {
		return r.redirect(page)
	}
	return r.redirect(lineURL(f.repo, target.Raw(), target.Line, target.Column))
}

// peekOf previews the first targets, each by its signature and its doc comment.
func (s *server) peekOf(targets, all []api.Symbol, page string) peek {
	const shown = 3
	sites := s.sitesOf(targets)
	card := peek{Sites: sites[:min(shown, len(sites))], More: max(0, len(sites)-shown), Page: page}
	for i := range card.Sites {
		site := &card.Sites[i]
		if site.Signature != "" {
			highlighted := s.highlighter.Excerpt(site.Language, site.Signature)
			site.HTML = highlighted.HTML(nil)
		}
	}
	// A function's comment is usually on its declaration, which is not a target if there is a definition.
	if len(sites) == 1 && sites[0].Doc == "" {
		only := sites[0].Symbol
		at := slices.IndexFunc(all, func(other api.Symbol) bool {
			return other.Doc != "" && other.Name == only.Name && other.Confidence == api.Resolved
		})
		if at >= 0 {
			only.Doc = all[at].Doc
		}
	}
	return card
}

// bestTargets keeps the best symbols. It prefers names that are resolved, then definitions, then resolved symbols.
func bestTargets(symbols []api.Symbol) []api.Symbol {
	isResolved := func(found api.Symbol) bool { return found.Confidence == api.Resolved }
	resolvedNames := map[string]bool{}
	for _, found := range symbols {
		resolvedNames[found.Name] = resolvedNames[found.Name] || isResolved(found)
	}
	hasResolvedName := func(found api.Symbol) bool { return resolvedNames[found.Name] }
	for _, isBetter := range []func(api.Symbol) bool{hasResolvedName, isDefinition, isResolved} {
		if better, _ := partition(symbols, isBetter); len(better) > 0 {
			symbols = better
		}
	}
	return symbols
}

func partition[Item any](items []Item, test func(Item) bool) (passed, failed []Item) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			failed = append(failed, item)
		}
	}
	return passed, failed
}

// goToInclude opens an included file: the one next to the includer, or else the nearest whose path ends in the name.
func (s *server) goToInclude(r *pageRequest, f file) error {
	name := path.Clean(r.params.Get("include"))
	beside := path.Join(path.Dir(f.path), name)
	if strings.HasPrefix(name, "../") {
		name = beside
	}
	request := &api.VersionsRequest{Path: name, Filter: searchForm{}.filter([]string{f.repo})}
	found, err := s.service.Versions(r.Context(), request)
	if err != nil {
		return err
	}
	own := strings.Split(f.path, "/")
	nearest := topScoring(found.Files, func(candidate *api.Version) int {
		parts := strings.Split(candidate.Raw(), "/")
		shared := 0
		for shared < min(len(parts), len(own))-1 && parts[shared] == own[shared] {
			shared++
		}
		if candidate.Raw() == beside {
			return len(own)
		}
		return shared
	})
	r.layout.Title = name
	switch len(nearest) {
	case 0:
		heading := f.repo + " has no file " + displayPath(name)
		return renderWithStatus(r, http.StatusNotFound, "locations", locationsPage{Heading: heading})
	case 1:
		return r.redirect(fileURL(f.repo, nearest[0].Raw()))
	}
	content := locationsPage{Heading: "Several files could be meant", Locations: locationsOf(nearest, 0, 0)}
	return render(r, "locations", content)
}
