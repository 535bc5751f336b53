package api

import (
	"slices"
	"strings"
)

// Notes says in a few words what is known of a line, such as "enumerator, in llvm::MVT". A plain reference has no word.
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

// Relations returns the lists of relatives, those above the subject first.
func (h *Hierarchy) Relations() []Relation {
	return []Relation{{"bases", h.Bases}, {"overrides", h.Overrides}, {"derived", h.Derived}, {"overridden_by", h.OverriddenBy}}
}
