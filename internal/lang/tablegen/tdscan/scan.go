// Package tdscan outlines a TableGen file, and tells from the outline what a word in the file may refer to.
package tdscan

import (
	"strings"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lang/tablegen"
	"github.com/tine-search/tine/internal/lang/tablegen/eval"
	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
)

// Scan returns the symbols that a file names literally, and a hint for each name that it pastes together.
//
// A hint's Name is the key of the name's pattern, and its Type is the pattern if that has holes.
// Its position is that of the outermost def or defm.
func Scan(text []byte) *symbol.Outline {
	file := syntax.Parse(text)
	outline := &symbol.Outline{}
	for _, include := range file.Includes {
		outline.Includes = append(outline.Includes, file.IncludedPath(include))
	}
	syntax.Walk(file.Statements, func(s *syntax.Statement) {
		if found, ok := SymbolOf(file, s); ok {
			outline.Symbols = append(outline.Symbols, found)
		}
	})
	type hint struct {
		outer   *syntax.Statement
		pattern string
	}
	seen := map[hint]bool{}
	// LLVM's densest files paste one name for every six bytes, and its large ones one for every forty.
	maxHints := 50_000 + len(text)/16
	eval.Expand(file, func(origin eval.Origin) bool {
		_, _, plain := file.NameOf(origin.Outer)
		isWrittenOut := plain && origin.Inner == origin.Outer && origin.Outer.Within(syntax.Foreach) == nil
		key := tablegen.KeyOf(origin.Pattern)
		if !isWrittenOut && key != "" && !seen[hint{origin.Outer, origin.Pattern}] {
			seen[hint{origin.Outer, origin.Pattern}] = true
			found := symbol.Symbol{Name: key, Kind: symbol.Record, Role: symbol.Declaration, Flags: symbol.Hint}
			if key != origin.Pattern {
				found.Type = origin.Pattern
			}
			found.Line, found.Column = file.Position(origin.Outer.Name.Start)
			outline.Symbols = append(outline.Symbols, found)
		}
		return len(seen) < maxHints
	})
	return outline
}

// maxNameLen truncates the few names that are long expressions, since every symbol inside repeats them.
const maxNameLen = 200

// SymbolOf returns the symbol that a TableGen statement defines, if any. A pasted name is given as it is written.
func SymbolOf(file *syntax.File, s *syntax.Statement) (symbol.Symbol, bool) {
	if s.Name.IsEmpty() || s.Kind == syntax.Assignment {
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
		if outer.Kind <= syntax.Defm {
			scope, _ := shortName(file, outer)
			found.Scope = symbol.Join(scope, found.Scope)
		}
	}
	switch s.Kind {
	case syntax.Class:
		found.Kind = symbol.Class
		if s.IsForward {
			found.Flags = symbol.Empty
			if file.Global(syntax.Classes, name) != s {
				found.Role = symbol.Declaration
			}
		}
	case syntax.Multiclass:
		found.Kind = symbol.Multiclass
	case syntax.Def:
		found.Kind = symbol.Record
	case syntax.Defm:
		found.Kind = symbol.Record
		found.Type = symbol.DefmType
	case syntax.Deftype:
		found.Kind = symbol.Typedef
	case syntax.Field:
		// A field spans one line, so that the lines of its value count as being in the class.
		found.Kind = symbol.Field
		found.LastLine = found.Line
	case syntax.Defset:
		found.Kind = symbol.Variable
	default:
		found.Kind = symbol.Variable
		if s.Kind != syntax.Defvar || !s.IsGlobal() {
			found.Flags = symbol.Local | symbol.Bound
			if s.Kind != syntax.Foreach {
				found.LastLine, _ = file.Position(s.Outer.Whole.End - 1)
			} else if isShortWord(file, s.Value) {
				found.Type = symbol.ElementOf + file.Source(s.Value)
			}
		}
	}
	return found, true
}

func isShortWord(file *syntax.File, span syntax.Span) bool {
	return span.End-span.Start < maxNameLen && endOfWord(file.Text, span.Start) == span.End
}

func shortName(file *syntax.File, s *syntax.Statement) (name string, offset int) {
	if s.Name.End-s.Name.Start > maxNameLen {
		cut := *s
		cut.Name.End = s.Name.Start + maxNameLen
		s = &cut
	}
	name, offset, _ = file.NameOf(s)
	return name, offset
}
