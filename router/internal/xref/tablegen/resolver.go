// Package tablegen resolves the names in TableGen files: classes, records, fields, and names that are pasted together.
//
// The packages under internal/lang/tablegen parse and evaluate. This one finds the files that they need.
package tablegen

import (
	"cmp"
	"slices"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	td "github.com/tine-search/tine/internal/lang/tablegen"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/tablegen/program"
)

// A Resolver serves one request. It is not safe for concurrent use.
type Resolver struct {
	index    *solve.Index
	programs *program.Loader
	views    map[*solve.View]*view
}

// NewResolver returns a resolver that reads from an index, and from whole programs where values must be exact.
func NewResolver(index *solve.Index, programs *program.Loader) *Resolver {
	return &Resolver{index: index, programs: programs, views: map[*solve.View]*view{}}
}

// Programs returns the request's loader of programs.
func (r *Resolver) Programs() *program.Loader { return r.programs }

// A view adds the resolver's memos to a solve.View.
type view struct {
	*solve.View
	memos map[memoKey][]Referent
	// inFile has the symbols of a name in a file, by position.
	inFile map[memoKey][]solve.Def
}

type memoKey struct {
	name string
	kind symbol.Kind
	// from is the file that uses the name. It is zero for a search of all files.
	from wire.FileID
}

func (r *Resolver) view(base *solve.View) *view {
	v := r.views[base]
	if v == nil {
		v = &view{View: base, memos: map[memoKey][]Referent{}, inFile: map[memoKey][]solve.Def{}}
		r.views[base] = v
	}
	return v
}

func (v *view) memoize(key memoKey, compute func() []Referent) []Referent {
	referents, known := v.memos[key]
	if !known {
		referents = compute()
		v.memos[key] = referents
	}
	return referents
}

// inFileFrom returns the symbols of a name in a file, from a place on. A generated file may have thousands.
func (v *view) inFileFrom(file *solve.File, name string, line, column int) []solve.Def {
	key := memoKey{name: name, from: file.FileID}
	defs, known := v.inFile[key]
	if !known {
		defs = v.InFile(file, name)
		v.inFile[key] = defs
	}
	first, _ := slices.BinarySearchFunc(defs, line, func(d solve.Def, line int) int {
		return cmp.Or(d.Line-line, d.Column-column)
	})
	return defs[first:]
}

// A Referent is a symbol that a name may refer to.
type Referent struct {
	solve.Def
	// Resolved is false for a guess.
	Resolved bool
	// Namespace is a record's namespace in C++. Only Records sets it.
	Namespace string
	// inner is set if Def is a defm. It is the def, in a multiclass, that the record is made from.
	inner solve.Def
}

// Matches returns each referent's outermost def or defm at a rank, and its def in a multiclass at the next rank.
func Matches(v *solve.View, referents []Referent, rank int) []solve.Match {
	var matches []solve.Match
	for _, referent := range referents {
		for depth, d := range []solve.Def{referent.Def, referent.inner} {
			if d.Symbol != nil {
				m, _ := solve.FileLocalMatch(v, d)
				m.Resolved = referent.Resolved
				m.Rank = rank + depth
				matches = append(matches, m)
			}
		}
	}
	return matches
}

// Entity returns the entity of the referent's outermost def or defm.
func (r Referent) Entity(v *solve.View) solve.Entity {
	m, _ := solve.FileLocalMatch(v, r.Def)
	return m.Entity
}

// SpansFiles reports whether the referents are in more than one file, which makes a name ambiguous.
func SpansFiles(referents []Referent) bool {
	return slices.ContainsFunc(referents, func(r Referent) bool { return r.File.Path != referents[0].File.Path })
}

// Handles reports whether a use is TableGen. The C++ in a TableGen file's code blocks is not.
func Handles(file *solve.File, use *cuse.Use) bool {
	return file.Syntax == symbol.TableGen && (use.Wants != symbol.Other || use.Form == cuse.Declared)
}

// At returns the symbols that a use refers to.
func (r *Resolver) At(v *solve.View, file *solve.File, use *cuse.Use) []solve.Match {
	var matches []solve.Match
	for i, referent := range r.view(v).resolve(file, use) {
		rank := 2 * i
		matches = append(matches, Matches(v, []Referent{referent}, rank)...)
		// A class may also be declared ahead of its definition.
		for _, d := range v.InFile(referent.File, use.Name) {
			if referent.Kind == symbol.Class && d.Kind == symbol.Class {
				matches = append(matches, Matches(v, []Referent{{Def: d, Resolved: referent.Resolved}}, rank)...)
			}
		}
	}
	return matches
}

// Classify says how a use relates to a set of matches.
func (r *Resolver) Classify(v *solve.View, set *solve.MatchSet, file *solve.File, use *cuse.Use) solve.Classification {
	if !set.NameOnly && !set.HasSyntax(v, symbol.TableGen) || use.Form == cuse.Conditional {
		return solve.Classification{}
	}
	result := solve.Classification{Refers: true}
	if use.Form == cuse.Base {
		result.Role = symbol.Derived
	}
	referents := r.view(v).resolve(file, use)
	for _, referent := range referents {
		entity := referent.Entity(v)
		if !set.HasEntity(v, entity) {
			continue
		}
		result.Entity = entity
		result.Resolved = referent.Resolved
		if referent.Location() == file.At(use.Line, use.Column) {
			result.Role = referent.Role
			result.Kind = referent.Kind
		}
		return result
	}
	if !set.NameOnly {
		// A name that did not resolve may still refer to a match that is visible from the file.
		resolved := slices.ContainsFunc(referents, func(r Referent) bool { return r.Resolved })
		result.Refers = !resolved &&
			slices.ContainsFunc(set.Matches, func(m solve.Match) bool { return mayReferTo(v, file, use, m) })
	}
	return result
}

func mayReferTo(v *solve.View, file *solve.File, use *cuse.Use, m solve.Match) bool {
	kindFits := m.Kind == use.Wants || m.Kind == symbol.Field && use.Wants == symbol.Record
	if m.File.Syntax != symbol.TableGen || !kindFits || m.Flags&symbol.Bound != 0 || !v.Repos().Intersects(m.Repos) {
		return false
	}
	return td.VisibilityOf(m.File.Path, file.Path, v.Outline(file).Includes()).IsVisible() && v.Within(m.Repos)
}
