package cxx

import (
	"cmp"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/cxx/synopsis"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// matches returns one for each declaration of an entity that the analysis has, the definition first.
func (a *analysis) matches(e *sema.Entity, confidence sema.Confidence) (matches []solve.Match) {
	hasCertainSite := slices.ContainsFunc(e.Sites, func(site sema.Site) bool { return !site.HasRival })
	for i := range e.Sites {
		m, isInRepo := a.matchAt(e, &e.Sites[i], confidence)
		if e.Sites[i].HasRival && hasCertainSite && e.Kind != symbol.Class {
			// Which arm defines it depends on the build, so the declaration that all builds share comes first.
			m.Resolved = false
			m.Reason = sema.Configuration.String()
			m.Rank = 1
		}
		if isInRepo {
			matches = append(matches, m)
		}
	}
	return matches
}

func (a *analysis) matchAt(e *sema.Entity, site *sema.Site, confidence sema.Confidence) (m solve.Match, isInRepo bool) {
	f := a.locate(site.File.Path)
	if f == nil {
		return m, false
	}
	s := &symbol.Symbol{Name: e.OwnName, Kind: e.Kind, Role: symbol.Declaration}
	s.Scope = strings.TrimSuffix(strings.TrimSuffix(e.Name, e.OwnName), "::")
	if !e.IsMember {
		s.Namespace = s.Scope
	}
	if site.IsDefinition {
		s.Role = symbol.Definition
	}
	if e.IsInternal {
		s.Flags |= symbol.Local
	}
	if e.IsSpecialization {
		s.Flags |= symbol.Specialization
	}
	s.Line, s.Column = site.File.Position(site.Offset)
	s.FirstLine, _ = site.File.Position(site.Start)
	s.LastLine, _ = site.File.Position(max(site.Start, site.End-1))
	return solve.Match{
		Def: solve.Def{Symbol: s, File: f}, Entity: entityOf(e), Kind: s.Kind, Role: s.Role, Repos: a.repos,
		Resolved: confidence == sema.Resolved, Reason: confidence.String(), Signature: signatureAt(e, site), Exact: e,
	}, true
}

func signatureAt(e *sema.Entity, site *sema.Site) string {
	switch {
	case e.Kind == symbol.Macro:
		return synopsis.MacroSignature(site.File, site.Offset)
	case site.Expansion != "":
		return synopsis.Shorten(site.Expansion)
	}
	return synopsis.Signature(site.File, site.Start, site.Offset, site.End)
}

func entityOf(e *sema.Entity) solve.Entity {
	entity := solve.Entity{
		Name: e.FullName, Syntax: symbol.CFamily, Category: solve.CategoryOf(e.Kind), Overload: e.Parameters(),
	}
	isInSource := true
	for i := range e.Sites {
		isInSource = isInSource && symbol.IsSource(e.Sites[i].File.Path)
	}
	hasLinkage := !e.IsMember && (e.Kind == symbol.Function || e.Kind == symbol.Variable || e.Kind == symbol.Namespace)
	// In C, a header may know a struct only as `struct Name *`, which is no declaration that the source file sees.
	isOpaque := e.Kind == symbol.Class && !e.Sites[0].IsDefinition
	if e.IsInternal || e.IsLocal || e.Kind == symbol.Macro || isInSource && !hasLinkage && !isOpaque {
		entity.Path = e.Sites[0].File.Path
	}
	return entity
}

// Match is the solve.MatchFunc for a symbol of an outline. It leaves out hints, which only the front end can judge.
func (r *Resolver) Match(v *solve.View, d solve.Def) (solve.Match, bool) {
	m := solve.Match{Def: d, Kind: d.Kind, Role: d.Role, Repos: v.Repos(), Resolved: true}
	scope := d.Scope
	home := d
	if d.Qualifier != "" {
		var declaration solve.Def
		if scope, declaration = settle(v, d); declaration.Symbol != nil {
			home = declaration
			m.Kind = declaration.Kind
		}
	}
	m.Entity = solve.Entity{Name: symbol.Join(scope, d.Name), Syntax: symbol.CFamily, Category: solve.CategoryOf(d.Kind)}
	isInClassOfSource := symbol.IsSource(home.File.Path) && isMember(home) && home.Qualifier == ""
	if home.Flags&symbol.Local != 0 || d.Kind == symbol.Macro || isInClassOfSource {
		m.Entity.Path = home.File.Path
	}
	return m, d.Flags&symbol.Hint == 0
}

// isMember says whether a class or a scoped enum is around a symbol.
func isMember(d solve.Def) bool { return d.Scope != d.Namespace }

// byScope indexes the symbols of a name whose own file settles their scope.
type byScope map[string][]solve.Def

func newByScope(defs []solve.Def) *byScope {
	index := byScope{}
	for _, d := range defs {
		if d.File.Syntax == symbol.CFamily && d.Qualifier == "" && d.Flags&symbol.Hint == 0 {
			index[d.Scope] = append(index[d.Scope], d)
		}
	}
	return &index
}

// settle finds the scope of a definition such as `void A::f()` from outlines alone, so that listing all the symbols of
// a name parses nothing. It is the first of the namespaces in sight that declares A::f, or else A.
func settle(v *solve.View, d solve.Def) (scope string, declaration solve.Def) {
	usings := d.File.Usings
	if usings == nil && v.HasOutline(d.File) {
		usings = v.Outline(d.File).Usings()
	}
	namespaces := namespacesInSight(d.Namespace, usings)
	find := func(lookup wire.Lookup, qualifier string) (string, solve.Def) {
		index := *solve.Derive(v.SymbolSet(lookup), newByScope)
		for _, namespace := range namespaces {
			var best solve.Def
			for _, other := range index[joinScopes(namespace, qualifier)] {
				isOwn := other.File.Path == d.File.Path
				if (isOwn || best.Symbol == nil && !symbol.IsSource(other.File.Path)) && v.Within(other.File.Repos) {
					best = other
				}
			}
			if best.Symbol != nil {
				return symbol.Join(namespace, d.Qualifier), best
			}
		}
		return "", solve.Def{}
	}
	if scope, declaration = find(wire.Lookup{Name: d.Name}, d.Qualifier); scope != "" {
		return scope, declaration
	}
	outermost, _, _ := strings.Cut(d.Qualifier, "::")
	scope, _ = find(wire.Lookup{Name: outermost, Kind: wire.LookupTypes}, "")
	return cmp.Or(scope, d.Scope), solve.Def{}
}

func joinScopes(outer, inner string) string {
	if inner == "" {
		return outer
	}
	return symbol.Join(outer, inner)
}

// namespacesInSight lists a namespace and those around it, and then those that a file's using-directives may name.
func namespacesInSight(namespace string, usings []symbol.Using) []string {
	const maxNamespaces = 256
	namespaces := []string{namespace}
	for namespace != "" {
		namespace, _ = symbol.Split(namespace)
		namespaces = append(namespaces, namespace)
	}
	for _, using := range usings {
		for _, outer := range namespaces {
			if len(namespaces) < maxNamespaces {
				namespaces = append(namespaces, symbol.Join(outer, strings.TrimPrefix(using.Namespace, "::")))
			}
		}
	}
	return namespaces
}

// reposOf returns those that have any of some matches.
func reposOf(matches []solve.Match) *roaring.Bitmap {
	repos := roaring.New()
	for i := range matches {
		repos.Or(matches[i].Repos)
	}
	return repos
}
