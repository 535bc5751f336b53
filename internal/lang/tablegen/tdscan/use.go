package tdscan

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/simple"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// A Reader reads a file's stored outline. It is the part of outline.Reader that this package needs.
type Reader interface {
	Candidates(name string) []symbol.Symbol
	Around(line int) []symbol.Symbol
}

// A Use is what one word of a TableGen file may mean, going by its line and the file's outline.
type Use struct {
	// Wants is Class, Multiclass, Field, or Record for any value. It is Other for a word that names nothing.
	Wants symbol.Kind
	Role  symbol.Role
	// Known is set if the file alone resolves it: the word is a definition, an argument or a local variable.
	Known *symbol.Symbol
	// Objects are the words before a field: a and b in a.b.field.
	Objects []string
}

// UseAt reads the word at text[start:end], where text is the whole of a line.
func UseAt(r Reader, line int, text []byte, start, end int) Use {
	word := string(text[start:end])
	if c := lastByte(text[:start]); c == '$' || c == '!' {
		return Use{}
	}
	var use Use
	candidates := r.Candidates(word)
	for i := range candidates {
		if s := &candidates[i]; s.Line == line && s.Column == start+1 && s.Flags&symbol.Hint == 0 {
			use.Wants = s.Kind
			use.Role = s.Role
			use.Known = s
			return use
		}
	}
	// No decision below needs more, and a line may be very long.
	const maxContext = 400
	before := bytes.TrimSpace(text[max(start-maxContext, 0):start])
	after := bytes.TrimSpace(text[end:min(end+maxContext, len(text))])
	use.Wants, use.Role = wantedBy(word, before, after, RecordsAround(r, line))
	switch use.Wants {
	case symbol.Field:
		use.Objects = objectsBefore(before)
	case symbol.Record:
		use.Known = boundAt(candidates, line, start+1)
	default:
	}
	return use
}

// RecordsAround returns the records, classes and multiclasses around a line, innermost first.
func RecordsAround(r Reader, line int) []symbol.Symbol {
	return slices.DeleteFunc(r.Around(line), func(s symbol.Symbol) bool { return s.Kind == symbol.Variable })
}

// BoundAt returns the argument or local variable that a name stands for at the end of a line, or nil.
func BoundAt(r Reader, name string, line int) *symbol.Symbol {
	return boundAt(r.Candidates(name), line, math.MaxInt32)
}

func boundAt(candidates []symbol.Symbol, line, column int) (innermost *symbol.Symbol) {
	position := symbol.Symbol{Line: line, Column: column}
	for i := range candidates {
		if s := &candidates[i]; s.Flags&symbol.Bound != 0 && symbol.ComparePositions(s, &position) < 0 && line <= s.LastLine {
			innermost = s
		}
	}
	return innermost
}

func wantedBy(word string, before, after []byte, owners []symbol.Symbol) (symbol.Kind, symbol.Role) {
	previous := lastByte(before)
	next := firstByte(after)
	switch {
	case previous == '.' && !bytes.HasSuffix(before, []byte("..")), lastWord(before) == "let", next == '=':
		return symbol.Field, symbol.Reference
	case isParent(word, before, next, owners):
		return parentKind(word, before, owners), symbol.Derived
	case next == '<', previous == '<' && takesType(lastWord(before[:len(before)-1])):
		return symbol.Class, symbol.Reference
	case isInWord(next) && previous != '(':
		// A type, unless a keyword follows.
		if following := string(after[:endOfWord(after, 0)]); following != "in" && following != "then" {
			return symbol.Class, symbol.Reference
		}
	}
	return symbol.Record, symbol.Reference
}

// takesType reports whether a word is followed by a type in angle brackets.
func takesType(word string) bool {
	return word == "list" || word == "cast" || word == "isa" || word == "exists"
}

func isParent(word string, before []byte, next byte, owners []symbol.Symbol) bool {
	previous := lastByte(before)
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

// parentKind can be wrong for a defm's later parents, which may be classes or multiclasses.
func parentKind(word string, before []byte, owners []symbol.Symbol) symbol.Kind {
	if len(owners) > 0 && slices.Contains(owners[0].Bases, word) {
		if owners[0].Kind == symbol.Multiclass || owners[0].Type == symbol.DefmType {
			return symbol.Multiclass
		}
	} else if bytes.Contains(before, []byte("defm")) {
		return symbol.Multiclass
	}
	return symbol.Class
}

func lastWord(text []byte) string {
	start := len(text)
	for start > 0 && isInWord(text[start-1]) {
		start--
	}
	return string(text[start:])
}

// objectsBefore returns a single empty word if the field follows anything but a chain of names.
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

// InCodeBlock reports whether an offset into a chunk is between [{ and }], where the text is C++.
func InCodeBlock(state symbol.State, chunk []byte, offset int) bool {
	return simple.LexerFor(symbol.TableGen).InEmbeddedCode(state, chunk[:offset])
}
