package tablegen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/profile"
	"github.com/tine-search/tine/internal/lang/symbol"
	td "github.com/tine-search/tine/internal/lang/tablegen"
	"github.com/tine-search/tine/internal/lang/tablegen/eval"
	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
	"github.com/tine-search/tine/internal/lang/tablegen/tdscan"
	"github.com/tine-search/tine/internal/lang/tablegen/value"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// Pasted returns the defs and defms, in any LLVM target, that paste a name together.
func (r *Resolver) Pasted(v *solve.View, name string) []Referent {
	return r.view(v).pastedRecords(name)
}

// PastedByFullName is a cheaper Pasted. It finds only the records that the scanner could index under their whole name.
func (r *Resolver) PastedByFullName(base *solve.View, name string) []Referent {
	v := r.view(base)
	return v.expandAll(name, v.hintsOf(name, []string{name}), false)
}

// Records returns the records outside tests with a name, written out or pasted, and sets their Namespace.
// Do not modify the result.
func (r *Resolver) Records(base *solve.View, name string) []Referent {
	v := r.view(base)
	return v.memoize(memoKey{name: name, kind: symbol.Namespace}, func() []Referent {
		starts := v.hintsOf(name, td.KeysFor(name))
		for _, r := range v.literalGlobals(name, symbol.Record) {
			starts = append(starts, r.Def)
		}
		starts = slices.DeleteFunc(starts, func(d solve.Def) bool { return d.Kind != symbol.Record || d.File.Test })
		slices.SortStableFunc(starts, solve.CompareDefs)
		return v.expandAll(name, starts, true)
	})
}

// pastedRecords finds the defs and defms that paste a name together, in any target.
func (v *view) pastedRecords(name string) []Referent {
	return v.memoize(memoKey{name: name}, func() []Referent {
		return v.expandAll(name, v.hintsOf(name, td.KeysFor(name)), false)
	})
}

// hintsOf returns the hints under some keys that a name fits.
func (v *view) hintsOf(name string, keys []string) (hints []solve.Def) {
	for _, key := range keys {
		v.Prefetch(inTableGen(key)) // all in one round
	}
	for _, key := range keys {
		for _, d := range v.Lookup(inTableGen(key)) {
			if d.Flags&symbol.Hint != 0 && td.Matches(cmp.Or(d.Type, d.Name), name) {
				hints = append(hints, d)
			}
		}
	}
	slices.SortStableFunc(hints, solve.CompareDefs)
	return hints
}

// expandAll expands the defs and defms at the positions of some sorted symbols, and returns those that produce a name.
func (v *view) expandAll(name string, starts []solve.Def, withNamespace bool) []Referent {
	for _, d := range starts {
		if d.File.Repos.Intersects(v.Repos()) {
			parser.Prefetch(v.View, d.File) // all in one round
		}
	}
	starts = v.FilterByRepos(starts)
	var all []expansion
	for _, inFile := range byFile(starts) {
		all = append(all, v.expandIn(name, inFile, withNamespace)...)
	}
	return likeliest(all)
}

// An expansion is a def or defm that may produce a name.
type expansion struct {
	Referent
	// known counts the bytes of the name that evaluation could work out.
	known int
}

func (v *view) expandIn(name string, starts []solve.Def, withNamespace bool) (expansions []expansion) {
	file := starts[0].File
	library, parsed := v.libraryOf(file)
	var statements []*syntax.Statement
	for _, d := range starts {
		if s := statementAt(parsed, d.Line, d.Column); s != nil {
			statements = append(statements, s)
		}
	}
	for _, origin := range eval.Origins(parsed, name, statements, library.find) {
		outer, _ := tdscan.SymbolOf(parsed, origin.Outer)
		e := expansion{Referent: Referent{Def: solve.Def{Symbol: &outer, File: file}}}
		e.Resolved = origin.Pattern == name && origin.IsCertain
		if origin.Inner != nil {
			e.known = len(origin.Pattern) - strings.Count(origin.Pattern, td.Hole)
			if inner, _ := tdscan.SymbolOf(origin.InnerFile, origin.Inner); origin.Inner != origin.Outer {
				e.inner = solve.Def{Symbol: &inner, File: library.files[origin.InnerFile]}
			}
		}
		if withNamespace && origin.Inner != nil {
			e.Namespace, _ = value.Text(origin.Record().Get(profile.NamespaceField))
		}
		expansions = append(expansions, e)
	}
	return expansions
}

// likeliest keeps the expansions that match the most of the name, without duplicates.
func likeliest(expansions []expansion) (referents []Referent) {
	maxKnown := 0
	hasResolved := map[*solve.File]bool{}
	for _, e := range expansions {
		maxKnown = max(maxKnown, e.known)
		hasResolved[e.File] = hasResolved[e.File] || e.Resolved
	}
	for _, e := range expansions {
		// A name is defined once in a program, so a certain origin rules out the other branches of an if.
		isRuledOut := !e.Resolved && hasResolved[e.File]
		isRepeat := slices.ContainsFunc(referents, func(r Referent) bool {
			sameInner := r.inner.Symbol == nil || e.inner.Symbol == nil || r.inner.Location() == e.inner.Location()
			return sameInner && r.Location() == e.Location()
		})
		if e.known == maxKnown && !isRuledOut && !isRepeat {
			referents = append(referents, e.Referent)
		}
	}
	return referents
}
