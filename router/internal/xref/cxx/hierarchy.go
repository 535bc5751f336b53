package cxx

import (
	"cmp"
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// DropRedundant deletes the constructors and forward declarations of the classes that the matches define.
func DropRedundant(matches []solve.Match) []solve.Match {
	defined := map[string]*roaring.Bitmap{}
	for i := range matches {
		if m := &matches[i]; m.Kind == symbol.Class && m.Role == symbol.Definition && m.File.Syntax == symbol.CFamily {
			defined[m.Entity.Name] = roaring.Or(cmp.Or(defined[m.Entity.Name], m.Repos), m.Repos)
		}
	}
	return slices.DeleteFunc(matches, func(m solve.Match) bool {
		class := m.Entity.Name
		if isConstructor(m.Def) {
			class, _ = symbol.Split(class)
		} else if !isForward(m.Def) {
			return false
		}
		return defined[class] != nil && roaring.AndNot(m.Repos, defined[class]).IsEmpty()
	})
}

// Hierarchy returns the relatives of the classes and methods among a name's matches, which are best first.
// A depth of zero means no limit.
func (x *Resolver) Hierarchy(
	ctx context.Context, name string, matches []solve.Match, repos *roaring.Bitmap, depth int,
) (family solve.Hierarchy, err error) {
	var classes, methods []solve.Relative
	for _, m := range matches {
		switch {
		case m.File.Syntax != symbol.CFamily:
		case m.Role == symbol.Definition && (m.Kind == symbol.Class || m.Kind == symbol.Typedef):
			classes = append(classes, solve.Relative{Match: m})
		case m.Kind == symbol.Method && m.Flags&symbol.Static == 0 && (m.Rank == matches[0].Rank || !m.Resolved):
			methods = append(methods, solve.Relative{Match: m})
		}
	}
	walks := []struct {
		into *[]solve.Relative
		from []solve.Relative
		step func(ctx context.Context, from []solve.Relative) ([]solve.Relative, error)
	}{
		{&family.Bases, classes, x.index.Upwards(x.relation((*view).directBases))},
		{&family.Derived, classes, x.derivedFrom},
		{&family.Overrides, methods, x.index.Upwards(x.relation((*view).directlyOverridden))},
		{&family.OverriddenBy, methods, x.overriders(name, repos)},
	}
	for _, w := range walks {
		if *w.into, err = solve.Walk(ctx, w.from, depth, w.step); err != nil {
			return family, err
		}
	}
	return family, nil
}

// derivedFrom finds the classes with a base of the right name, or of an alias of it, and keeps those where it is the right class.
func (x *Resolver) derivedFrom(ctx context.Context, from []solve.Relative) ([]solve.Relative, error) {
	const longestAliasChain = 3
	repos, asked := roaring.New(), map[string]bool{}
	var lookups []wire.Lookup
	ask := func(name string) {
		if !asked[name] {
			asked[name], lookups = true, append(lookups, wire.Lookup{Name: name, Want: wire.WantDeriving, Syntax: symbol.CFamily})
		}
	}
	for i := range from {
		repos.Or(from[i].Repos)
		ask(from[i].Name)
	}
	var candidates []solve.Match
	for round := 0; round <= longestAliasChain && len(lookups) > 0; round++ {
		found, err := x.index.Lookup(ctx, lookups...)
		if err != nil {
			return nil, err
		}
		lookups = nil
		for _, d := range slices.Concat(found...) {
			if d.Kind != symbol.Typedef {
				candidates = append(candidates, solve.Candidate(d, repos))
			} else if d.File.Repos.Intersects(repos) && (!isMember(d) || !isConventional(d.Name)) {
				ask(d.Name)
			}
		}
	}
	edges, err := x.index.Edges(ctx, candidates, x.relation((*view).directBases))
	return solve.Downwards(edges, from, func(m *solve.Match) solve.Entity { return m.Entity }), err
}

// isConventional says whether so many classes have a member type of this name that it leads everywhere.
func isConventional(name string) bool {
	return name == "type" || name == "Base" || name == "BaseT" || name == "Super" || name == "value_type" || name == "iterator" || name == "T"
}

// overriders works upwards from every method of the target's name, once, and then steps down what it found.
func (x *Resolver) overriders(name string, repos *roaring.Bitmap) func(context.Context, []solve.Relative) ([]solve.Relative, error) {
	var edges []solve.Edge
	isKnown := false
	type overload struct {
		entity solve.Entity
		hash   uint16
	}
	return func(ctx context.Context, from []solve.Relative) ([]solve.Relative, error) {
		if !isKnown {
			named, err := x.index.Lookup(ctx, namedLookup(name))
			if err != nil {
				return nil, err
			}
			var candidates []solve.Match
			for _, d := range named[0] {
				isOutOfLine := d.Qualifier != "" && d.Role == symbol.Definition && d.Flags&(symbol.Virtual|symbol.InFunction) == 0
				if d.Kind == symbol.Method && d.File.Syntax == symbol.CFamily && !isOutOfLine &&
					slices.ContainsFunc(from, func(r solve.Relative) bool { return r.Signature.Accepted == d.Signature.Accepted }) {
					candidates = append(candidates, solve.Candidate(d, repos))
				}
			}
			if edges, err = x.index.Edges(ctx, candidates, x.relation((*view).directlyOverridden)); err != nil {
				return nil, err
			}
			isKnown = true
		}
		return solve.Downwards(edges, from, func(m *solve.Match) overload { return overload{m.Entity, m.Signature.Hash} }), nil
	}
}

// OverridesAny says whether any of a target's methods overrides another.
func (t *Classifier) OverridesAny(ctx context.Context) (bool, error) {
	x := t.resolver
	edges, err := x.index.Edges(ctx, t.methods, x.relation((*view).directlyOverridden))
	return len(edges) > 0, err
}
