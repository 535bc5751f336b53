package xref

import (
	"cmp"
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/xref/diagnostic"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/spelling"
)

// A Diagnostic is a record whose format fits a message.
type Diagnostic struct {
	spelling.Diagnostic
	Match solve.Match
}

// Diagnostics returns those that can print a message, best first.
// In each repo one is resolved at most: the best, unless another fits as well or the fit is weak.
func (r *Resolver) Diagnostics(
	ctx context.Context, readings []diagnostic.Message, repos *roaring.Bitmap,
) (ranked []Diagnostic, _ error) {
	found, err := r.Spellings.Diagnostics(ctx, readings, repos)
	if err != nil {
		return nil, err
	}
	emitters, err := r.emittersOfTies(ctx, found, repos)
	if err != nil {
		return nil, err
	}
	outcomes, err := solve.One(ctx, r.Index, repos, func(v *solve.View) (diagnostics []Diagnostic) {
		own := slices.DeleteFunc(slices.Clone(found), func(d spelling.Diagnostic) bool { return !v.Within(d.Repos) })
		ties := 0
		for ties < len(own) && own[ties].Fit.Compare(own[0].Fit) == 0 {
			ties++
		}
		uses := func(d spelling.Diagnostic) (count int) {
			for _, file := range emitters[d.Name] {
				if v.Within(file.Repos) {
					count++
				}
			}
			return count
		}
		slices.SortStableFunc(own[:ties], func(a, b spelling.Diagnostic) int { return uses(b) - uses(a) })
		for i, d := range own {
			d.Doubt = doubtOf(own, i)
			diagnostics = append(diagnostics, Diagnostic{d, r.MatchOf(v, &d.Hit)})
			diagnostics[i].Match.Rank = i
		}
		return diagnostics
	})
	for _, outcome := range outcomes {
		for _, d := range outcome.Results[0] {
			d.Match.Repos = outcome.Repos
			ranked = append(ranked, d)
		}
	}
	slices.SortStableFunc(ranked, func(a, b Diagnostic) int {
		return cmp.Or(a.Fit.Compare(b.Fit), a.Match.Rank-b.Match.Rank)
	})
	return ranked, err
}

// maxTies bounds the diagnostics whose emitters are counted, as each takes a search.
const maxTies = 32

// emittersOfTies returns the files that name each diagnostic which fits as well as another, where none fits better.
// Of those, the one that most files emit is the likeliest.
func (r *Resolver) emittersOfTies(
	ctx context.Context, found []spelling.Diagnostic, repos *roaring.Bitmap,
) (_ map[string][]*solve.File, err error) {
	emitters := map[string][]*solve.File{}
	outranked := roaring.New()
	for len(found) > 0 {
		equal := 1
		for equal < len(found) && found[equal].Fit.Compare(found[0].Fit) == 0 {
			equal++
		}
		once := roaring.New()
		twice := roaring.New()
		for _, d := range found[:equal] {
			twice.Or(roaring.And(once, d.Repos))
			once.Or(d.Repos)
		}
		twice.AndNot(outranked)
		for _, d := range found[:equal] {
			if _, isKnown := emitters[d.Name]; !isKnown && len(emitters) < maxTies && d.Repos.Intersects(twice) {
				if emitters[d.Name], err = r.Spellings.Emitters(ctx, d.Name, repos); err != nil {
					return nil, err
				}
			}
		}
		outranked.Or(once)
		found = found[equal:]
	}
	return emitters, nil
}

func doubtOf(ranked []spelling.Diagnostic, i int) string {
	switch fit := ranked[i].Fit; {
	case fit.Compare(ranked[0].Fit) > 0:
		return "another diagnostic fits the message better"
	case len(ranked) > 1 && fit.Compare(ranked[1].Fit) == 0:
		return "several diagnostics print this message"
	case fit.IsWeak:
		return api.WeakFit
	}
	return ""
}
