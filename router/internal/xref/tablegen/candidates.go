package tablegen

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/symbol"
	td "github.com/tine-search/tine/internal/lang/tablegen"
	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A candidate is a file that may define a record or a class in some repos. Its program will tell.
type candidate struct {
	path      string
	namespace syntax.Namespace
	repos     *roaring.Bitmap
}

// candidates returns the files in which the statements at some symbols may define a name.
// Those of records are first, by path, and then those of classes.
func (r *Resolver) candidates(
	ctx context.Context, name string, starts []solve.Def, repos *roaring.Bitmap, selects Selector,
) (candidates []candidate, _ error) {
	records := slices.SortedStableFunc(slices.Values(starts), func(a, b solve.Def) int {
		return cmp.Or(strings.Compare(a.File.Path, b.File.Path), slices.Compare(a.File.Blob[:], b.File.Blob[:]))
	})
	classes := slices.DeleteFunc(slices.Clone(records), func(d solve.Def) bool { return d.Kind != symbol.Class })
	records = slices.DeleteFunc(records, func(d solve.Def) bool { return d.Kind != symbol.Record })
	runs := slices.Concat(byFile(records), byFile(classes))
	jobs := make([]solve.Job[bool], len(runs))
	for i, starts := range runs {
		jobs[i] = solve.Job[bool]{
			Repos: roaring.FastAnd(repos, starts[0].File.Repos, selects(starts[0].File)), Steps: 1,
			Run: func(v *solve.View, _ int) bool { return r.view(v).mayDefine(name, starts) },
		}
	}
	outcomes, err := solve.Solve(ctx, r.index, jobs)
	if err != nil {
		return nil, err
	}
	for i, starts := range runs {
		c := candidate{path: starts[0].File.Path, repos: roaring.New()}
		if starts[0].Kind == symbol.Class {
			c.namespace = syntax.Classes
		}
		for _, outcome := range outcomes[i] {
			if outcome.Results[0] {
				c.repos.Or(outcome.Repos)
			}
		}
		last := len(candidates) - 1
		if last >= 0 && candidates[last].path == c.path && candidates[last].namespace == c.namespace {
			candidates[last].repos.Or(c.repos)
		} else if !c.repos.IsEmpty() {
			candidates = append(candidates, c)
		}
	}
	return candidates, nil
}

// outlinedStarts returns the definitions of a name and the hints that it fits, in all the selected repos.
func (r *Resolver) outlinedStarts(ctx context.Context, name string, repos *roaring.Bitmap) ([]solve.Def, error) {
	found, err := solve.One(ctx, r.index, repos, func(v *solve.View) []solve.Def {
		starts := r.view(v).hintsOf(name, td.KeysFor(name))
		for _, d := range v.Lookup(inTableGen(name)) {
			if d.Role == symbol.Definition && (isGlobal(d, symbol.Record) || isGlobal(d, symbol.Class)) {
				starts = append(starts, d)
			}
		}
		return starts
	})
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return found[0].Results[0], nil // Nothing above partitions the repos.
}

// mayDefine reports whether the statements at some symbols of one file may define a name.
func (v *view) mayDefine(name string, starts []solve.Def) bool {
	hasWholeName := func(d solve.Def) bool { return d.Name == name && d.Type == "" }
	return slices.ContainsFunc(starts, hasWholeName) || len(v.expandIn(name, starts, false)) > 0
}

// byFile splits symbols into runs of one file.
func byFile(defs []solve.Def) (runs [][]solve.Def) {
	for len(defs) > 0 {
		count := 1
		for count < len(defs) && defs[count].File.FileID == defs[0].File.FileID {
			count++
		}
		runs = append(runs, defs[:count])
		defs = defs[count:]
	}
	return runs
}
