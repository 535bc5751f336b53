package web

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/linediff"
)

// A peek is the card that shows where a link leads before it is followed.
type peek struct {
	Sites []definitionSite
	More  int
	Page  string
}

// follow leads from a name in a file to its one definition, and else to its symbol's page.
func (s *site) follow(v *visit, f file) error {
	at := readSelection(v.params.Get("at"))
	request := &api.DefinitionRequest{Subject: api.Subject{Repo: f.repo, Path: f.path, Line: at.first, Column: at.column}, Partial: true}
	v.question = request
	found, err := s.service.Definition(v.Context(), request)
	if isProblem(err, api.NotFound) {
		found = &api.Symbols{}
		err = nil
	}
	if err != nil {
		return err
	}
	targets := targetsOf(found.Symbols)
	page := symbolURL(f.repo, f.path, at.first, at.column)
	if v.part() == "peek" {
		const shown = 3
		sites := s.sitesOf(targets)
		return show(v, "peek", peek{Sites: sites[:min(shown, len(sites))], More: max(0, len(sites)-shown), Page: page})
	}
	// Of an incomplete answer, only the symbol's page can say so.
	if len(targets) != 1 || !found.Complete {
		return v.redirect(page)
	}
	target := targets[0]
	if target.Raw() == f.path && target.Line == at.first && target.Column == at.column {
		return v.redirect(page)
	}
	return v.redirect(placeURL(f.repo, target.Raw(), target.Line, target.Column))
}

// targetsOf keeps the best of some symbols: those of a resolved name, of them the definitions, and of them the resolved.
func targetsOf(symbols []api.Symbol) []api.Symbol {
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

// followInclude opens an included file: the one beside the includer, or else the nearest whose path ends so.
func (s *site) followInclude(v *visit, f file) error {
	name := path.Clean(v.params.Get("include"))
	beside := path.Join(path.Dir(f.path), name)
	if strings.HasPrefix(name, "../") {
		name = beside
	}
	found, err := s.service.Versions(v.Context(), &api.VersionsRequest{Path: name, Filter: searchForm{}.filter([]string{f.repo})})
	if err != nil {
		return err
	}
	own := strings.Split(f.path, "/")
	nearest := best(found.Files, func(candidate *api.Version) int {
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
	v.frame.Title = name
	switch len(nearest) {
	case 0:
		return showWithStatus(v, http.StatusNotFound, "places", places{Heading: f.repo + " has no file " + printable(name)})
	case 1:
		return v.redirect(fileURL(f.repo, nearest[0].Raw()))
	}
	return show(v, "places", places{Heading: "Several files could be meant", Places: placesOf(nearest, 0, 0)})
}

// maxAligned bounds the files that are diffed to keep a reader's place.
const maxAligned = 4 << 20

// followLine opens a file at the line that corresponds to one in the fork that the reader comes from.
func (s *site) followLine(v *visit, f file) error {
	line := v.number("line")
	origin := v.params.Get("like")
	found, err := s.service.Versions(v.Context(), &api.VersionsRequest{Path: f.path})
	if err != nil {
		return err
	}
	var texts [][]byte
	for _, repo := range []string{origin, f.repo} {
		if !slices.ContainsFunc(found.Files, func(version api.Version) bool {
			return version.Raw() == f.path && slices.Contains(version.Repos, repo) && version.Skipped == "" && version.Size <= maxAligned
		}) {
			return v.redirect(placeURL(f.repo, f.path, line, 0))
		}
		content, err := s.service.File(v.Context(), &api.FileRequest{Repo: repo, Path: f.path, From: 1})
		if err != nil {
			return err
		}
		texts = append(texts, content.Bytes)
	}
	return v.redirect(placeURL(f.repo, f.path, alignLine(linediff.Edits(texts[0], texts[1]), line), 0))
}

// alignLine finds an old line, from 1, in the new text. One that was changed is found in what replaced it.
func alignLine(edits []linediff.Edit, line int) int {
	shift := 0
	for _, edit := range edits {
		if line <= edit.OldStart {
			break
		}
		if line <= edit.OldEnd {
			return max(1, min(line+shift, edit.NewEnd))
		}
		shift = edit.NewEnd - edit.OldEnd
	}
	return line + shift
}
