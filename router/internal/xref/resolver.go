// Package xref finds what a name or a position refers to, repo by repo, and classifies the occurrences of that name.
//
// It picks a resolver by language, and links the results:
//
//   - solve runs any resolver for many repos at once, and defines the data that they return.
//   - cxx resolves C and C++.
//   - tablegen resolves TableGen.
//   - profile has LLVM's naming rules. link.go follows those that need only a record's name.
//   - spelling follows the others, and finds intrinsics, operations, flags and so on. spelled.go makes targets of them.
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
	"github.com/tine-search/tine/router/internal/xref/spelling"
	"github.com/tine-search/tine/router/internal/xref/tablegen"
)

// A Resolver resolves names in all languages, for one request. It is not safe for concurrent use.
type Resolver struct {
	*solve.Index
	// Cxx answers the questions that only C and C++ have, such as calls and includes.
	Cxx *cxx.Resolver
	// Spellings finds LLVM's own names.
	Spellings *spelling.Finder
	tablegen  *tablegen.Resolver
}

// NewResolver returns a resolver that reads from an index.
func NewResolver(index *solve.Index, cxx *cxx.Resolver, spellings *spelling.Finder) *Resolver {
	records := tablegen.NewResolver(index, spellings.Programs)
	return &Resolver{Index: index, Cxx: cxx, Spellings: spellings, tablegen: records}
}

// hasResolver reports whether a language is resolved by scope, and not by name alone.
func hasResolver(syntax symbol.Syntax) bool {
	return syntax == symbol.CFamily || syntax == symbol.TableGen
}

// match is the solve.MatchFunc for a symbol in any language.
func (r *Resolver) match(v *solve.View, d solve.Def) (solve.Match, bool) {
	if d.File.Syntax == symbol.CFamily {
		return r.Cxx.Match(v, d)
	}
	return solve.FileLocalMatch(v, d)
}

// Named returns the target of a name, which may be unqualified, or qualified in part or in full.
// With a list of parameters it means one overload, unless allOverloads is set.
func (r *Resolver) Named(ctx context.Context, text string, repos *roaring.Bitmap, allOverloads bool) (*Target, error) {
	t := &Target{resolver: r, Repos: repos}
	name, parameters := cxx.SplitName(text)
	t.Qualifier, t.Name = symbol.Split(name)
	if t.Qualifier == "" && strings.HasPrefix(name, "::") {
		t.Qualifier = "::"
	}
	t.NameOnly = t.Qualifier == ""
	defer t.finish()

	var err error
	if t.Matches, err = r.Cxx.Named(ctx, t.Name, t.Qualifier, repos); err != nil {
		return nil, err
	}
	if parameters != "" && !allOverloads && len(t.Matches) > 0 {
		narrowed, isList, err := r.Cxx.Overload(ctx, t.Matches, parameters)
		switch {
		case err != nil:
			return nil, err
		case isList:
			t.Matches = narrowed
			t.NameOnly = false
			t.isExact = true
			return t, nil
		}
	}
	inOthers, err := r.namedOutsideCxx(ctx, t)
	if err != nil {
		return nil, err
	}
	t.Matches = append(t.Matches, inOthers...)
	if t.NameOnly {
		return t, t.addPastedRecords(ctx)
	}
	return t, t.addInheritedFields(ctx)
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
	err := t.add(ctx, t.Repos, func(v *solve.View) []solve.Match {
		if v.Within(definedElsewhere) {
			return tablegen.Matches(v, t.resolver.tablegen.PastedByFullName(v, t.Name), 0)
		}
		return tablegen.Matches(v, t.resolver.tablegen.Pasted(v, t.Name), 0)
	})
	if err != nil || len(t.Matches) > 0 {
		return err
	}
	find, err := t.resolver.tablegen.Unhinted(ctx, t.Name)
	if err != nil {
		return err
	}
	return t.add(ctx, t.Repos, func(v *solve.View) []solve.Match { return tablegen.Matches(v, find(v), 0) })
}

// At returns the target of a use in a file that is not C or C++, for some of the repos that have the file.
func (r *Resolver) At(ctx context.Context, file *solve.File, use *cuse.Use, repos *roaring.Bitmap) (*Target, error) {
	t := &Target{resolver: r, Name: use.Name, Repos: repos, usedIn: file.Path}
	var err error
	switch {
	case tablegen.Handles(file, use):
		err = t.add(ctx, repos, func(v *solve.View) []solve.Match { return r.tablegen.At(v, file, use) })
		if use.Form == cuse.Local {
			t.local = new(file.At(use.LocalLine, use.LocalColumn))
		}
	case len(use.Path) > 0 && use.Path[0].Text != use.Name:
		return r.Named(ctx, use.Path[0].Text, repos, true)
	default:
		err = t.addByName(ctx, file, use)
	}
	t.finish()
	return t, err
}

// AtCxx returns the targets of a place in a C or C++ file, one for each set of its repos that agree.
// The column may be zero.
func (r *Resolver) AtCxx(
	ctx context.Context, file *solve.File, line, column int, allOverloads bool,
) ([]*Target, error) {
	meanings, err := r.Cxx.At(ctx, file, line, column)
	var targets []*Target
	for _, m := range meanings {
		t := &Target{resolver: r, Name: m.Name, Qualifier: m.Qualifier, Repos: m.Repos, usedIn: file.Path}
		t.usedAt = &place{file, line}
		t.Matches = m.Matches
		t.isExact = m.Qualifier == ""
		if allOverloads && len(m.Matches) > 0 && cxx.IsFunction(&m.Matches[0]) {
			if t.Matches, err = r.Cxx.Overloads(ctx, m.Matches); err != nil {
				return nil, err
			}
		}
		t.finish()
		targets = append(targets, t)
	}
	return targets, err
}

// Of returns the target that is the one entity of a C or C++ match.
func (r *Resolver) Of(ctx context.Context, m *solve.Match) (t *Target, err error) {
	t = &Target{resolver: r, Name: m.Name, Repos: m.Repos, isExact: true}
	t.Matches, err = r.Cxx.Complete(ctx, m)
	t.finish()
	return t, err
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

// Hierarchy returns what is above and below a target's classes, methods and records.
// It also drops the target's matches that only repeat a class: its constructors and forward declarations.
func (r *Resolver) Hierarchy(ctx context.Context, t *Target, bounds *solve.Bounds) (solve.Hierarchy, error) {
	t.Matches = cxx.DropRedundant(t.Matches)
	t.finish()
	hierarchy, err := r.Cxx.Hierarchy(ctx, t.Matches, bounds)
	if err != nil {
		return solve.Hierarchy{}, err
	}
	records, err := r.tablegen.Hierarchy(ctx, t.Matches, bounds)
	hierarchy.Bases = mergeByDepth(hierarchy.Bases, records.Bases)
	hierarchy.Derived = mergeByDepth(hierarchy.Derived, records.Derived)
	return hierarchy, err
}

func mergeByDepth(a, b []solve.Relative) []solve.Relative {
	merged := slices.Concat(a, b)
	slices.SortStableFunc(merged, func(a, b solve.Relative) int { return a.Depth - b.Depth })
	return merged
}
