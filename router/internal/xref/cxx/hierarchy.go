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

// A walker follows a hierarchy within some bounds.
type walker struct {
	*Resolver
	bounds *solve.Bounds
	// considered counts the classes that outlines have offered as derived.
	considered *int
}

// mayConsider counts some classes against maxConsidered.
func (w walker) mayConsider(classes int) bool {
	// Names such as A and B each have thousands, for each class of that name.
	const maxConsidered = 200_000
	*w.considered += classes
	w.bounds.IsCut = w.bounds.IsCut || *w.considered > maxConsidered
	return *w.considered <= maxConsidered
}

// analyzeSites is the Resolver's, but gives nothing for the sites in files past the bound.
func (w walker) analyzeSites(ctx context.Context, sites []site, options task) ([][]*analysis, error) {
	files := map[wire.FileID]bool{}
	count := slices.IndexFunc(sites, func(s site) bool {
		files[s.def.File.FileID] = true
		return w.bounds.Files > 0 && w.bounds.Read+len(files) > w.bounds.Files
	})
	if w.bounds.Read += len(files); count < 0 {
		return w.Resolver.analyzeSites(ctx, sites, options)
	}
	w.bounds.IsCut = true
	return w.Resolver.analyzeSites(ctx, sites[:count], options)
}

// maxSubjects bounds the classes, and the methods, that a hierarchy starts from. Tests define thousands named T.
const maxSubjects = 100

// bestOf keeps the first maxSubjects, each with all the versions that forks have.
func (w walker) bestOf(subjects []solve.Relative) []solve.Relative {
	type subject struct{ name, path string }
	kept := map[subject]bool{}
	return slices.DeleteFunc(subjects, func(s solve.Relative) bool {
		key := subject{s.Entity.Name, s.File.Path}
		if len(kept) < maxSubjects {
			kept[key] = true
		}
		w.bounds.IsCut = w.bounds.IsCut || !kept[key]
		return !kept[key]
	})
}

// Hierarchy returns what is above and below the classes and methods among some matches.
func (r *Resolver) Hierarchy(
	ctx context.Context, matches []solve.Match, bounds *solve.Bounds,
) (h solve.Hierarchy, err error) {
	w := walker{r, bounds, new(int)}
	classes := relativesWhere(matches, isClassDefinition)
	methods := solve.Cut(bounds, w.bestOf(relativesWhere(matches, isMethodInClass)))
	if len(classes) == 0 {
		// A template may be only declared, and defined by its specializations.
		classes = relativesWhere(matches, isClass)
	}
	classes = w.bestOf(classes)
	if h.Bases, err = solve.Walk(ctx, classes, bounds, w.above); err != nil {
		return h, err
	}
	if h.Derived, err = solve.Walk(ctx, classes, bounds, w.derived); err != nil {
		return h, err
	}
	if h.Overrides, err = solve.Walk(ctx, methods, bounds, w.above); err != nil {
		return h, err
	}
	h.OverriddenBy, err = w.overriders(ctx, methods)
	return h, err
}

// Overridden returns the methods that those among some matches override, directly or not.
func (r *Resolver) Overridden(ctx context.Context, matches []solve.Match) ([]solve.Relative, error) {
	w := walker{r, &solve.Bounds{}, new(int)}
	return solve.Walk(ctx, relativesWhere(matches, isMethodInClass), w.bounds, w.above)
}

// above is the solve.Step to direct bases and overridden methods.
func (w walker) above(ctx context.Context, from []solve.Relative) (next []solve.Relative, _ error) {
	var sites []site
	var below []*solve.Relative
	for i := range from {
		m := &from[i]
		if m.Exact == nil && (m.Kind == symbol.Method || len(m.Bases) > 0) || m.Exact != nil && m.Exact.HasAbove() {
			sites = append(sites, siteOf(m.Def, m.Repos))
			below = append(below, m)
		}
	}
	results, err := w.analyzeSites(ctx, sites, task{})
	for i, analyses := range results {
		for _, a := range analyses {
			guesses, err := w.guessAbove(ctx, a, below[i].Name)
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
