package cxx

// This file looks beyond a translation unit: for definitions, as a linker does, and for guesses by name.

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

const (
	// An entity's matches have the ranks below ranksPerEntity: its own, and then definitions that compete.
	ranksPerEntity = 2
	maxRank        = 1 << 20
	// maxDefiners bounds the files, for each repo, that are analysed to find a definition.
	maxDefiners = 4

	severalDefinitions = "several files define it"
	standardLibrary    = "the compiler's standard library may be another"
)

// withDefinitions returns the declarations of an entity, and its definition if another translation unit has that.
func (r *Resolver) withDefinitions(
	ctx context.Context, a *analysis, e *sema.Entity, confidence sema.Confidence,
) ([]solve.Match, error) {
	own := a.matches(e, confidence)
	if len(own) == 0 || e.Sites[0].IsDefinition || e.IsLocal || e.IsPure {
		return own, nil
	}
	found, err := r.index.Lookup(ctx, wire.Lookup{Name: e.OwnName})
	if err != nil {
		return nil, err
	}
	candidates := definerCandidates(found[0], e, &own[0])
	own = append(own, a.friendDeclarations(found[0], own[0])...)
	definitions, err := r.verify(ctx, candidates, a.repos, confidence, func(other *sema.Entity) bool {
		return other.Sites[0].IsDefinition && other.Is(e)
	})
	seen := roaring.New()
	repeated := roaring.New()
	for i := range definitions {
		repeated.Or(roaring.And(seen, definitions[i].Repos))
		seen.Or(definitions[i].Repos)
	}
	for _, m := range definitions {
		m.Entity = own[0].Entity
		m.Exact = e
		rival := m
		rival.Repos = roaring.And(m.Repos, repeated)
		rival.Resolved = false
		rival.Reason = severalDefinitions
		if e.Kind != symbol.Class {
			// A function's declaration is certain, but a class's says nothing.
			rival.Rank = 1
		}
		m.Repos = roaring.AndNot(m.Repos, repeated)
		own = append(own, m, rival)
	}
	return slices.DeleteFunc(own, func(m solve.Match) bool { return m.Repos.IsEmpty() }), err
}

// friendDeclarations returns those that repeat a declaration. The front end reads a class only when it needs a member.
func (a *analysis) friendDeclarations(named []solve.Def, declaration solve.Match) (friends []solve.Match) {
	at := slices.IndexFunc(named, func(d solve.Def) bool { return d.Location() == declaration.Location() })
	for _, d := range named {
		isRepeat := at >= 0 && d.Flags&symbol.Friend != 0 && d != named[at] && d.Scope == named[at].Scope &&
			d.Signature == named[at].Signature
		if isRepeat && d.File.Repos.Intersects(a.repos) && a.locate(d.File.Path) != nil {
			friend := declaration
			friend.Def = d
			friend.Signature = ""
			friend.Repos = roaring.And(friend.Repos, d.File.Repos)
			friends = append(friends, friend)
		}
	}
	return friends
}

// definerCandidates returns the definitions that outlines offer for a declaration, the likeliest first.
func definerCandidates(named []solve.Def, e *sema.Entity, declaration *solve.Match) (candidates []solve.Def) {
	var signature *symbol.Signature
	for _, d := range named {
		if d.Location() == declaration.Location() {
			signature = &d.Signature
		}
		if mayDefine(d, e, declaration) {
			candidates = append(candidates, d)
		}
	}
	isSpelledAlike := func(d solve.Def) bool { return signature != nil && d.Signature.Hash == signature.Hash }
	if e.Parameters() != "" {
		candidates = slices.DeleteFunc(candidates, func(d solve.Def) bool {
			return e.MaxArguments >= 0 && int(d.Signature.Accepted) != e.MaxArguments
		})
		// An overload that is spelled like the declaration rules out the others of its repos.
		alike := roaring.New()
		for _, d := range candidates {
			if isSpelledAlike(d) && d.Scope == declaration.Scope {
				alike.Or(d.File.Repos)
			}
		}
		candidates = slices.DeleteFunc(candidates, func(d solve.Def) bool {
			return !isSpelledAlike(d) && d.File.Repos.AndCardinality(alike) == d.File.Repos.GetCardinality()
		})
	}
	slices.SortStableFunc(candidates, func(a, b solve.Def) int {
		return cmp.Or(
			prefer(a.Scope == declaration.Scope, b.Scope == declaration.Scope), prefer(isSpelledAlike(a), isSpelledAlike(b)),
			compareNearness(declaration.File.Path, a.File.Path, b.File.Path),
		)
	})
	return candidates
}

// mayDefine says whether a symbol of an outline may be the definition for an entity's declaration.
func mayDefine(d solve.Def, e *sema.Entity, declaration *solve.Match) bool {
	isHidden := d.Flags&symbol.Hint != 0 || d.Flags&symbol.Local != 0 && !e.IsInternal ||
		d.File.Test && !declaration.File.Test
	return d.Role == symbol.Definition && d.Kind != symbol.Typedef && !isHidden && hasCategoryOf(d, e) &&
		d.File.Repos.Intersects(declaration.Repos) && mayBeIn(d, declaration.Scope)
}

// hasCategoryOf says whether a symbol is of C or C++, and in the same category as an entity.
func hasCategoryOf(d solve.Def, e *sema.Entity) bool {
	return d.File.Syntax == symbol.CFamily && solve.CategoryOf(d.Kind) == solve.CategoryOf(e.Kind)
}

// mayBeIn allows for the namespaces that an outline cannot see: those of using-directives, macros and includers.
func mayBeIn(d solve.Def, scope string) bool {
	if d.Qualifier != "" {
		_, written := symbol.Split(d.Qualifier)
		_, owner := symbol.Split(scope)
		return written == owner
	}
	return d.Scope == "" || symbol.EndsWith(scope, d.Scope) || strings.HasPrefix(scope, d.Scope+"::") && !isMember(d)
}

// prefer sorts what meets a condition first.
func prefer(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func compareNearness(to, a, b string) int {
	return cmp.Or(prefer(a == to, b == to), prefer(stem(a) == stem(to), stem(b) == stem(to)),
		sharedDirectories(b, to)-sharedDirectories(a, to))
}

// verify analyses the first few candidates of each repo, and returns those that declare a wanted entity.
func (r *Resolver) verify(
	ctx context.Context, candidates []solve.Def, repos *roaring.Bitmap, confidence sema.Confidence,
	isWanted func(*sema.Entity) bool,
) (matches []solve.Match, _ error) {
	var sites []site
	quota := newQuota(repos, maxDefiners)
	for _, d := range candidates {
		if t := siteOf(d, quota.take(d.File.Repos)); !t.repos.IsEmpty() {
			sites = append(sites, t)
		}
	}
	results, err := r.analyzeSites(ctx, sites, task{})
	for _, a := range slices.Concat(results...) {
		for use := range a.declared {
			if e := use.Entities[0]; isWanted(e) {
				if m, isInRepo := a.matchOfDeclaration(use, confidence); isInRepo {
					matches = append(matches, m)
					break
				}
			}
		}
	}
	return matches, err
}

// matchOfDeclaration returns the match for the very place of a use that declares something.
func (a *analysis) matchOfDeclaration(use *sema.Use, confidence sema.Confidence) (solve.Match, bool) {
	e := use.Entities[0]
	for i := range e.Sites {
		if site := &e.Sites[i]; site.File.Path == a.source.Path && site.Offset <= use.Offset && use.Offset <= site.Offset+1 {
			return a.matchAt(e, site, confidence)
		}
	}
	return solve.Match{}, false
}

// implementations returns a repo's own declarations of something that the translation unit takes from a profile,
// as when it has the sources of a standard library.
func (r *Resolver) implementations(
	ctx context.Context, from *solve.File, e *sema.Entity, repos *roaring.Bitmap,
) ([]solve.Match, error) {
	found, err := r.index.Lookup(ctx, wire.Lookup{Name: e.OwnName})
	if err != nil {
		return nil, err
	}
	scope, _ := symbol.Split(e.Name)
	var candidates []solve.Def
	for _, d := range found[0] {
		isPublic := !d.File.Test && !symbol.IsSource(d.File.Path) && d.Flags&(symbol.Hint|symbol.Specialization) == 0
		if isPublic && hasCategoryOf(d, e) && mayBeIn(d, scope) && accepts(d, e.MinArguments) {
			candidates = append(candidates, d)
		}
	}
	slices.SortStableFunc(candidates, func(a, b solve.Def) int {
		return cmp.Or(
			prefer(a.Role == symbol.Definition, b.Role == symbol.Definition),
			prefer(stem(a.File.Path) == e.OwnName, stem(b.File.Path) == e.OwnName),
			compareNearness(from.Path, a.File.Path, b.File.Path),
		)
	})
	hasSameName := func(other *sema.Entity) bool { return other.Name == e.Name }
	matches, err := r.verify(ctx, candidates, repos, sema.Resolved, hasSameName)
	for i := range matches {
		matches[i] = byName(matches[i])
		matches[i].Resolved = false
		matches[i].Reason = standardLibrary
		matches[i].Rank = i
	}
	return matches, err
}

// accepts says whether a symbol can be used with a number of arguments, which is negative if it is not known.
func accepts(d solve.Def, arguments int) bool {
	isFunction := d.Kind == symbol.Function || d.Kind == symbol.Method
	return arguments < 0 || !isFunction || arguments <= int(d.Signature.Accepted) &&
		(d.Role == symbol.Definition && d.Qualifier != "" || int(d.Signature.Required) <= arguments)
}

// guess returns the symbols that a use which the front end could not resolve may mean, the nearest first.
func (r *Resolver) guess(
	ctx context.Context, from *solve.File, use *sema.Use, repos *roaring.Bitmap,
) ([]solve.Match, error) {
	qualifier := use.Qualifier
	if use.IsMember {
		qualifier = ""
	}
	matches, err := r.Named(ctx, use.Name, qualifier, repos)
	matches = slices.DeleteFunc(matches, func(m solve.Match) bool { return !mayMean(from, use, &m) })
	var used []string
	if len(matches) > 1 && err == nil {
		used, err = r.usedNamespaces(ctx, from)
	}
	isQualified := func(m *solve.Match) bool { return use.Qualifier != "" && hasQualifier(m, use.Qualifier) }
	// An entity is as near as the nearest of its symbols.
	slices.SortStableFunc(matches, func(a, b solve.Match) int {
		return cmp.Or(
			prefer(isQualified(&a), isQualified(&b)),
			compareNearness(from.Path, a.File.Path, b.File.Path),
			prefer(slices.Contains(used, a.Namespace), slices.Contains(used, b.Namespace)), solve.CompareDefs(a.Def, b.Def),
		)
	})
	ranks := map[solve.Entity]int{}
	for i := range matches {
		m := &matches[i]
		if _, isRanked := ranks[m.Entity]; !isRanked {
			ranks[m.Entity] = len(ranks)
		}
		m.Resolved = false
		m.Reason = use.Confidence.String()
		m.Rank = ranks[m.Entity]
	}
	return matches, err
}

// usedNamespaces returns those that a file's using-directives name.
func (r *Resolver) usedNamespaces(ctx context.Context, f *solve.File) ([]string, error) {
	outline, err := r.index.Outline(ctx, f)
	if err != nil {
		return nil, err
	}
	return namespacesInSight("", outline.Usings())[1:], nil
}

// mayMean says whether nothing rules out that a use which was not resolved means a match.
func mayMean(from *solve.File, use *sema.Use, m *solve.Match) bool {
	isElsewhere := m.File.Path != from.Path && symbol.IsSource(m.File.Path)
	switch {
	case use.IsInCondition:
		return m.Kind == symbol.Macro && (!isElsewhere || !symbol.IsSource(from.Path))
	case isElsewhere && (m.Entity.Path != "" || m.File.Test), m.Exact != nil && m.Exact.IsLocal, !takes(m, use.Arguments):
		return false
	case use.Confidence == sema.Dependent && isInAnotherFunction(m, use):
		return false
	}
	return fitsScope(from, use, m)
}

// fitsScope says whether a match is in a scope where a use may find it.
func fitsScope(from *solve.File, use *sema.Use, m *solve.Match) bool {
	isInClass := m.Kind == symbol.Method || m.Kind == symbol.Field || isMember(m.Def)
	switch {
	case use.IsMember:
		return isInClass && m.Entity.Category == symbol.Other && (!use.IsInProfile || hasQualifier(m, use.Qualifier))
	case use.Qualifier != "":
		return hasQualifier(m, use.Qualifier) || use.Confidence == sema.Dependent && isInClass ||
			use.Confidence == sema.UnknownBase && isInClass
	}
	return !isInClass || use.Confidence != sema.NotDeclared || symbol.IsFragment(from.Path)
}

func isInAnotherFunction(m *solve.Match, use *sema.Use) bool {
	return m.Flags&symbol.InFunction != 0 && use.Enclosing != nil && !strings.HasPrefix(m.Scope, use.Enclosing.Name+"::")
}

func takes(m *solve.Match, arguments int) bool {
	e := m.Exact
	if e == nil {
		return m.Signature != "" || accepts(m.Def, arguments)
	}
	isFunction := e.Kind == symbol.Function || e.Kind == symbol.Method
	return arguments < 0 || !isFunction || e.Parameters() == "" ||
		arguments >= e.MinArguments && (e.MaxArguments < 0 || arguments <= e.MaxArguments)
}
