// Package tdscan outlines a TableGen file, and tells from the outline what a word in the file may refer to.
package tdscan

import (
	"strings"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lang/tablegen"
)

// Scan returns the symbols that a file names literally, and a hint for each name that it pastes together.
//
// A hint's Name is the key of the name's pattern, and its Type is the pattern if that has holes.
// Its position is that of the outermost def or defm.
func Scan(text []byte) *symbol.Outline {
	file := tablegen.Parse(text)
	outline := &symbol.Outline{Includes: file.Includes}
	tablegen.Walk(file.Statements, func(s *tablegen.Statement) {
		if found, ok := SymbolOf(file, s); ok {
			outline.Symbols = append(outline.Symbols, found)
		}
	})
	type hint struct {
		outer   *tablegen.Statement
		pattern string
	}
	seen := map[hint]bool{}
	// LLVM's densest files paste one name for every six bytes, and its large ones one for every forty.
	maxHints := 50_000 + len(text)/16
	file.Expand(func(origin tablegen.Origin) {
		if origin.Inner == origin.Outer {
			if _, _, plain := file.NameOf(origin.Outer); plain && origin.Outer.Within(tablegen.Foreach) == nil {
				return
			}
		}
		key := tablegen.KeyOf(origin.Pattern)
		if key == "" || seen[hint{origin.Outer, origin.Pattern}] || len(seen) == maxHints {
			return
		}
		seen[hint{origin.Outer, origin.Pattern}] = true
		found := symbol.Symbol{Name: key, Kind: symbol.Record, Role: symbol.Declaration, Flags: symbol.Hint}
		if key != origin.Pattern {
			found.Type = origin.Pattern
		}
		found.Line, found.Column = file.Position(origin.Outer.Name.Start)
		outline.Symbols = append(outline.Symbols, found)
	})
	return outline
}

// maxNameLen truncates the few names that are long expressions, since every symbol inside repeats them.
const maxNameLen = 200

// SymbolOf returns the symbol that a TableGen statement defines, if any. A pasted name is given as it is written.
func SymbolOf(file *tablegen.File, s *tablegen.Statement) (symbol.Symbol, bool) {
	if s.Name.IsEmpty() || s.Kind == tablegen.Assignment {
		return symbol.Symbol{}, false
	}
	name, offset := shortName(file, s)
	found := symbol.Symbol{Name: name, Role: symbol.Definition}
	found.Type = strings.Join(strings.Fields(file.Source(s.Type)), "")
	found.Line, found.Column = file.Position(offset)
	found.FirstLine, _ = file.Position(s.Whole.Start)
	found.LastLine, _ = file.Position(s.Whole.End - 1)
	for _, parent := range s.Parents {
		found.Bases = append(found.Bases, file.Source(parent.Name))
	}
	for outer := s.Outer; outer != nil; outer = outer.Outer {
		if outer.Kind <= tablegen.Defm {
			scope, _ := shortName(file, outer)
			found.Scope = symbol.Join(scope, found.Scope)
		}
	}
	switch s.Kind {
	case tablegen.Class:
		found.Kind = symbol.Class
		if s.IsForward {
			found.Flags = symbol.Empty
			if file.Global(tablegen.Classes, name) != s {
				found.Role = symbol.Declaration
			}
		}
	case tablegen.Multiclass:
		found.Kind = symbol.Multiclass
	case tablegen.Def:
		found.Kind = symbol.Record
	case tablegen.Defm:
		found.Kind = symbol.Record
		found.Type = symbol.DefmType
	case tablegen.Deftype:
		found.Kind = symbol.Typedef
	case tablegen.Field:
		// A field spans one line, so that the lines of its value count as being in the class.
		found.Kind = symbol.Field
		found.LastLine = found.Line
	case tablegen.Defset:
		found.Kind = symbol.Variable
	default:
		found.Kind = symbol.Variable
		if s.Kind != tablegen.Defvar || !s.IsGlobal() {
			found.Flags = symbol.Local | symbol.Bound
			if s.Kind != tablegen.Foreach {
				found.LastLine, _ = file.Position(s.Outer.Whole.End - 1)
			} else if isShortWord(file, s.Value) {
				found.Type = symbol.ElementOf + file.Source(s.Value)
			}
		}
	}
	return found, true
}

func isShortWord(file *tablegen.File, span tablegen.Span) bool {
	return span.End-span.Start < maxNameLen && endOfWord(file.Text, span.Start) == span.End
}

func shortName(file *tablegen.File, s *tablegen.Statement) (name string, offset int) {
	if s.Name.End-s.Name.Start > maxNameLen {
		cut := *s
		cut.Name.End = s.Name.Start + maxNameLen
		s = &cut
	}
	name, offset, _ = file.NameOf(s)
	return name, offset
}
