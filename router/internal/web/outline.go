package web

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/symbol"
)

// maxOutline bounds the entries beside a file. Generated files define names by the ten thousand.
const maxOutline = 2000

type outline struct {
	Entries []outlineEntry
	// IsPart says that the file has symbols before or after these.
	IsPart bool
}

type outlineEntry struct {
	api.Symbol
	Label, URL string
	IsMember   bool
}

// Initial stands for the kind.
func (e outlineEntry) Initial() string {
	if e.Kind == symbol.Macro.String() {
		return "#"
	}
	return e.Kind[:min(1, len(e.Kind))]
}

func outlineOf(f file, symbols []api.Symbol) (o outline) {
	// enclosingEnd is the last line of the outermost definition so far.
	enclosingEnd := 0
	for _, found := range symbols {
		if found.Kind == symbol.Namespace.String() || found.Kind == symbol.Class.String() && !isDefinition(found) {
			continue
		}
		entry := outlineEntry{Symbol: found, Label: bareName(found.Name), IsMember: found.Line <= enclosingEnd}
		entry.URL = strings.TrimPrefix(placeURL(f.repo, f.path, found.Line, found.Column), f.url())
		enclosingEnd = max(enclosingEnd, found.LastLine)
		o.Entries = append(o.Entries, entry)
	}
	if len(o.Entries) > maxOutline && slices.ContainsFunc(o.Entries, func(entry outlineEntry) bool { return entry.IsMember }) {
		o.Entries, o.IsPart = slices.DeleteFunc(o.Entries, func(entry outlineEntry) bool { return entry.IsMember }), true
	}
	if len(o.Entries) > maxOutline {
		o.Entries, o.IsPart = o.Entries[:maxOutline], true
	}
	return o
}

func bareName(qualified string) string {
	_, name := symbol.Split(qualified)
	return name
}

func isDefinition(found api.Symbol) bool { return found.Role == symbol.Definition.String() }

// moreOutline follows the page of a long file, which has only the outline of its window.
func (s *site) moreOutline(v *visit, f file) error {
	request := &api.OutlineRequest{Repo: f.repo, Path: f.path, From: v.number("from"), To: v.number("to")}
	v.question = request
	found, err := s.service.Outline(v.Context(), request)
	if err != nil {
		return err
	}
	content := outlineOf(f, found.Symbols)
	content.IsPart = content.IsPart || request.To > 0
	return show(v, "more-outline", content)
}

// unreferenced sends the places, as LINE:COLUMN, of the definitions in some lines that nothing refers to.
func (s *site) unreferenced(v *visit, f file) error {
	from := max(v.number("from"), 1)
	request := &api.OutlineRequest{Repo: f.repo, Path: f.path, From: from, To: min(max(v.number("to"), from), from+windowLines-1), Unreferenced: true}
	v.question = request
	found, err := s.service.Outline(v.Context(), request)
	if err != nil {
		return err
	}
	var unused []string
	for _, named := range found.Symbols {
		if isDefinition(named) && named.Unreferenced != nil && *named.Unreferenced {
			unused = append(unused, lineAndColumn(named.Line, named.Column))
		}
	}
	return sendJSON(v, unused)
}
