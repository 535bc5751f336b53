package cxx

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A descent is a class that names another as its base, perhaps through aliases.
type descent struct {
	def    solve.Def
	parent *solve.Relative
	repos  *roaring.Bitmap
	// isDirect says that the base is written with the parent's own name.
	isDirect bool
}

// derived is the solve.Step to the classes directly below.
func (w walker) derived(ctx context.Context, from []solve.Relative) (next []solve.Relative, _ error) {
	descents, err := w.descents(ctx, from)
	if err != nil {
		return nil, err
	}
	sure, unsure, err := w.splitByCertainty(ctx, descents)
	if err != nil {
		return nil, err
	}
	defs := make([]solve.Def, len(sure))
	for i, d := range sure {
		defs[i] = d.def
	}
	classes, err := w.index.MatchEach(ctx, defs, reposOfRelatives(from), w.Match)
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
	results, err := w.analyzeSites(ctx, sites, task{})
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
func (w walker) descents(ctx context.Context, from []solve.Relative) (descents []descent, _ error) {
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
		found, err := w.index.Lookup(ctx, lookups...)
		if err != nil {
			return nil, err
		}
		var aliases []alias
		isListed := map[alias]bool{}
		for i, n := range names {
			if !w.mayConsider(len(found[i])) {
				return descents, nil
			}
			for _, d := range found[i] {
				switch {
				case d.File.Syntax != symbol.CFamily, !d.File.Repos.Intersects(n.parent.Repos), !mayReach(d.File, &n.parent.Match):
				case isParameter(d, n.name):
				case d.Kind == symbol.Class:
					repos := roaring.And(d.File.Repos, n.parent.Repos)
					descents = append(descents, descent{d, n.parent, repos, n.name == n.parent.Name})
				case d.Name != n.name && !isMember(d) && !isListed[alias{d.Name, n.parent}]:
					isListed[alias{d.Name, n.parent}] = true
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
		if !d.isDirect || len(d.def.Parameters) > 0 || floats(d.def) || isMember(d.parent.Def) {
			rivaled = d.repos
		}
		for _, rival := range found[i] {
			if rivaled.GetCardinality() >= d.repos.GetCardinality() {
				break
			}
			isIncludable := !symbol.IsSource(rival.File.Path) && (!rival.File.Test || d.def.File.Test)
			isVisible := rival.File.Path == d.def.File.Path || isIncludable
			isSame := rival.File.Path == d.parent.File.Path && rival.Scope == d.parent.Scope || rival.Flags&symbol.Imported != 0
			if rival.File.Syntax == symbol.CFamily && isVisible && !isSame {
				rivaled.Or(roaring.And(rival.File.Repos, d.repos))
			}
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
