package web

import (
	"slices"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// maxOutline bounds the entries beside a file. Generated files define names by the ten thousand.
const maxOutline = 2000

type outline struct {
	Entries []outlineEntry
	// IsPart says that the file has symbols before or after these.
	IsPart bool
}

type outlineEntry struct {
	*api.Symbol
	IsMember bool
}

func (e outlineEntry) Label() string { return bareName(e.Name) }

// URL has no column, whose colon a template would take for the end of a scheme.
func (e outlineEntry) URL() string { return placeInFile(e.Line, 0) }

// Initial stands for the kind.
func (e outlineEntry) Initial() string {
	if e.Kind == symbol.Macro.String() {
		return "#"
	}
	return e.Kind[:min(1, len(e.Kind))]
}

func outlineOf(symbols []api.Symbol) (o outline) {
	// enclosingEnd is the last line of the outermost definition so far.
	enclosingEnd := 0
	for i := range symbols {
		found := &symbols[i]
		if found.Kind != symbol.Namespace.String() && (found.Kind != symbol.Class.String() || isDefinition(*found)) {
			o.Entries = append(o.Entries, outlineEntry{Symbol: found, IsMember: found.Line <= enclosingEnd})
			enclosingEnd = max(enclosingEnd, found.LastLine)
		}
	}
	if len(o.Entries) > maxOutline {
		outermost := slices.DeleteFunc(o.Entries, func(entry outlineEntry) bool { return entry.IsMember })
		o.Entries = outermost[:min(len(outermost), maxOutline)]
		o.IsPart = true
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
	content := outlineOf(found.Symbols)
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
