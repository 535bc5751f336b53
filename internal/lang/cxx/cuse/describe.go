package cuse

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ctoken"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/outline"
)

const (
	// longestBody is how far into a function all its locals are known. Only generated functions are longer,
	// and of those the first headLines are read, and the linesBefore a use.
	longestBody = 3000
	headLines   = 30
	// longestData is the same bound for what is not a function, and has few locals.
	longestData = 60
	linesBefore = 6
	// linesAfter are read to count a call's arguments.
	linesAfter = 8
)

// A Text returns a file's lines up to last, from the start of the chunk that holds first.
// It also returns the number of that chunk's first line, and the lexer's state there.
type Text func(first, last int) (text []byte, line int, state symbol.State, err error)

// A Describer keeps its buffers from one file to the next. It is not safe for concurrent use.
type Describer struct{ unit unit }

// Describe returns the uses of some names, or of all if there are none, on some ascending lines, in order.
// It leaves out the uses in an arm of an #if that the lexer skips.
func (d *Describer) Describe(outline *outline.Reader, text Text, names []string, lines []int) ([]Use, error) {
	var uses []Use
	for len(lines) > 0 {
		first, reach, head := extent(outline, lines[0])
		count := 1
		for count < len(lines) && lines[count] <= max(reach, lines[count-1]+1) && lines[count] <= first+longestBody {
			count++
		}
		last := lines[count-1] + linesAfter
		u := &d.unit
		u.reset(names, lines[:count], outline.Between(first, last), scopeAt(outline, first))
		if head != nil {
			u.symbols = slices.Insert(u.symbols, 0, *head)
			if err := u.read(text, head.FirstLine, head.Line+headLines); err != nil {
				return nil, err
			}
		}
		if err := u.read(text, first, last); err != nil {
			return nil, err
		}
		uses = u.describe(uses)
		lines = lines[count:]
	}
	slices.SortStableFunc(uses, func(a, b Use) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return uses, nil
}

// extent says where to start reading for a line, and up to which line the same reading serves.
// If that is in the middle of a function, it returns the function too.
func extent(outline *outline.Reader, line int) (first, reach int, head *symbol.Symbol) {
	around := outline.Around(line)
	for i := len(around) - 1; i >= 0; i-- {
		switch s := &around[i]; s.Kind {
		case symbol.Namespace, symbol.Class, symbol.Enum:
		case symbol.Function, symbol.Method, symbol.Macro:
			if line-s.FirstLine > longestBody && s.Line+headLines < line-linesBefore {
				return line - linesBefore, line + linesAfter, s
			}
			return s.FirstLine, s.LastLine, nil
		default:
			if line-s.FirstLine > longestData {
				return line - linesBefore, line + linesAfter, nil
			}
			return s.FirstLine, min(s.LastLine, line+longestData), nil
		}
	}
	return max(outline.StatementStart(line), line-longestData), line, nil
}

// scopeAt returns the scope at the start of a line.
func scopeAt(outline *outline.Reader, line int) Scope {
	for _, s := range outline.Around(line) {
		if s.Line < line && s.Kind != symbol.Macro {
			return scopeIn(&s)
		}
	}
	return Scope{}
}

// scopeIn returns the scope of what follows a symbol's name.
func scopeIn(s *symbol.Symbol) Scope {
	scope := Scope{Name: s.Scope, Namespace: s.Namespace, Qualifier: s.Qualifier}
	switch {
	case s.Kind == symbol.Namespace:
		scope.Name = s.QualifiedName()
		scope.Namespace = scope.Name
	case s.Kind == symbol.Class || s.Kind == symbol.Enum && s.Flags&symbol.Scoped != 0:
		scope.Name = s.QualifiedName()
		if s.Qualifier != "" {
			scope.Qualifier = symbol.Join(s.Qualifier, s.Name)
		}
	case s.Flags&symbol.Unnamed != 0 && s.Scope == s.Namespace:
		scope.Name = symbol.Join(s.Scope, s.Type)
		scope.Qualifier = s.Type
	}
	return scope
}

// read adds the tokens of some lines to the unit.
func (u *unit) read(lines Text, first, last int) error {
	first = max(first, 1)
	text, line, stored, err := lines(first, last)
	if err != nil {
		return err
	}
	start := 0
	for ; line < first && start < len(text); line++ {
		length := bytes.IndexByte(text[start:], '\n') + 1
		if length == 0 {
			return nil
		}
		start += length
	}
	state := ctoken.Regions(ctoken.State(stored), text[:start], func(int, int, bool) {})

	offset := len(u.Source)
	u.Source = append(u.Source, text[start:]...)
	source := u.Source[offset:]
	lexer := ctoken.NewLexer(source, first, state)
	lexer.OnDirective = func(directive ctoken.Directive) { u.describeDirective(&directive, source) }
	var token ctoken.Token
	for lexer.Next(&token); token.Kind != ctoken.End; lexer.Next(&token) {
		token.Start, token.End = token.Start+int32(offset), token.End+int32(offset)
		u.List = append(u.List, token)
	}
	return nil
}
