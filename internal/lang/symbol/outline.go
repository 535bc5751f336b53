package symbol

import (
	"cmp"
	"iter"
	"slices"
)

// An Outline is what a scanner found in one file.
type Outline struct {
	// Symbols are ordered by the positions of their names.
	Symbols []Symbol
	// States holds the lexer's state at the start of each chunk.
	States []State
	// Includes are the paths of included files, as written.
	Includes []string
	Usings   []Using
}

// Sort puts the symbols in order. Whoever adds symbols to an outline calls it before it is stored.
func (o *Outline) Sort() {
	for i := 1; i < len(o.Symbols); i++ {
		if ComparePositions(&o.Symbols[i-1], &o.Symbols[i]) > 0 {
			slices.SortStableFunc(o.Symbols, func(a, b Symbol) int { return ComparePositions(&a, &b) })
			return
		}
	}
}

// ComparePositions orders symbols by line and column.
func ComparePositions(a, b *Symbol) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) }

// Postings yields the unqualified names that the file can be found by, some of them more than once.
func (o *Outline) Postings() iter.Seq[Posting] {
	return func(yield func(Posting) bool) {
		for i := range o.Symbols {
			s := &o.Symbols[i]
			if s.Flags&Unnamed != 0 {
				continue
			}
			if !yield(Posting{Name: s.Name, Kind: s.Kind, Role: s.Role}) {
				return
			}
			if s.Flags&Hint != 0 {
				continue
			}
			if name := s.AliasedClass(); name != "" && !yield(Posting{Name: name, Kind: s.Kind, Role: Derived}) {
				return
			}
			for _, base := range s.Bases {
				if name := BaseName(base); name != "" && !yield(Posting{Name: name, Kind: s.Kind, Role: Derived}) {
					return
				}
			}
		}
	}
}
