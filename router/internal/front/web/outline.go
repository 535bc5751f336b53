package web

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/symbol"
)

const (
	// maxOutline limits the entries of an outline. A generated file can define tens of thousands of names.
	maxOutline = 2000
	// maxOutlineMatches limits the entries that the filter shows.
	maxOutlineMatches = 500
)

type outline struct {
	Entries []outlineEntry
	// Span is the lines that are outlined, as FIRST-LAST, if they are not the whole file.
	Span string
	// Note says what is left out, or why there is nothing.
	Note       string
	IsOutdated bool
}

type outlineEntry struct {
	api.Symbol
	IsMember bool
	// Heading is the scope of this entry and the next ones, if no entry above shows it.
	Heading string
}

func (e outlineEntry) Label() string { return bareName(e.Name) }

// URL has no column, whose colon a template would take for the end of a scheme.
func (e outlineEntry) URL() string { return lineSuffix(e.Line, 0) }

// Span is the lines of the whole definition, as FIRST-LAST.
func (e outlineEntry) Span() string {
	return fmt.Sprintf("%d-%d", cmp.Or(e.FirstLine, e.Line), max(e.LastLine, e.Line))
}

// Initial is the one-letter icon of the kind.
func (e outlineEntry) Initial() string {
	if e.Kind == symbol.Macro.String() {
		return "#"
	}
	return e.Kind[:min(1, len(e.Kind))]
}

// isOutlined leaves out namespaces, forward declarations, and TableGen's template arguments and locals.
func isOutlined(found *api.Symbol) bool {
	switch found.Kind {
	case symbol.Namespace.String():
		return false
	case symbol.Class.String():
		return isDefinition(*found)
	case symbol.Variable.String():
		return found.Language != "TableGen" || bareName(found.Name) == found.Name
	}
	return true
}

// An excerpt collects the entries around a line, and those that enclose them.
type excerpt struct {
	line    int
	entries []outlineEntry
	// enclosingEnd is the last line of the outermost definition so far.
	enclosingEnd int
	// first and last are the lines that the entries cover. Zero is the file's start or end.
	first, last int
}

// add takes the file's next symbol, and says whether it wants more.
func (e *excerpt) add(found *api.Symbol) bool {
	// Leave room for a quarter of the entries after the line.
	if len(e.entries) >= maxOutline && e.entries[maxOutline*3/4].Line <= e.line {
		e.dropEarliest()
	}
	if len(e.entries) >= maxOutline {
		e.last = max(found.Line-1, e.line)
		return false
	}
	e.entries = append(e.entries, outlineEntry{Symbol: *found, IsMember: found.Line <= e.enclosingEnd})
	e.enclosingEnd = max(e.enclosingEnd, found.LastLine)
	return true
}

func (e *excerpt) dropEarliest() {
	e.first = e.entries[maxOutline/4].Line
	e.entries = slices.DeleteFunc(e.entries, func(entry outlineEntry) bool {
		return max(entry.Line, entry.LastLine) < e.first
	})
}

func (e *excerpt) outline() outline {
	// A method that is defined outside its class is shown below the class's name.
	addHeadings(e.entries, func(entry *outlineEntry) bool {
		return !entry.IsMember && entry.Kind == symbol.Method.String()
	})
	o := outline{Entries: e.entries}
	switch {
	case e.first > 0 || e.last > 0:
		o.Span = fmt.Sprintf("%d-%d", e.first, cmp.Or(e.last, math.MaxInt32))
		o.Note = "Only this part of the file is listed. The filter searches all of it."
	case len(o.Entries) == 0:
		o.Note = "No definition was found in this file."
	}
	return o
}

// addHeadings indents some entries, and names the scope above each run of them.
func addHeadings(entries []outlineEntry, needsScope func(*outlineEntry) bool) {
	above := ""
	for i := range entries {
		entry := &entries[i]
		scope, _ := symbol.Split(entry.Name)
		if !needsScope(entry) {
			scope = ""
		}
		if scope != above {
			entry.Heading = bareName(scope)
		}
		entry.IsMember = entry.IsMember || scope != ""
		above = scope
	}
}

// outlineOfWindow outlines the lines that a page starts with. Its script asks for the rest.
func outlineOfWindow(w *window, from, to, total int) outline {
	if w.symbols == nil {
		return outline{Note: "The outline cannot be read just now."}
	}
	var e excerpt
	if from > 1 || to < total || w.symbols.Next != "" {
		e = excerpt{first: from, last: to}
	}
	for i := range w.symbols.Symbols {
		if found := &w.symbols.Symbols[i]; isOutlined(found) && !e.add(found) {
			break
		}
	}
	return e.outline()
}

// An outlineFilter collects the entries whose name contains a text, in any case. The text may have a scope before "::".
type outlineFilter struct {
	scope, name string
	// exact come before partial, so that a short name is never crowded out.
	exact, partial []outlineEntry
	count          int
}

func newOutlineFilter(text string) *outlineFilter {
	text = strings.ToLower(text)
	// A name is often pasted with its parameters.
	if before, _, _ := strings.Cut(text, "("); !strings.HasSuffix(before, "operator") {
		text = strings.TrimSpace(before)
	}
	scope, name := symbol.Split(text)
	return &outlineFilter{scope: strings.TrimPrefix(scope, "::"), name: name}
}

func (f *outlineFilter) add(found *api.Symbol) bool {
	scope, name := symbol.Split(strings.ToLower(found.Name))
	if !strings.Contains(name, f.name) || !strings.Contains(scope, f.scope) {
		return true
	}
	f.count++
	list := &f.partial
	if (name == f.name || f.name == "") && (f.scope == "" || symbol.EndsWith(scope, f.scope)) {
		list = &f.exact
	}
	if len(*list) < maxOutlineMatches {
		*list = append(*list, outlineEntry{Symbol: *found})
	}
	return true
}

func (f *outlineFilter) outline() outline {
	o := outline{Entries: slices.Concat(f.exact, f.partial)[:min(f.count, maxOutlineMatches)]}
	addHeadings(o.Entries, func(*outlineEntry) bool { return true })
	switch {
	case f.count == 0:
		o.Note = "No name in this file matches."
	case f.count > len(o.Entries):
		o.Note = fmt.Sprintf("%s of %s matches. Type more, or Class::name.", comma(len(o.Entries)), comma(f.count))
	}
	return o
}

// moreOutline serves the entries that the parameter "name" selects or, without that, those around "line".
func (s *server) moreOutline(r *pageRequest, f file) error {
	var collector interface {
		add(found *api.Symbol) (wantsMore bool)
		outline() outline
	} = &excerpt{line: r.number("line")}
	if name := strings.TrimSpace(r.params.Get("name")); name != "" {
		collector = newOutlineFilter(name)
	}
	request := &api.OutlineRequest{At: f.at, Repo: f.repo, Path: f.path}
	r.apiRequest = request
	for wantsMore := true; wantsMore; {
		found, err := s.service.Outline(r.Context(), request)
		if err != nil {
			return err
		}
		for i := 0; i < len(found.Symbols) && wantsMore; i++ {
			wantsMore = !isOutlined(&found.Symbols[i]) || collector.add(&found.Symbols[i])
		}
		request.Cursor = found.Next
		wantsMore = wantsMore && found.Next != ""
	}
	content := collector.outline()
	content.IsOutdated = f.isOutdated
	return render(r, "more-outline", content)
}

func bareName(qualified string) string {
	_, name := symbol.Split(qualified)
	return name
}

func isDefinition(found api.Symbol) bool { return found.Role == symbol.Definition.String() }

// unreferenced sends the LINE:COLUMN of each definition in a range of lines that nothing refers to.
func (s *server) unreferenced(r *pageRequest, f file) error {
	from := max(r.number("from"), 1)
	to := min(max(r.number("to"), from), from+windowLines-1)
	request := &api.OutlineRequest{At: f.at, Repo: f.repo, Path: f.path, From: from, To: to, Unreferenced: true}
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
