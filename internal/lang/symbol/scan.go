package symbol

import (
	"cmp"
	"iter"
	"slices"
)

// A scanner is what this package knows of one syntax. Either function may be nil.
type scanner struct {
	// outline finds the symbols of a whole file, in any order. It leaves States alone.
	outline func(text []byte) *Outline
	// regions appends the comments and strings of some whole lines, and returns the state after them.
	regions func(dst []Region, state State, chunk []byte) ([]Region, State)
	// isStateless says that nothing spans lines, which spares Scan a pass.
	isStateless bool
}

// scannerOf is the one place where a syntax gets its scanner.
func scannerOf(syntax Syntax) (s scanner) {
	if d := delimitersOf(syntax); d != nil {
		s.regions = d.regions
	}
	switch syntax {
	case CFamily:
		s.outline = scanC
		s.regions = regionsOfC
	case TableGen:
		s.outline = outlineTableGen
	case LLVMIR:
		s.outline = outlineLLVMIR
		s.isStateless = true
	case MLIR:
		s.outline = outlineMLIR
		s.isStateless = true
	case CMake:
		s.outline = outlineCMake
	case Python:
		s.outline = outlinePython
	default:
	}
	return s
}

// An Outline is what a scanner found in one file.
type Outline struct {
	// Symbols are in the order of their names' places.
	Symbols []Symbol
	// States holds the lexer's state at the start of each chunk.
	States []State
	// Includes are the paths of included files, as written.
	Includes []string
	Usings   []Using
}

// Scan outlines a file. chunkStarts are the byte offsets of some line starts, the first of them 0.
func Scan(syntax Syntax, text []byte, chunkStarts []int) *Outline {
	s := scannerOf(syntax)
	outline := &Outline{}
	if s.outline != nil {
		outline = s.outline(text)
		outline.Sort()
	}
	outline.States = make([]State, len(chunkStarts))
	if s.regions != nil && !s.isStateless {
		var regions []Region
		for i := 1; i < len(chunkStarts); i++ {
			regions, outline.States[i] = s.regions(regions[:0], outline.States[i-1], text[chunkStarts[i-1]:chunkStarts[i]])
		}
	}
	return outline
}

// Regions appends the comments and strings of one chunk, given the state at its start.
func Regions(dst []Region, syntax Syntax, state State, chunk []byte) []Region {
	if regions := scannerOf(syntax).regions; regions != nil {
		dst, _ = regions(dst, state, chunk)
	}
	return dst
}

// Sort puts the symbols in order. Whoever adds symbols to an outline calls it before Append.
func (o *Outline) Sort() {
	for i := 1; i < len(o.Symbols); i++ {
		if comparePlaces(&o.Symbols[i-1], &o.Symbols[i]) > 0 {
			slices.SortStableFunc(o.Symbols, func(a, b Symbol) int { return comparePlaces(&a, &b) })
			return
		}
	}
}

func comparePlaces(a, b *Symbol) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) }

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
			if name := s.aliased(); name != "" && !yield(Posting{Name: name, Kind: s.Kind, Role: Derived}) {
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
