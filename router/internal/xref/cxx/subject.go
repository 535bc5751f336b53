package cxx

import (
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// mayBeIn is a cheap test of whether a symbol's scope can end in a component.
func mayBeIn(d solve.Def, owner string) bool {
	_, own := symbol.Split(d.Scope)
	return own == owner || floats(d) || d.Qualifier != "" && owner == "" || d.Kind == symbol.Enumerator && d.Type == owner
}

// A target collects the matches of a name.
type target struct {
	Name    string
	Repos   *roaring.Bitmap
	Matches []solve.Match
}

// Named returns the C and C++ symbols with a name whose scope ends in a qualifier, which may be empty.
func (x *Resolver) Named(ctx context.Context, name, qualifier string, repos *roaring.Bitmap) ([]solve.Match, error) {
	_, owner := symbol.Split(qualifier)
	defs, err := x.defsNamed(ctx, name, owner, repos)
	if err != nil {
		return nil, err
	}
	defs = slices.DeleteFunc(defs, func(d solve.Def) bool {
		return d.File.Syntax != symbol.CFamily || qualifier != "" && !mayBeIn(d, owner)
	})
	return x.matchEach(ctx, defs, repos, func(v *view, d solve.Def) (solve.Match, bool) {
		m, exists := v.matched(d)
		return m, exists && isQualifiedBy(d, v.identify(d), qualifier)
	})
}

// StripArguments drops what a user may paste with a name: template arguments and a list of parameters.
func StripArguments(name string) string {
	if strings.Contains(name, "operator") || !strings.ContainsAny(name, "<(") {
		return name
	}
	var names []string
	for _, c := range parseName(name) {
		names = append(names, c.name)
	}
	return strings.Join(names, "::")
}

// Inherited returns the members with a name that a class has from its bases.
func (x *Resolver) Inherited(ctx context.Context, name, class string, repos *roaring.Bitmap) ([]solve.Match, error) {
	t := &target{Name: name, Repos: repos}
	outer, owner := symbol.Split(class)
	outcomes, err := solveOne(ctx, x, repos, func(v *view) (seeds []solve.Match) {
		for _, d := range v.table(typesNamed(owner)).defs {
			if !d.File.Test && symbol.EndsWith(d.Scope, outer) && d.Role == symbol.Definition && v.Within(d.File.Repos) {
				seeds = append(seeds, v.seeds(v.member(v.typeFrom(found{defs: []solve.Def{d}}, nil), t.Name, forValue))...)
			}
		}
		return seeds
	})
	if err != nil {
		return nil, err
	}
	err = x.expand(ctx, t, outcomes, nil)
	return t.Matches, err
}

// seeds returns a match for each of the symbols that were found.
func (v *view) seeds(f found) (seeds []solve.Match) {
	for _, d := range f.defs {
		if m, exists := v.matched(d); exists {
			m.Resolved = f.isSure()
			seeds = append(seeds, m)
		}
	}
	return seeds
}

// At returns the definitions and declarations of what a use, which is not of a local, refers to.
// If the use does not resolve in some repo, qualifier is the scope that its declaration would be in.
func (x *Resolver) At(
	ctx context.Context, file *solve.File, use *cuse.Use, repos *roaring.Bitmap,
) (matches []solve.Match, qualifier string, err error) {
	t := &target{Name: use.Name, Repos: repos}
	type meant struct {
		seeds []solve.Match
		open  *resolution
	}
	outcomes, err := solveOne(ctx, x, repos, func(v *view) meant {
		r := v.resolve(file, use)
		if r.isOpen() {
			return meant{open: &r}
		}
		return meant{seeds: v.seeds(r.found)}
	})
	for i := 0; err == nil && i < len(outcomes); i++ {
		outcome := outcomes[i]
		if r := outcome.Results[0].open; r != nil {
			qualifier = r.qualifier
			err = x.addFitting(ctx, t, r, outcome.Repos)
		} else {
			err = x.expand(ctx, t, []solve.Outcome[[]solve.Match]{{Repos: outcome.Repos, Results: [][]solve.Match{outcome.Results[0].seeds}}}, use)
		}
	}
	return t.Matches, qualifier, err
}

// expand adds all the symbols of the entities of some seeds.
func (x *Resolver) expand(ctx context.Context, t *target, outcomes []solve.Outcome[[]solve.Match], use *cuse.Use) error {
	for _, outcome := range outcomes {
		seeds := outcome.Results[0]
		if len(seeds) == 0 {
			continue
		}
		named, err := x.index.Lookup(ctx, namedLookup(t.Name))
		if err != nil {
			return err
		}
		defs := slices.DeleteFunc(slices.Clone(named[0]), func(d solve.Def) bool {
			return !slices.ContainsFunc(seeds, func(seed solve.Match) bool {
				scope, _ := symbol.Split(seed.Entity.Name)
				_, owner := symbol.Split(scope)
				return d.File.Syntax == symbol.CFamily && mayBeIn(d, owner) && (seed.Entity.Path == "" || seed.Entity.Path == d.File.Path || d.Qualifier != "")
			})
		})
		// A pasted name is in no table.
		for i := range seeds {
			if d := seeds[i].Def; prefix(d) != "" && !slices.ContainsFunc(defs, func(other solve.Def) bool { return other.Location() == d.Location() }) {
				defs = append(defs, d)
			}
		}
		// A declaration that no definition is bound to may link to any of several.
		isDefined := slices.ContainsFunc(seeds, func(seed solve.Match) bool { return seed.Role == symbol.Definition || !isSource(seed.File) })
		matches, err := x.matchEach(ctx, defs, outcome.Repos, func(v *view, d solve.Def) (solve.Match, bool) {
			m, exists := v.matched(d)
			at := slices.IndexFunc(seeds, func(seed solve.Match) bool { return seed.Entity == m.Entity })
			if at < 0 {
				m.Resolved, m.Rank = false, 2*len(seeds)
				return m, exists && !isDefined && m.Entity.Name == seeds[0].Entity.Name && seeds[0].Entity.Path == "" && d.Flags&symbol.Local == 0 && isFunction(d) && !d.File.Test
			}
			// The overload that fits comes first, with its own definition.
			m.Resolved, m.Rank = seeds[at].Resolved, 2*at+rank(isSameOverload(d, seeds[at].Def, use))
			return m, exists
		})
		if err != nil {
			return err
		}
		t.Matches = append(t.Matches, matches...)
	}
	return nil
}

func isSameOverload(d, seed solve.Def, use *cuse.Use) bool {
	switch {
	case d.Kind == symbol.Macro:
		return d.Line == seed.Line
	case isType(d):
		return d.Flags&symbol.Specialization == seed.Flags&symbol.Specialization && (d.Role == symbol.Declaration || d.File.Path == seed.File.Path || seed.Role == symbol.Declaration)
	case use != nil && use.Form != cuse.Declared && use.Arguments < 0:
		return true
	}
	return d.Signature.Hash == seed.Signature.Hash
}

// addFitting adds all that a use which was not resolved may mean, the nearest first.
func (x *Resolver) addFitting(ctx context.Context, t *target, r *resolution, repos *roaring.Bitmap) error {
	_, owner := symbol.Split(r.qualifier)
	defs, err := x.defsNamed(ctx, t.Name, owner, repos)
	if err != nil {
		return err
	}
	defs = slices.DeleteFunc(defs, func(d solve.Def) bool {
		return d.File.Syntax != symbol.CFamily || d.File.Test && isSource(d.File) && d.File.Path != r.in.file.Path
	})
	matches, err := x.matchEach(ctx, defs, repos, func(v *view, d solve.Def) (solve.Match, bool) {
		m, exists := v.matched(d)
		m.Resolved, m.Rank = false, -v.nearness(r.in, d.File)
		return m, exists && v.fits(r, d, v.identify(d))
	})
	// An entity is as near as the nearest of its symbols.
	best := map[solve.Entity]int{}
	for _, m := range matches {
		best[m.Entity] = min(best[m.Entity], m.Rank)
	}
	for i := range matches {
		matches[i].Rank = best[matches[i].Entity]
		matches[i].Resolved = len(best) == 1 && r.qualifier != "" && !r.settled && r.qualifier != "std"
	}
	t.Matches = append(t.Matches, matches...)
	return err
}
