package api

import (
	"fmt"
	"slices"
	"strings"
)

// Notes summarises a line for display, such as "enumerator, in llvm::MVT". A reference has its use, not its role.
func (l *Line) Notes(withEnclosing bool) string {
	notes := []string{l.Kind}
	if l.Role != "reference" {
		notes[0] = strings.TrimSpace(l.Kind + " " + l.Role)
	}
	notes = append(notes, l.Use, l.Guess())
	if withEnclosing && l.In != "" {
		notes = append(notes, "in "+l.In)
	}
	return joinNotes(notes...)
}

func joinNotes(notes ...string) string {
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), ", ")
}

// Guess says that a line is a guess, and why. It is empty if the line is not one.
func (l *Line) Guess() string { return guess(l.Confidence, l.Reason) }

// Guess says that a symbol is a guess, and why. It is empty if the symbol is not one.
func (s *Symbol) Guess() string { return guess(s.Confidence, s.Reason) }

func guess(confidence, reason string) string {
	switch {
	case confidence != ByName:
		return ""
	case reason == "":
		return "guess"
	}
	return "guess: " + reason
}

// WholeText returns the line of a symbol's name, or its signature if that line holds only a part of it.
func (s *Symbol) WholeText() string {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	if strings.Contains(squeeze(s.Text), squeeze(s.Signature)) {
		return s.Text
	}
	return s.Signature
}

// Notes summarises a call for display, such as "via Shape::area".
func (c *Call) Notes() string {
	if c.Via == "" {
		return c.Guess()
	}
	return joinNotes("via "+c.Via, c.Guess())
}

// Percent formats the unresolved share, such as "1.5%". A repo without C or C++ has none.
func (r *RepoResolution) Percent() string {
	if r.Names == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*r.UnresolvedShare)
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
