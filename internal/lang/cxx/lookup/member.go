package lookup

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// maxBaseDepth bounds a chain of bases. A lookup that passes it is open.
const maxBaseDepth = 256

// Member looks a name up in a class, and then in its bases.
func (t *Table) Member(class *types.Class, name string, filter Filter) Result {
	t.members[name] = true
	search := memberSearch{Table: t, name: name, filter: filter}
	return search.in(class, 0)
}

type memberSearch struct {
	*Table
	name   string
	filter Filter
	// barren are the classes that have been searched in vain, so that a lattice of bases is searched once.
	barren []*types.Class
	// derived are those whose bases are being searched. In code that does not compile, one may be its own base.
	derived []*types.Class
	// detours counts the bases that were searched after a virtual function had been found.
	detours int
}

func (s *memberSearch) in(class *types.Class, depth int) (result Result) {
	definition := s.semantics.Define(class)
	if depth > maxBaseDepth || len(s.barren) > maxBaseDepth {
		s.semantics.GiveUp()
		return Result{IsOpen: true}
	}
	if definition.Members == nil {
		return Result{IsOpen: true}
	}
	// The class's own declarations come before those that it imports, which they may hide.
	named := definition.Members.Named[s.name]
	for _, isImport := range []bool{false, true} {
		for _, d := range affordable(s.Table, named, 1) {
			if isImport == (d.Kind == ast.Using) && IsFindable(d) {
				result.Symbols = s.collect(result.Symbols, types.Symbol{Decl: d, Scope: definition.Scope}, s.filter)
			}
		}
	}
	if own := definition.Symbol.Decl; len(result.Symbols) == 0 && !s.isC && own.Text() == s.name {
		result.Symbols = []types.Symbol{{Decl: own, Scope: definition.Scope}}
	}
	if len(result.Symbols) > 0 {
		return Result{Symbols: hideTags(result.Symbols), Path: []Step{{Class: class, Base: -1}}}
	}
	if s.name != ast.ConstructorName {
		s.derived = append(s.derived, class)
		result = s.inBases(class, depth)
		s.derived = s.derived[:depth]
	}
	if len(result.Symbols) == 0 {
		s.barren = append(s.barren, class)
	}
	return result
}

// inBases stops at the first base that has the name, since in a valid program any other has the same or is hidden.
func (s *memberSearch) inBases(class *types.Class, depth int) (result Result) {
	var dependent Result
	for i, base := range s.semantics.Bases(class) {
		if base.Kind != types.Record || slices.Contains(s.derived, base.Class) {
			result.IsOpen = true
			continue
		}
		if slices.Contains(s.barren, base.Class) {
			continue
		}
		found := s.in(base.Class, depth+1)
		found.IsDependent = found.IsDependent || base.Class.IsDependent
		if len(found.Symbols) > 0 {
			found.Path = append(found.Path, Step{Class: class, Base: i})
		}
		switch {
		case len(found.Symbols) == 0:
			result.IsOpen = result.IsOpen || found.IsOpen
		case !found.IsDependent:
			return s.dominant(found, class, i, depth)
		case dependent.Symbols == nil:
			dependent = found
		}
	}
	if dependent.Symbols != nil {
		return dependent
	}
	return result
}

// dominant prefers, to a virtual function of a shared base, the one that overrides it in a later base.
func (s *memberSearch) dominant(found Result, class *types.Class, after, depth int) Result {
	const maxDetours = 32
	if !found.Symbols[0].Decl.Is(ast.Virtual | ast.Override) {
		return found
	}
	for i, base := range s.semantics.Bases(class) {
		if i <= after || base.Kind != types.Record || s.detours >= maxDetours {
			continue
		}
		s.detours++
		other := s.in(base.Class, depth+1)
		if len(other.Symbols) == 0 || other.IsDependent || base.Class.IsDependent {
			continue
		}
		distance, derives := types.Derives(s.semantics, other.Path[0].Class, found.Path[0].Class)
		if derives == types.Yes && distance > 0 {
			found = other
			found.Path = append(found.Path, Step{Class: class, Base: i})
		}
	}
	return found
}

// IsInjected says whether a symbol is a class's own name inside it, which stands for that very instance.
func IsInjected(semantics Semantics, symbol types.Symbol) bool {
	class := symbol.Scope.Class
	return class != nil && symbol.Decl.Kind == ast.Class && semantics.Define(class).Symbol.Decl == symbol.Decl
}
