package xref

import (
	"cmp"
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// A Relative is a class or a method above or below a target.
type Relative struct {
	Match
	Depth int
	// Parent is the qualified name of what it was reached from.
	Parent string
}

// A Family holds a target's relatives, each list in the order of depth.
type Family struct{ Bases, Derived, Overrides, OverriddenBy []Relative }

// dropEchoes leaves out the constructors and forward declarations of the classes whose definitions a target has.
func (t *Target) dropEchoes() {
	defined := map[string]*roaring.Bitmap{}
	for i := range t.Matches {
		if m := &t.Matches[i]; m.Kind == symbol.Class && m.Role == symbol.Definition && m.File.Syntax == symbol.CFamily {
			defined[m.Entity.Name] = roaring.Or(cmp.Or(defined[m.Entity.Name], m.Repos), m.Repos)
		}
	}
	t.Matches = slices.DeleteFunc(t.Matches, func(m Match) bool {
		class := m.Entity.Name
		if m.isConstructor() {
			class, _ = symbol.Split(class)
		} else if !m.isForward() {
			return false
		}
		return defined[class] != nil && roaring.AndNot(m.Repos, defined[class]).IsEmpty()
	})
	t.Finish()
}

// Family returns the relatives of a target's classes and methods, up to a depth if that is not zero.
// It drops from the target the matches that only repeat a class.
func (x *Index) Family(ctx context.Context, t *Target, depth int) (family Family, err error) {
	t.dropEchoes()
	var classes, methods []Relative
	for _, m := range t.Matches {
		switch {
		case m.File.Syntax != symbol.CFamily:
		case m.Role == symbol.Definition && (m.Kind == symbol.Class || m.Kind == symbol.Typedef):
			classes = append(classes, Relative{Match: m})
		case m.Kind == symbol.Method && m.Flags&symbol.Static == 0 && (m.Rank == t.Matches[0].Rank || !m.Sure):
			methods = append(methods, Relative{Match: m})
		}
	}
	walks := []struct {
		into *[]Relative
		from []Relative
		step func(ctx context.Context, from []Relative) ([]Relative, error)
	}{
		{&family.Bases, classes, x.upwards((*View).directBases)},
		{&family.Derived, classes, x.derivedFrom},
		{&family.Overrides, methods, x.upwards((*View).directlyOverridden)},
		{&family.OverriddenBy, methods, x.overriders(t)},
	}
	for _, w := range walks {
		if *w.into, err = Walk(ctx, w.from, depth, w.step); err != nil {
			return family, err
		}
	}
	err = x.recordFamily(ctx, t, depth, &family)
	return family, err
}

// Walk takes steps from some symbols until no new ones come, or as often as a depth that is not zero says.
// In each repo a symbol is listed once, at its least depth.
func Walk(ctx context.Context, from []Relative, depth int, step func(context.Context, []Relative) ([]Relative, error)) ([]Relative, error) {
	var all []Relative
	seen := map[Place]*roaring.Bitmap{}
	for level := 1; len(from) > 0 && (depth == 0 || level <= depth); level++ {
		next, err := step(ctx, from)
		if err != nil {
			return nil, err
		}
		slices.SortStableFunc(next, func(a, b Relative) int { return compareDefs(a.Def, b.Def) })
		from = nil
		for _, r := range next {
			if before := seen[r.Place()]; before == nil {
				seen[r.Place()] = r.Repos
			} else if r.Repos, seen[r.Place()] = roaring.AndNot(r.Repos, before), roaring.Or(r.Repos, before); r.Repos.IsEmpty() {
				continue
			}
			r.Depth = level
			if last := len(from) - 1; last >= 0 && from[last].Place() == r.Place() && from[last].Parent == r.Parent && from[last].Sure == r.Sure {
				from[last].Repos = roaring.Or(from[last].Repos, r.Repos)
			} else {
				from = append(from, r)
			}
		}
		all = append(all, from...)
	}
	return all, nil
}

// An edge leads from a symbol to one above it, in some repos.
type edge struct {
	below, above Match
}

// edges follows the links of each symbol in the repos that it is given for.
func (x *Index) edges(ctx context.Context, from []Match, links func(*View, Def) []link) ([]edge, error) {
	jobs := make([]Job[[]edge], len(from))
	for i, start := range from {
		jobs[i] = Job[[]edge]{Repos: start.Repos, Steps: 1, Run: func(v *View, _ int) (edges []edge) {
			for _, l := range links(v, start.Def) {
				below, _ := v.Matched(start.Def)
				above, _ := v.Matched(l.Def)
				below.Sure, above.Sure = l.sure && start.Sure, l.sure && start.Sure
				edges = append(edges, edge{below, above})
			}
			return edges
		}}
	}
	outcomes, err := Solve(ctx, x, jobs)
	var edges []edge
	for _, ofJob := range outcomes {
		for _, outcome := range ofJob {
			for _, e := range outcome.Results[0] {
				e.below.Repos, e.above.Repos = outcome.Repos, outcome.Repos
				edges = append(edges, e)
			}
		}
	}
	return edges, err
}

func (x *Index) upwards(links func(*View, Def) []link) func(context.Context, []Relative) ([]Relative, error) {
	return func(ctx context.Context, from []Relative) (next []Relative, err error) {
		starts := make([]Match, len(from))
		for i := range from {
			starts[i] = from[i].Match
		}
		edges, err := x.edges(ctx, starts, links)
		for _, e := range edges {
			next = append(next, Relative{Match: e.above, Parent: e.below.Entity.Name})
		}
		return next, err
	}
}

// downwards returns the lower ends of the edges whose upper ends are among some symbols. key says which are the same.
func downwards[Key comparable](edges []edge, from []Relative, key func(*Match) Key) (next []Relative) {
	byKey := map[Key][]*Relative{}
	for i := range from {
		byKey[key(&from[i].Match)] = append(byKey[key(&from[i].Match)], &from[i])
	}
	for _, e := range edges {
		for _, parent := range byKey[key(&e.above)] {
			if parent.Repos.Intersects(e.below.Repos) {
				r := Relative{Match: e.below, Parent: parent.Entity.Name}
				r.Repos, r.Sure = roaring.And(parent.Repos, r.Repos), r.Sure && parent.Sure
				next = append(next, r)
			}
		}
	}
	return next
}

func candidate(d Def, repos *roaring.Bitmap) Match {
	return Match{Def: d, Repos: roaring.And(d.File.Repos, repos), Sure: true}
}

// derivedFrom finds the classes with a base of the right name, or of an alias of it, and keeps those where it is the right class.
func (x *Index) derivedFrom(ctx context.Context, from []Relative) ([]Relative, error) {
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
	var candidates []Match
	for round := 0; round <= longestAliasChain && len(lookups) > 0; round++ {
		found, err := x.Lookup(ctx, lookups...)
		if err != nil {
			return nil, err
		}
		lookups = nil
		for _, d := range slices.Concat(found...) {
			if d.Kind != symbol.Typedef {
				candidates = append(candidates, candidate(d, repos))
			} else if d.File.Repos.Intersects(repos) && (!d.isMember() || !isConventional(d.Name)) {
				ask(d.Name)
			}
		}
	}
	edges, err := x.edges(ctx, candidates, (*View).directBases)
	return downwards(edges, from, func(m *Match) Entity { return m.Entity }), err
}

// isConventional says whether so many classes have a member type of this name that it leads everywhere.
func isConventional(name string) bool {
	return name == "type" || name == "Base" || name == "BaseT" || name == "Super" || name == "value_type" || name == "iterator" || name == "T"
}

// overriders works upwards from every method of the target's name, once, and then steps down what it found.
func (x *Index) overriders(t *Target) func(context.Context, []Relative) ([]Relative, error) {
	var edges []edge
	isKnown := false
	type overload struct {
		entity Entity
		hash   uint16
	}
	return func(ctx context.Context, from []Relative) ([]Relative, error) {
		if !isKnown {
			named, err := x.Lookup(ctx, namedLookup(t.Name))
			if err != nil {
				return nil, err
			}
			var candidates []Match
			for _, d := range named[0] {
				isOutOfLine := d.Qualifier != "" && d.Role == symbol.Definition && d.Flags&(symbol.Virtual|symbol.InFunction) == 0
				if d.Kind == symbol.Method && d.File.Syntax == symbol.CFamily && !isOutOfLine &&
					slices.ContainsFunc(from, func(r Relative) bool { return r.Signature.Accepted == d.Signature.Accepted }) {
					candidates = append(candidates, candidate(d, t.Repos))
				}
			}
			if edges, err = x.edges(ctx, candidates, (*View).directlyOverridden); err != nil {
				return nil, err
			}
			isKnown = true
		}
		return downwards(edges, from, func(m *Match) overload { return overload{m.Entity, m.Signature.Hash} }), nil
	}
}

// OverridesAny says whether any of a target's methods overrides another.
func (x *Index) OverridesAny(ctx context.Context, t *Target) (bool, error) {
	edges, err := x.edges(ctx, t.methods, (*View).directlyOverridden)
	return len(edges) > 0, err
}
