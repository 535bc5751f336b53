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

// Note qualifies a patch's status for display, such as "adapted".
func (s PatchStatus) Note() string {
	switch {
	case s.Status == Present && !s.Exact:
		return "adapted"
	case s.Status == Missing && s.Applies:
		return "applies cleanly"
	case s.Status == Missing:
		return "does not apply cleanly"
	case s.Unchecked:
		return "nothing was compared"
	}
	return ""
}

// Notes summarises a hunk's status for display, such as "adapted, in clang::driver::Distro".
func (h *HunkStatus) Notes() string {
	notes := []string{h.Reason}
	switch {
	case h.Status == Present && !h.Exact:
		notes = append(notes, "adapted")
	case h.Status == Missing && !h.Exact:
		notes = append(notes, "the code differs")
	}
	if h.In != "" {
		notes = append(notes, "in "+h.In)
	}
	return joinNotes(notes...)
}

// Title names a patch for display. Index is its place in the answer, from 0.
func (p Patch) Title(index int) string {
	switch {
	case p.Name != "" && p.Subject != "":
		return p.Name + ": " + p.Subject
	case p.Name != "" || p.Subject != "":
		return p.Name + p.Subject
	}
	return fmt.Sprint("patch ", index+1)
}

// Verdict says what becomes of the uses: breaks, may break or compiles.
func (c *PortChange) Verdict() string {
	switch {
	case c.Breaks:
		return "breaks"
	case c.Uncertain:
		return "may break"
	}
	return "compiles"
}

// Summary says what happened to a symbol, such as "renamed to llvm::StringRef::starts_with".
func (c *PortChange) Summary() string {
	switch {
	case c.Change == Signature:
		return "signature changed"
	case c.Change == NewPureVirtual:
		return "new pure virtual method"
	case c.After == nil:
	case c.Change == Moved && (c.After.Name == "" || c.After.Name == c.Symbol):
		return "moved to " + c.After.Path
	case c.Change == Moved || c.Change == Renamed:
		return c.Change + " to " + c.After.Name
	}
	return c.Change
}

// Totals counts the files of each status that occurs, such as "3 conflict, 12 clean".
func (r *Rebase) Totals() string {
	var totals []string
	for _, status := range RebaseStatuses() {
		if files := r.FilesThatAre(status); len(files) > 0 {
			totals = append(totals, fmt.Sprint(len(files), " ", status))
		}
	}
	return strings.Join(totals, ", ")
}

// RebaseStatuses returns the values of RebaseFile.Status, those that need work first.
func RebaseStatuses() []string { return []string{Conflict, Gone, Upstream, Clean} }

// FilesThatAre returns the files with one status.
func (r *Rebase) FilesThatAre(status string) []RebaseFile {
	return slices.DeleteFunc(slices.Clone(r.Files), func(file RebaseFile) bool { return file.Status != status })
}

// Notes summarises a file of a rebase for display, such as "added, moved to lib/New.cpp".
func (f *RebaseFile) Notes() string {
	var notes []string
	if f.Change != Modified {
		notes = append(notes, f.Change)
	}
	if f.OntoPath != "" && f.OntoPath != f.Path {
		notes = append(notes, "moved to "+f.OntoPath)
	}
	return joinNotes(append(notes, f.Reason)...)
}

// IsOfTableGen reports whether a comparison is of a TableGen definition, whose text is not all that can differ.
func (c *Comparison) IsOfTableGen() bool {
	return c.Name != "" && len(c.Variants) > 0 && strings.HasSuffix(c.Variants[0].Path, ".td")
}

// NothingComparedNote explains the flag NothingCompared.
const NothingComparedNote = "Nothing was compared: the filter selects no file of either repo."

// NotFoundNote explains a comparison without variants.
const NotFoundNote = "Nothing was compared: no selected repo has it. Check the spelling, and any filter."

// DidYouMean is how every front end but the page words a suggestion.
func DidYouMean(suggestion string) string { return "Did you mean: " + suggestion }
