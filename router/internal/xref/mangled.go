package xref

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/cxx"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/spelling"
)

// maxTestMatches bounds the symbols in tests that a mangled name leads to. Thousands of tests have a foo().
const maxTestMatches = 8

// mangled returns the target of the C++ declaration that has a mangled name. It covers only the repos that have one.
func (r *Resolver) mangled(
	ctx context.Context, text string, repos *roaring.Bitmap, allOverloads bool,
) (*Target, error) {
	t := &Target{resolver: r, Name: text, isExact: true}
	if d, isMangled := spelling.Demangle(text); isMangled {
		scope, name := splitDemangled(d.Name)
		t.Name = name
		named, err := r.Cxx.Named(ctx, name, "::"+scope, repos)
		if err != nil {
			return nil, err
		}
		named = slices.DeleteFunc(named, func(m solve.Match) bool {
			return m.Kind == symbol.Macro || m.Entity.Name != d.Name || d.IsFunction != cxx.IsFunction(&m)
		})
		if t.Matches, err = r.withoutManyTests(ctx, named, repos); err != nil {
			return nil, err
		}
		if d.IsFunction && !allOverloads {
			if err := t.chooseOverload(ctx, &d, repos); err != nil {
				return nil, err
			}
		}
	}
	t.finish()
	t.Repos = t.MatchedRepos()
	return t, nil
}

// splitDemangled is symbol.Split for a name that may be a conversion to a qualified type.
func splitDemangled(qualified string) (scope, name string) {
	if scope, conversion, found := strings.Cut(qualified, "::operator "); found {
		return scope, "operator " + conversion
	}
	return symbol.Split(qualified)
}

// inEachRepo narrows some matches, in each repo, to those that a rule picks from the ones that the repo has.
func (r *Resolver) inEachRepo(
	ctx context.Context, matches []solve.Match, repos *roaring.Bitmap, pick func([]solve.Match) []solve.Match,
) (picked []solve.Match, _ error) {
	outcomes, err := solve.One(ctx, r.Index, repos, func(v *solve.View) []solve.Match {
		return pick(slices.DeleteFunc(slices.Clone(matches), func(m solve.Match) bool { return !v.Within(m.Repos) }))
	})
	merged := &Target{}
	for _, outcome := range outcomes {
		for _, m := range outcome.Results[0] {
			m.Repos = outcome.Repos
			merged.merge(m)
		}
	}
	return merged.Matches, err
}

// withoutManyTests keeps the matches in tests only where they are few, and there is no other.
func (r *Resolver) withoutManyTests(
	ctx context.Context, matches []solve.Match, repos *roaring.Bitmap,
) ([]solve.Match, error) {
	return r.inEachRepo(ctx, matches, repos, func(own []solve.Match) []solve.Match {
		outside := slices.DeleteFunc(slices.Clone(own), func(m solve.Match) bool { return m.File.Test })
		if len(outside) > 0 || len(own) > maxTestMatches {
			return outside
		}
		return own
	})
}

// chooseOverload narrows the target's functions to the one whose parameters fit best.
// In a repo where none fits, as after a change of the signature, all are guesses.
func (t *Target) chooseOverload(ctx context.Context, d *spelling.Demangled, repos *roaring.Bitmap) error {
	mayFit := slices.DeleteFunc(slices.Clone(t.Matches), func(m solve.Match) bool {
		// What the front end found has no count, and a pack counts as one parameter.
		s := m.Symbol.Signature
		return s != symbol.Signature{} && s.Accepted != symbol.AnyNumber && int(s.Accepted) != len(d.Parameters)
	})
	functions, err := t.resolver.Cxx.Functions(ctx, mayFit)
	if err != nil {
		return err
	}
	fit := func(m solve.Match) int {
		if m.Exact == nil {
			return 0
		}
		return d.Fit(m.Exact.Parameters())
	}
	t.Matches, err = t.resolver.inEachRepo(ctx, slices.Concat(functions, t.Matches), repos,
		func(own []solve.Match) []solve.Match {
			if len(own) == 0 {
				return nil
			}
			best := slices.MaxFunc(own, func(a, b solve.Match) int { return cmp.Compare(fit(a), fit(b)) })
			bestFit := fit(best)
			own = slices.DeleteFunc(own, func(m solve.Match) bool { return fit(m) < bestFit })
			switch {
			case bestFit == 0:
				return asGuesses(own, "no overload has the parameter types of the mangled name")
			case slices.ContainsFunc(own, func(m solve.Match) bool { return m.Entity.Overload != best.Entity.Overload }):
				return asGuesses(own, "the parameter types of the mangled name fit several overloads")
			}
			return own
		})
	return err
}

func asGuesses(matches []solve.Match, reason string) []solve.Match {
	for i := range matches {
		matches[i].Resolved = false
		matches[i].Reason = reason
	}
	return matches
}
