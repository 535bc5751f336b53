package api

import (
	"slices"
	"strings"
)

// Notes summarises a line for display, such as "enumerator, in llvm::MVT". The role "reference" is left out.
func (l *Line) Notes(withEnclosing bool) string {
	notes := []string{l.Kind}
	if l.Role != "reference" {
		notes[0] = strings.TrimSpace(l.Kind + " " + l.Role)
	}
	if l.Confidence == ByName {
		notes = append(notes, "by name")
	}
	if withEnclosing && l.In != "" {
		notes = append(notes, "in "+l.In)
	}
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), ", ")
}

// A Relation is one of a hierarchy's lists, by its name in JSON.
type Relation struct {
	Name    string
	Symbols []Symbol
}

// Relations returns the lists of a hierarchy, those above the subject first.
func (h *Hierarchy) Relations() []Relation {
	return []Relation{
		{"bases", h.Bases},
		{"overrides", h.Overrides},
		{"derived", h.Derived},
		{"overridden_by", h.OverriddenBy},
	}
}
