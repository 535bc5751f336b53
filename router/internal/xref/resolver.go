// Package xref finds what a name or a position refers to, repo by repo, and classifies the occurrences of that name.
//
// It picks a resolver by language, and links the results:
//
//   - solve runs any resolver for many repos at once, and defines the data that they return.
//   - cxx resolves C and C++.
//   - tablegen resolves TableGen.
//   - profile knows how LLVM names the C++ that it generates from TableGen, which link.go follows.
//
// All other languages are matched by name, in byname.go.
package xref

import (
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/cxx"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/tablegen"
)

// A Resolver resolves names in all languages, for one request. It is not safe for concurrent use.
type Resolver struct {
	*solve.Index
	cxx      *cxx.Resolver
	tablegen *tablegen.Resolver
}

// NewResolver returns a resolver that reads from an index.
func NewResolver(index *solve.Index) *Resolver {
	return &Resolver{Index: index, cxx: cxx.NewResolver(index), tablegen: tablegen.NewResolver(index)}
}

// hasResolver reports whether a language is resolved by scope, and not by name alone.
func hasResolver(syntax symbol.Syntax) bool {
	return syntax == symbol.CFamily || syntax == symbol.TableGen
}

// match is the solve.MatchFunc for a symbol in any language.
func (r *Resolver) match(v *solve.View, d solve.Def) (solve.Match, bool) {
	if d.File.Syntax == symbol.CFamily {
		return r.cxx.Match(v, d)
	}
	return solve.FileLocalMatch(v, d)
}

// Named returns the target of a name, which may be unqualified, or qualified in part or in full.
func (r *Resolver) Named(ctx context.Context, name string, repos *roaring.Bitmap) (*Target, error) {
	t := &Target{resolver: r, Repos: repos}
	t.Qualifier, t.Name = symbol.Split(cxx.StripArguments(name))
	if t.Qualifier == "" && strings.HasPrefix(name, "::") {
		t.Qualifier = "::"
	}
	t.NameOnly = t.Qualifier == ""

	inCxx, err := r.cxx.Named(ctx, t.Name, t.Qualifier, repos)
	if err != nil {
		return nil, err
	}
	inOthers, err := r.namedOutsideCxx(ctx, t)
	if err != nil {
		return nil, err
	}
	t.Matches = append(inCxx, inOthers...)
	if t.NameOnly {
		err = t.addPastedRecords(ctx)
	} else {
		err = t.addInheritedMembers(ctx)
	}
	t.finish()
	return t, err
}

// addInheritedMembers looks in the base classes, in the repos where no symbol is named Class::name.
func (t *Target) addInheritedMembers(ctx context.Context) error {
	unmatched := t.Repos.Clone()
	for i := range t.Matches {
		unmatched.AndNot(t.Matches[i].Repos)
	}
	inherited, err := t.resolver.cxx.Inherited(ctx, t.Name, t.Qualifier, unmatched)
	t.Matches = append(t.Matches, inherited...)
	return err
}

// addPastedRecords adds the TableGen records whose name is pasted together, and so is in no outline.
func (t *Target) addPastedRecords(ctx context.Context) error {
	// Where handwritten code in another language defines the name, a search for every piece of it is not worth its cost.
	definedElsewhere := roaring.New()
	for i := range t.Matches {
		file := t.Matches[i].File
		if file.Syntax != symbol.TableGen && !file.Test && !file.Generated {
			definedElsewhere.Or(t.Matches[i].Repos)
		}
	}
	return t.add(ctx, t.Repos, func(v *solve.View) []solve.Match {
		if v.Within(definedElsewhere) {
			return tablegen.Matches(v, t.resolver.tablegen.PastedWhole(v, t.Name), 0)
		}
		return tablegen.Matches(v, t.resolver.tablegen.Pasted(v, t.Name), 0)
	})
}

// At returns the target of a use in a file, for some of the repos that have the file.
func (r *Resolver) At(ctx context.Context, file *solve.File, use *cuse.Use, repos *roaring.Bitmap) (*Target, error) {
	t := &Target{resolver: r, Name: use.Name, Repos: repos, usedIn: file.Path}
	declaration := file.At(use.LocalLine, use.LocalColumn)
	var err error
	switch {
	case tablegen.Handles(file, use):
		err = t.add(ctx, repos, func(v *solve.View) []solve.Match { return r.tablegen.At(v, file, use) })
		if use.Form == cuse.Local {
			t.local = &declaration
		}
	case file.Syntax != symbol.CFamily:
		if len(use.Path) > 0 && use.Path[0].Text != use.Name {
			return r.Named(ctx, use.Path[0].Text, repos)
		}
		err = t.addByName(ctx, file, use)
	case use.Form == cuse.Local:
		t.local = &declaration
		t.Matches = []solve.Match{localVariable(file, use, repos)}
	default:
		t.Matches, t.Qualifier, err = r.cxx.At(ctx, file, use, repos)
	}
	t.finish()
	return t, err
}

// localVariable returns the match for a use that the shard has resolved to a local. Outlines do not list locals.
func localVariable(file *solve.File, use *cuse.Use, repos *roaring.Bitmap) solve.Match {
	variable := &symbol.Symbol{
		Name: use.Name, Kind: symbol.Variable, Role: symbol.Definition, Line: use.LocalLine, Column: use.LocalColumn,
	}
	return solve.Match{
		Def:      solve.Def{Symbol: variable, File: file},
		Entity:   solve.Entity{Name: use.Name, Path: file.Path, Syntax: file.Syntax},
		Kind:     variable.Kind,
		Role:     variable.Role,
		Repos:    repos,
		Resolved: true,
	}
}

// DeclaredByMacro finds the first of the uses that a macro turns into a declaration, as in an X-macro list.
// It returns a target for each partition of the file's repos in which there is one.
func (r *Resolver) DeclaredByMacro(ctx context.Context, file *solve.File, uses []cuse.Use) ([]*Target, error) {
	if file.Syntax != symbol.CFamily {
		return nil, nil
	}
	declared, err := r.cxx.DeclaredByMacro(ctx, file, uses)
	var targets []*Target
	for _, d := range declared {
		t := &Target{resolver: r, Name: d.Name, Repos: d.Repos}
		t.Matches = d.Matches
		t.finish()
		targets = append(targets, t)
	}
	return targets, err
}

// QualifiedNames returns the full names of some symbols of a file, whose repos must all resolve them alike.
// It looks up at most maxLookups distinct qualifiers, and leaves the rest as they are written.
func (r *Resolver) QualifiedNames(
	ctx context.Context, file *solve.File, symbols []symbol.Symbol, maxLookups int,
) ([]string, error) {
	// One sample symbol stands for all that have the same scope.
	var samples []solve.Def
	sampleOf := map[string]int{}
	for i := range symbols {
		s := &symbols[i]
		_, known := sampleOf[s.Scope]
		if file.Syntax == symbol.CFamily && s.Qualifier != "" && !known && len(samples) < maxLookups {
			sampleOf[s.Scope] = len(samples)
			samples = append(samples, solve.Def{Symbol: s, File: file})
		}
	}
	job := solve.Job[string]{Repos: file.Repos, Steps: len(samples), Run: func(v *solve.View, i int) string {
		m, _ := r.match(v, samples[i])
		scope, _ := symbol.Split(m.Entity.Name)
		return scope
	}}
	outcomes, err := solve.Solve(ctx, r.Index, []solve.Job[string]{job})
	if err != nil {
		return nil, err
	}
	names := make([]string, len(symbols))
	for i := range symbols {
		scope := symbols[i].Scope
		if sample, known := sampleOf[scope]; known && symbols[i].Qualifier != "" {
			scope = outcomes[0][0].Results[sample]
		}
		names[i] = symbol.Join(scope, symbols[i].Name)
	}
	return names, nil
}

// Hierarchy returns what is above and below a target's classes, methods and records. A maxDepth of zero means no limit.
// It also drops the target's matches that only repeat a class: its constructors and forward declarations.
func (r *Resolver) Hierarchy(ctx context.Context, t *Target, maxDepth int) (solve.Hierarchy, error) {
	t.Matches = cxx.DropRedundant(t.Matches)
	t.finish()
	hierarchy, err := r.cxx.Hierarchy(ctx, t.Name, t.Matches, t.Repos, maxDepth)
	if err != nil {
		return solve.Hierarchy{}, err
	}
	records, err := r.tablegen.Hierarchy(ctx, t.Matches, maxDepth)
	hierarchy.Bases = mergeByDepth(hierarchy.Bases, records.Bases)
	hierarchy.Derived = mergeByDepth(hierarchy.Derived, records.Derived)
	return hierarchy, err
}

func mergeByDepth(a, b []solve.Relative) []solve.Relative {
	merged := slices.Concat(a, b)
	slices.SortStableFunc(merged, func(a, b solve.Relative) int { return a.Depth - b.Depth })
	return merged
}

// OverridesAny reports whether any of a target's methods overrides another method.
func (r *Resolver) OverridesAny(ctx context.Context, t *Target) (bool, error) {
	return t.cxx.OverridesAny(ctx)
}
