package cxx

import (
	"cmp"
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// DropRedundant drops the matches that only repeat a class which is defined: its constructors and forward declarations.
func DropRedundant(matches []solve.Match) []solve.Match {
	defined := map[string]*roaring.Bitmap{}
	for i := range matches {
		if m := &matches[i]; isClassDefinition(m) {
			defined[m.Entity.Name] = roaring.Or(cmp.Or(defined[m.Entity.Name], m.Repos), m.Repos)
		}
	}
	return slices.DeleteFunc(matches, func(m solve.Match) bool {
		class := m.Entity.Name
		if isConstructor(&m) {
			class, _ = symbol.Split(class)
		} else if m.Kind != symbol.Class || m.Role == symbol.Definition {
			return false
		}
		return defined[class] != nil && m.Repos.AndCardinality(defined[class]) == m.Repos.GetCardinality()
	})
}

func isClass(m *solve.Match) bool { return m.Kind == symbol.Class && m.File.Syntax == symbol.CFamily }

func isClassDefinition(m *solve.Match) bool { return isClass(m) && m.Role == symbol.Definition }

// isMethodInClass is true for the declaration that says whether a method is virtual.
func isMethodInClass(m *solve.Match) bool {
	isInClass := m.Qualifier == ""
	if m.Exact != nil {
		last := &m.Exact.Sites[len(m.Exact.Sites)-1]
		line, _ := last.File.Position(last.Offset)
		isInClass = line == m.Line && last.File.Path == m.File.Path
	}
	return m.Kind == symbol.Method && m.File.Syntax == symbol.CFamily && isInClass
}

func relativesWhere(matches []solve.Match, isWanted func(*solve.Match) bool) (relatives []solve.Relative) {
	for i := range matches {
		if isWanted(&matches[i]) {
			relatives = append(relatives, solve.Relative{Match: matches[i]})
		}
	}
	return relatives
}

// Hierarchy returns what is above and below the classes and methods among some matches.
func (r *Resolver) Hierarchy(ctx context.Context, matches []solve.Match, maxDepth int) (h solve.Hierarchy, err error) {
	classes := relativesWhere(matches, isClassDefinition)
	methods := relativesWhere(matches, isMethodInClass)
	if len(classes) == 0 {
		// A template may be only declared, and defined by its specializations.
		classes = relativesWhere(matches, isClass)
	}
	if h.Bases, err = solve.Walk(ctx, classes, maxDepth, r.above); err != nil {
		return h, err
	}
	if h.Derived, err = solve.Walk(ctx, classes, maxDepth, r.derived); err != nil {
		return h, err
	}
	if h.Overrides, err = solve.Walk(ctx, methods, maxDepth, r.above); err != nil {
		return h, err
	}
	h.OverriddenBy, err = r.overriders(ctx, methods, maxDepth)
	return h, err
}

// Overridden returns the methods that those among some matches override, directly or not.
func (r *Resolver) Overridden(ctx context.Context, matches []solve.Match) ([]solve.Relative, error) {
	return solve.Walk(ctx, relativesWhere(matches, isMethodInClass), 0, r.above)
}

// above is the solve.Step to direct bases and overridden methods.
func (r *Resolver) above(ctx context.Context, from []solve.Relative) (next []solve.Relative, _ error) {
	var sites []site
	var below []*solve.Relative
	for i := range from {
		m := &from[i]
		if m.Exact == nil && (m.Kind == symbol.Method || len(m.Bases) > 0) || m.Exact != nil && m.Exact.HasAbove() {
			sites = append(sites, siteOf(m.Def, m.Repos))
			below = append(below, m)
		}
	}
	results, err := r.analyzeSites(ctx, sites, task{})
	for i, analyses := range results {
		for _, a := range analyses {
			guesses, err := r.guessAbove(ctx, a, below[i].Name)
			if err != nil {
				return nil, err
			}
			for _, m := range append(a.above(below[i].Name), guesses...) {
				if !below[i].Resolved {
					m.Resolved = false
					m.Reason = below[i].Reason
				}
				next = append(next, solve.Relative{Match: m, Parent: below[i].Entity.Name})
			}
		}
	}
	return next, err
}

// above returns the direct bases of the class, or the overridden methods of the method, that the analysis is about.
func (a *analysis) above(name string) (matches []solve.Match) {
	for use := range a.declared {
		if use.Name != name {
			continue
		}
		for _, base := range use.Bases {
			if m, isInRepo := a.matchAt(base.Entity, &base.Entity.Sites[0], base.Confidence); isInRepo {
				matches = append(matches, m)
			} else {
				matches = append(matches, a.aboveSketch(base)...)
			}
		}
		for _, e := range use.Entities[0].Overridden {
			if m, isInRepo := a.matchAt(e, &e.Sites[len(e.Sites)-1], sema.Resolved); isInRepo {
				matches = append(matches, m)
			}
		}
		break
	}
	return matches
}

// guessAbove finds by name the bases that the translation unit does not declare, or the methods in them.
func (r *Resolver) guessAbove(ctx context.Context, a *analysis, name string) (guesses []solve.Match, _ error) {
	for use := range a.declared {
		e := use.Entities[0]
		for _, base := range slices.Concat(use.UndeclaredBases, e.UndeclaredBases) {
			wanted := base
			qualifier := ""
			if e.Kind == symbol.Method {
				wanted = name
				qualifier = base
			}
			matches, err := r.Named(ctx, wanted, qualifier, a.repos)
			if err != nil {
				return nil, err
			}
			for _, m := range matches {
				if (isClassDefinition(&m) && e.Kind == symbol.Class || mayOverride(e, &m)) && !symbol.IsSource(m.File.Path) {
					m.Resolved = false
					m.Reason = sema.NotDeclared.String()
					guesses = append(guesses, m)
				}
			}
		}
	}
	return guesses, nil
}

// aboveSketch passes over a generated class that the repo lacks, to the bases that a profile knows it has.
func (a *analysis) aboveSketch(sketch sema.Base) (matches []solve.Match) {
	for _, base := range sketch.Bases {
		if m, isInRepo := a.matchAt(base.Entity, &base.Entity.Sites[0], base.Confidence); isInRepo {
			matches = append(matches, m)
		}
	}
	return matches
}

// A descent is a class that names another as its base, perhaps through aliases.
type descent struct {
	def    solve.Def
	parent *solve.Relative
	repos  *roaring.Bitmap
	// isDirect says that the base is written with the parent's own name.
	isDirect bool
}

// derived is the solve.Step to the classes directly below.
func (r *Resolver) derived(ctx context.Context, from []solve.Relative) (next []solve.Relative, _ error) {
	descents, err := r.descents(ctx, from)
	if err != nil {
		return nil, err
	}
	sure, unsure, err := r.splitByCertainty(ctx, descents)
	if err != nil {
		return nil, err
	}
	defs := make([]solve.Def, len(sure))
	for i, d := range sure {
		defs[i] = d.def
	}
	classes, err := r.index.MatchEach(ctx, defs, reposOfRelatives(from), r.Match)
	if err != nil {
		return nil, err
	}
	byLocation := map[solve.Location][]solve.Match{}
	for _, m := range classes {
		byLocation[m.Location()] = append(byLocation[m.Location()], m)
	}
	for _, d := range sure {
		for _, m := range byLocation[d.def.Location()] {
			if m.Repos = roaring.And(m.Repos, d.repos); !m.Repos.IsEmpty() {
				m.Resolved = d.parent.Resolved
				m.Reason = d.parent.Reason
				next = append(next, solve.Relative{Match: m, Parent: d.parent.Entity.Name})
			}
		}
	}
	sites := make([]site, len(unsure))
	for i, d := range unsure {
		sites[i] = siteOf(d.def, d.repos)
	}
	results, err := r.analyzeSites(ctx, sites, task{})
	for i, analyses := range results {
		for _, a := range analyses {
			next = append(next, a.below(unsure[i].parent)...)
		}
	}
	return next, err
}

func reposOfRelatives(relatives []solve.Relative) *roaring.Bitmap {
	repos := roaring.New()
	for i := range relatives {
		repos.Or(relatives[i].Repos)
	}
	return repos
}

// below returns the analysed class if it has a parent among its bases.
func (a *analysis) below(parent *solve.Relative) []solve.Relative {
	for use := range a.declared {
		confidence, isBelow := baseConfidence(use, &parent.Match)
		if !isBelow {
			continue
		}
		m, isInRepo := a.matchOfDeclaration(use, confidence)
		if !parent.Resolved {
			m.Resolved = false
			m.Reason = parent.Reason
		}
		if isInRepo {
			return []solve.Relative{{Match: m, Parent: parent.Entity.Name}}
		}
	}
	return nil
}

func baseConfidence(use *sema.Use, parent *solve.Match) (_ sema.Confidence, isBase bool) {
	for _, base := range use.Bases {
		// Which specialization a template derives from may depend on its arguments.
		isItsTemplate := parent.Flags&symbol.Specialization != 0 && parent.Entity.Name == base.Entity.Name
		if standsFor(parent, base.Entity) || isItsTemplate {
			return base.Confidence, true
		}
	}
	// A base that is not declared, as in a file whose headers are missing, may still be the parent.
	return sema.NotDeclared, slices.Contains(use.UndeclaredBases, parent.Name) && parent.Entity.Path == ""
}

// descents asks the outlines for the classes that may derive from some.
func (r *Resolver) descents(ctx context.Context, from []solve.Relative) (descents []descent, _ error) {
	const maxAliasDepth = 3
	type alias struct {
		name   string
		parent *solve.Relative
	}
	var names []alias
	for i := range from {
		names = append(names, alias{from[i].Name, &from[i]})
	}
	for depth := 0; depth <= maxAliasDepth && len(names) > 0; depth++ {
		lookups := make([]wire.Lookup, len(names))
		for i, n := range names {
			lookups[i] = wire.Lookup{Name: n.name, Kind: wire.LookupDerived}
		}
		found, err := r.index.Lookup(ctx, lookups...)
		if err != nil {
			return nil, err
		}
		var aliases []alias
		for i, n := range names {
			for _, d := range found[i] {
				switch {
				case d.File.Syntax != symbol.CFamily, !d.File.Repos.Intersects(n.parent.Repos), !mayReach(d.File, &n.parent.Match):
				case d.Kind == symbol.Class:
					repos := roaring.And(d.File.Repos, n.parent.Repos)
					descents = append(descents, descent{d, n.parent, repos, n.name == n.parent.Name})
				case d.Name != n.name && !isMember(d) && !slices.Contains(aliases, alias{d.Name, n.parent}):
					aliases = append(aliases, alias{d.Name, n.parent})
				}
			}
		}
		names = aliases
	}
	return descents, nil
}

// mayReach is false for a file that cannot see a class which a source file keeps to itself.
func mayReach(f *solve.File, class *solve.Match) bool {
	return f.Path == class.File.Path || !symbol.IsSource(class.File.Path)
}

// splitByCertainty picks the descents that need no analysis: where a repo has just one type of the base's name
// that the class could see, that is the one.
func (r *Resolver) splitByCertainty(ctx context.Context, descents []descent) (sure, unsure []descent, _ error) {
	lookups := make([]wire.Lookup, len(descents))
	for i, d := range descents {
		lookups[i] = wire.Lookup{Name: d.parent.Name, Kind: wire.LookupTypes}
	}
	found, err := r.index.Lookup(ctx, lookups...)
	if err != nil {
		return nil, nil, err
	}
	for i, d := range descents {
		rivaled := roaring.New()
		for _, rival := range found[i] {
			isIncludable := !symbol.IsSource(rival.File.Path) && (!rival.File.Test || d.def.File.Test)
			isVisible := rival.File.Path == d.def.File.Path || isIncludable
			isSame := rival.File.Path == d.parent.File.Path && rival.Scope == d.parent.Scope || rival.Flags&symbol.Imported != 0
			if rival.File.Syntax == symbol.CFamily && isVisible && !isSame {
				rivaled.Or(rival.File.Repos)
			}
		}
		if !d.isDirect || len(d.def.Parameters) > 0 || floats(d.def) || isMember(d.parent.Def) {
			rivaled = d.repos
		}
		certain := d
		certain.repos = roaring.AndNot(d.repos, rivaled)
		doubtful := d
		doubtful.repos = roaring.And(d.repos, rivaled)
		if !certain.repos.IsEmpty() {
			sure = append(sure, certain)
		}
		if !doubtful.repos.IsEmpty() {
			unsure = append(unsure, doubtful)
		}
	}
	return sure, unsure, nil
}
