package cxxtest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/symbol"
)

var markPattern = regexp.MustCompile(`/\*([=>])([^*]*)\*/`)

var reasons = map[sema.Confidence]string{
	sema.NotDeclared: "NotDeclared", sema.UnknownType: "UnknownType", sema.Dependent: "Dependent",
	sema.UnknownBase: "UnknownBase", sema.AmbiguousCall: "AmbiguousCall", sema.AmbiguousHeader: "AmbiguousHeader",
	sema.AmbiguousSpecialization: "AmbiguousSpecialization", sema.Configuration: "Configuration",
	sema.DisabledCode: "DisabledCode", sema.MacroBody: "MacroBody", sema.NotParsed: "NotParsed",
	sema.TooComplex: "TooComplex",
}

var roles = map[symbol.Role]string{
	symbol.Reference: "reference", symbol.Definition: "definition", symbol.Declaration: "declaration",
	symbol.Derived: "derived",
}

// A mark is what is expected of one use.
type mark struct {
	source *sema.Source
	offset int32
	// words start with the targets.
	words []string
}

type markSet struct {
	labels map[string]token.Pos
	uses   []mark
}

func readMarks(sources []*sema.Source) (*markSet, error) {
	marks := &markSet{labels: map[string]token.Pos{}}
	for _, source := range sources {
		// Several marks may stand before one name, so they are read from the last.
		var start, name int
		for _, at := range slices.Backward(markPattern.FindAllStringSubmatchIndex(source.Text, -1)) {
			if at[1] != start {
				name = at[1]
			}
			start = at[0]
			words := strings.Fields(source.Text[at[4]:at[5]])
			switch {
			case len(words) == 0:
				return nil, errors.New("a mark is empty")
			case source.Text[at[2]] == '>':
				marks.uses = append(marks.uses, mark{source: source, offset: int32(name), words: words})
			case marks.labels[words[0]].File != nil:
				return nil, fmt.Errorf("two declarations have the label %s", words[0])
			default:
				marks.labels[words[0]] = token.Pos{File: source.File.File, Offset: int32(name)}
			}
		}
	}
	if len(marks.uses) == 0 {
		return nil, errors.New("no use is marked")
	}
	slices.Reverse(marks.uses)
	return marks, nil
}

func (s *markSet) offsetsIn(source *sema.Source) (offsets []int32) {
	for _, m := range s.uses {
		if m.source == source {
			offsets = append(offsets, m.offset)
		}
	}
	return slices.Compact(offsets)
}

// compare returns how the first use at a mark differs from it, or nothing.
func (s *markSet) compare(m mark, uses []sema.Use) string {
	line, column := m.source.Position(m.offset)
	place := fmt.Sprintf("%s:%d:%d", m.source.Path, line, column)
	at := slices.IndexFunc(uses, func(use sema.Use) bool { return use.Offset == m.offset })
	if at < 0 {
		return place + ": no answer"
	}
	use := &uses[at]
	facts := s.facts(use)
	isRight := s.hasTargets(use, m.words[0]) &&
		(use.Confidence == sema.Resolved || slices.Contains(m.words, reasons[use.Confidence])) &&
		!slices.ContainsFunc(m.words[1:], func(word string) bool { return !slices.Contains(facts, word) })
	if isRight {
		return ""
	}
	var found []string
	for _, e := range use.Entities {
		line, _ := e.Sites[0].File.Position(e.Sites[0].Offset)
		found = append(found, fmt.Sprintf("%s%s at line %d", e.Name, e.Parameters(), line))
	}
	return fmt.Sprintf("%s: %s is %q %v, want %v", place, use.Name, found, facts, m.words)
}

// facts returns the words of a mark that are true of a use.
func (s *markSet) facts(use *sema.Use) []string {
	facts := []string{use.Access.String(), roles[use.Role]}
	if use.Confidence != sema.Resolved {
		facts = append(facts, reasons[use.Confidence])
	}
	for label := range s.labels {
		isLabeled := func(e *sema.Entity) bool { return s.is(e, label) }
		if use.Constructor != nil && isLabeled(use.Constructor) {
			facts = append(facts, "constructs="+label)
		}
		if len(use.Entities) > 0 && slices.ContainsFunc(use.Entities[0].Overridden, isLabeled) {
			facts = append(facts, "overrides="+label)
		}
	}
	return facts
}

func (s *markSet) hasTargets(use *sema.Use, targets string) bool {
	switch targets {
	case "any":
		return true
	case "none":
		return len(use.Entities) == 0
	}
	return slices.EqualFunc(use.Entities, strings.Split(targets, ","), s.is)
}

func (s *markSet) is(e *sema.Entity, target string) bool {
	pos, isLabel := s.labels[target]
	if !isLabel {
		return e.Name == target
	}
	return slices.ContainsFunc(e.Sites, func(site sema.Site) bool { return site.Pos == pos })
}
