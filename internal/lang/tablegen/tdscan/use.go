package tdscan

import (
	"bytes"
	"cmp"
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
	State(chunk int) symbol.State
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

// A UseReader reads the words of one file. It decodes the symbols of a name once, however often the name occurs.
type UseReader struct {
	outline Reader
	names   map[string]*namedSymbols

	// The lexer has state at an offset of the chunk that InCodeBlock was last asked about.
	chunk, offset int
	state         symbol.State
}

// namedSymbols are those of one name, in order, without hints.
type namedSymbols struct{ all, bound []symbol.Symbol }

// NewUseReader returns a reader for the file that has an outline.
func NewUseReader(outline Reader) *UseReader {
	return &UseReader{outline: outline, names: map[string]*namedSymbols{}, chunk: -1}
}

func (r *UseReader) named(name string) *namedSymbols {
	named := r.names[name]
	if named == nil {
		isHint := func(s symbol.Symbol) bool { return s.Flags&symbol.Hint != 0 }
		named = &namedSymbols{all: slices.DeleteFunc(r.outline.Candidates(name), isHint)}
		for _, s := range named.all {
			if s.Flags&symbol.Bound != 0 {
				named.bound = append(named.bound, s)
			}
		}
		r.names[name] = named
	}
	return named
}

// search returns the index of the first of some symbols that is not before a place, and whether it is at the place.
func search(symbols []symbol.Symbol, line, column int) (int, bool) {
	return slices.BinarySearchFunc(symbols, &symbol.Symbol{Line: line, Column: column},
		func(s symbol.Symbol, place *symbol.Symbol) int {
			return cmp.Or(s.Line-place.Line, s.Column-place.Column)
		})
}

// UseAt reads the word at text[start:end], where text is the whole of a line.
func (r *UseReader) UseAt(line int, text []byte, start, end int) Use {
	word := string(text[start:end])
	if c := lastByte(text[:start]); c == '$' || c == '!' {
		return Use{}
	}
	named := r.named(word)
	if i, found := search(named.all, line, start+1); found {
		s := &named.all[i]
		return Use{Wants: s.Kind, Role: s.Role, Known: s}
	}
	var use Use
	// No decision below needs more, and a line may be very long.
	const maxContext = 400
	before := bytes.TrimSpace(text[max(start-maxContext, 0):start])
	after := bytes.TrimSpace(text[end:min(end+maxContext, len(text))])
	use.Wants, use.Role = wantedBy(word, before, after, RecordsAround(r.outline, line))
	switch use.Wants {
	case symbol.Field:
		use.Objects = objectsBefore(before)
	case symbol.Record:
		use.Known = boundAt(named.bound, line, start+1)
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

func boundAt(candidates []symbol.Symbol, line, column int) *symbol.Symbol {
	end, _ := search(candidates, line, column)
	for i := end - 1; i >= 0; i-- {
		if s := &candidates[i]; s.Flags&symbol.Bound != 0 && line <= s.LastLine {
			return s
		}
	}
	return nil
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

// InCodeBlock reports whether a word is between [{ and }], where the text is C++. The word is outside comments and
// strings, at an offset of a text that starts with the chunk of some number. The lexer goes on from the last word.
func (r *UseReader) InCodeBlock(chunk int, text []byte, offset int) bool {
	if chunk != r.chunk || offset < r.offset {
		r.chunk = chunk
		r.offset = 0
		r.state = r.outline.State(chunk)
	}
	lexer := simple.LexerFor(symbol.TableGen)
	_, r.state = lexer.Regions(nil, r.state, text[r.offset:offset])
	r.offset = offset
	return lexer.InEmbeddedCode(r.state, nil)
}
