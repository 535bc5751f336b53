package symbol

import (
	"bytes"
	"math"
	"slices"
	"strings"
)

// A RecordUse is what one word of a TableGen file may mean, going by its line and the file's outline.
type RecordUse struct {
	// Wants is Class, Multiclass, Field, or Record for any value. It is Other for a word that names nothing.
	Wants Kind
	Role  Role
	// Known is set if the file settles the matter: the word is a definition, an argument or a local variable.
	Known *Symbol
	// Objects are the words before a field: a and b in a.b.field.
	Objects []string
}

// RecordUseAt reads the word at text[start:end], where text is the whole of a line.
func (r *Reader) RecordUseAt(line int, text []byte, start, end int) RecordUse {
	word := string(text[start:end])
	if c := byteBefore(text, start); c == '$' || c == '!' {
		return RecordUse{}
	}
	var use RecordUse
	candidates := r.Candidates(word)
	for i := range candidates {
		if s := &candidates[i]; s.Line == line && s.Column == start+1 && s.Flags&Hint == 0 {
			use.Wants = s.Kind
			use.Role = s.Role
			use.Known = s
			return use
		}
	}
	// No decision below needs more, and a line may be very long.
	const reach = 400
	before := bytes.TrimSpace(text[max(start-reach, 0):start])
	after := bytes.TrimSpace(text[end:min(end+reach, len(text))])
	use.Wants, use.Role = wantedBy(word, before, after, r.RecordsAround(line))
	switch use.Wants {
	case Field:
		use.Objects = objectsBefore(before)
	case Record:
		use.Known = boundAt(candidates, line, start+1)
	default:
	}
	return use
}

// RecordsAround returns the records, classes and multiclasses around a line, innermost first.
func (r *Reader) RecordsAround(line int) []Symbol {
	return slices.DeleteFunc(r.Around(line), func(s Symbol) bool { return s.Kind == Variable })
}

// ByParent groups the symbols of a TableGen file by each of their bases. It is Deriving for all names at once.
func (r *Reader) ByParent() map[string][]Symbol {
	children := map[string][]Symbol{}
	for i := range r.hashes {
		if len(r.record(i).bases.of(r.records)) == 0 {
			continue
		}
		s := r.symbol(i)
		for _, base := range s.Bases {
			children[base] = append(children[base], s)
		}
	}
	return children
}

// BoundAt returns the argument or local variable that a name stands for at the end of a line, or nil.
func (r *Reader) BoundAt(name string, line int) *Symbol {
	return boundAt(r.Candidates(name), line, math.MaxInt32)
}

func boundAt(candidates []Symbol, line, column int) (innermost *Symbol) {
	place := Symbol{Line: line, Column: column}
	for i := range candidates {
		if s := &candidates[i]; s.Flags&Bound != 0 && comparePlaces(s, &place) < 0 && line <= s.LastLine {
			innermost = s
		}
	}
	return innermost
}

func wantedBy(word string, before, after []byte, owners []Symbol) (Kind, Role) {
	previous := byteBefore(before, len(before))
	next := byteAfter(after, -1)
	switch {
	case previous == '.' && !bytes.HasSuffix(before, []byte("..")), lastWord(before) == "let", next == '=':
		return Field, Reference
	case isParent(word, before, next, owners):
		return parentKind(word, before, owners), Derived
	case next == '<', previous == '<' && slices.Contains([]string{"list", "cast", "isa", "exists"}, lastWord(before[:len(before)-1])):
		return Class, Reference
	case isInWord(next) && previous != '(':
		// A type, unless a keyword follows.
		if following := string(after[:endOfWord(after, 0)]); following != "in" && following != "then" {
			return Class, Reference
		}
	}
	return Record, Reference
}

func isParent(word string, before []byte, next byte, owners []Symbol) bool {
	previous := byteBefore(before, len(before))
	if strings.IndexByte(":,\n", previous) < 0 || strings.IndexByte("<,;{/\n", next) < 0 || openBrackets(before) > 0 {
		return false
	}
	if len(owners) > 0 && slices.Contains(owners[0].Bases, word) {
		return true
	}
	// An anonymous record is not in the outline.
	return previous == ':' || previous == ',' && next == ';' || bytes.HasPrefix(before, []byte("def"))
}

// openBrackets counts those that the start of a line leaves open.
func openBrackets(before []byte) (open int) {
	for _, c := range before {
		switch c {
		case '<', '(', '[':
			open++
		case '>', ')', ']':
			open = max(open-1, 0)
		}
	}
	return open
}

// parentKind is right but for a defm's later parents, which may be of either kind.
func parentKind(word string, before []byte, owners []Symbol) Kind {
	if len(owners) > 0 && slices.Contains(owners[0].Bases, word) {
		if owners[0].Kind == Multiclass || owners[0].Type == DefmType {
			return Multiclass
		}
	} else if bytes.Contains(before, []byte("defm")) {
		return Multiclass
	}
	return Class
}

func lastWord(text []byte) string {
	start := len(text)
	for start > 0 && isInWord(text[start-1]) {
		start--
	}
	return string(text[start:])
}

// objectsBefore gives a single empty word if the field is of something more than a chain of names.
func objectsBefore(before []byte) (objects []string) {
	for {
		rest, isMember := bytes.CutSuffix(before, []byte("."))
		if !isMember {
			return objects
		}
		object := lastWord(rest)
		if object == "" {
			return []string{""}
		}
		objects = slices.Insert(objects, 0, object)
		before = rest[:len(rest)-len(object)]
	}
}

// InCodeBlock reports whether an offset into a chunk of TableGen is between [{ and }], where the text is C++.
func InCodeBlock(state State, chunk []byte, offset int) bool {
	d := delimitersOf(TableGen)
	_, state = d.regions(nil, state, chunk[:offset])
	return state != 0 && d.forms[state&0xff-1].inside != nil
}
