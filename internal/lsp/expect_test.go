package lsp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// describe gives a file's path, and its line with the range in brackets. A copy's path starts with "copy ".
func (e *session) describe(address uri.URI, marked protocol.Range) string {
	e.t.Helper()
	line := strings.Split(e.text(address.FsPath()), "\n")[marked.Start.Line]
	cut := func(at protocol.Position) int {
		if e.isUTF8 {
			return int(at.Character)
		}
		return len(string(utf16.Decode(utf16.Encode([]rune(line))[:at.Character])))
	}
	start, end := cut(marked.Start), cut(marked.End)
	path := strings.TrimPrefix(address.FsPath(), e.dir+"/")
	if _, copied, isCopy := parseCopy(realPath(e.config.CacheDir), path); isCopy {
		path = "copy " + copied
	}
	return fmt.Sprintf("%s: %s", path, strings.TrimSpace(line[:start]+"["+line[start:end]+"]"+line[end:]))
}

// expect checks the locations that a method gives for a cursor, in any order.
func (e *session) expect(method string, params object, want ...string) []protocol.Location {
	e.t.Helper()
	locations := ask[[]protocol.Location](e, "textDocument/"+method, params)
	var got []string
	for _, location := range locations {
		got = append(got, e.describe(location.URI, location.Range))
	}
	e.compare(fmt.Sprint(method, " at ", params["position"]), got, want)
	return locations
}

func (e *session) compare(what string, got, want []string) {
	e.t.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		e.t.Errorf("%s gave\n\t%s\nwant\n\t%s", what, strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

func (e *session) hover(path, marked string) string {
	e.t.Helper()
	return ask[struct{ Contents struct{ Value string } }](e, "textDocument/hover", e.at(path, marked)).Contents.Value
}

// root returns the one item that a hierarchy starts from. The kind is Call or Type.
func (e *session) root(kind, path, marked string) json.RawMessage {
	e.t.Helper()
	items := ask[[]json.RawMessage](e, "textDocument/prepare"+kind+"Hierarchy", e.at(path, marked))
	if len(items) != 1 {
		e.t.Fatalf("%q has the roots %s", marked, items)
	}
	return items[0]
}

// expectCalls checks each caller or callee, given as its name and a site.
func (e *session) expectCalls(direction string, root json.RawMessage, want ...string) {
	e.t.Helper()
	type node struct {
		Name string
		URI  uri.URI
	}
	var subject node
	must(e.t, json.Unmarshal(root, &subject))
	var got []string
	for _, c := range ask[[]struct {
		From, To   node
		FromRanges []protocol.Range
	}](e, "callHierarchy/"+direction+"Calls", object{"item": root}) {
		for _, site := range c.FromRanges {
			if direction == "incoming" {
				got = append(got, c.From.Name+" at "+e.describe(c.From.URI, site))
			} else {
				got = append(got, c.To.Name+" at "+e.describe(subject.URI, site))
			}
		}
	}
	e.compare(direction+" calls of "+subject.Name, got, want)
}

func (e *session) expectTypes(direction string, root json.RawMessage, want ...string) {
	e.t.Helper()
	var got []string
	for _, found := range ask[[]struct {
		URI            uri.URI
		SelectionRange protocol.Range
	}](e, "typeHierarchy/"+direction, object{"item": root}) {
		got = append(got, e.describe(found.URI, found.SelectionRange))
	}
	e.compare(direction, got, want)
}

func (e *session) expectSymbols(query string, want ...string) {
	e.t.Helper()
	var got []string
	for _, s := range ask[[]struct{ Location protocol.Location }](e, "workspace/symbol", object{"query": query}) {
		got = append(got, e.describe(s.Location.URI, s.Location.Range))
	}
	e.compare("the symbols for "+query, got, want)
}
