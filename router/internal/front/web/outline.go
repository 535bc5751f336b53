package web

import (
	"slices"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// maxOutline limits the entries of an outline. A generated file can define tens of thousands of names.
const maxOutline = 2000

type outline struct {
	Entries []outlineEntry
	// IsPartial says that the file has symbols before or after these.
	IsPartial bool
}

type outlineEntry struct {
	*api.Symbol
	IsMember bool
}

func (e outlineEntry) Label() string { return bareName(e.Name) }

// URL has no column, whose colon a template would take for the end of a scheme.
func (e outlineEntry) URL() string { return lineSuffix(e.Line, 0) }

// Initial is the one-letter icon of the kind.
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
		o.IsPartial = true
	}
	return o
}

func bareName(qualified string) string {
	_, name := symbol.Split(qualified)
	return name
}

func isDefinition(found api.Symbol) bool { return found.Role == symbol.Definition.String() }

// moreOutline serves the outline of more lines. The page of a long file has only the outline of its window.
func (s *server) moreOutline(r *pageRequest, f file) error {
	request := &api.OutlineRequest{Repo: f.repo, Path: f.path, From: r.number("from"), To: r.number("to")}
	r.apiRequest = request
	found, err := s.service.Outline(r.Context(), request)
	if err != nil {
		return err
	}
	content := outlineOf(found.Symbols)
	content.IsPartial = content.IsPartial || request.To > 0 || found.Next != ""
	return render(r, "more-outline", content)
}

// unreferenced sends the LINE:COLUMN of each definition in a range of lines that nothing refers to.
func (s *server) unreferenced(r *pageRequest, f file) error {
	from := max(r.number("from"), 1)
	to := min(max(r.number("to"), from), from+windowLines-1)
	request := &api.OutlineRequest{Repo: f.repo, Path: f.path, From: from, To: to, Unreferenced: true}
	r.apiRequest = request
	found, err := s.service.Outline(r.Context(), request)
	if err != nil {
		return err
	}
	var unused []string
	for _, named := range found.Symbols {
		if isDefinition(named) && named.Unreferenced != nil && *named.Unreferenced {
			unused = append(unused, lineAndColumn(named.Line, named.Column))
		}
	}
	return sendJSON(r, unused)
}
