package tablegen

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/symbol"
	td "github.com/tine-search/tine/internal/lang/tablegen"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A Candidate is a file whose statements may create a record, in some repos.
type Candidate struct {
	File  *solve.File
	Repos *roaring.Bitmap
	// IsCertain is unset if it takes the file's whole program to tell.
	IsCertain bool
}

// Candidates returns the files that may create a record of a name, by path.
// Selects gives the repos that a file counts in.
func (r *Resolver) Candidates(
	ctx context.Context, name string, repos *roaring.Bitmap, selects func(*solve.File) *roaring.Bitmap,
) ([]Candidate, error) {
	found, err := solve.One(ctx, r.index, repos, func(base *solve.View) []solve.Def {
		v := r.view(base)
		starts := v.hintsOf(name, td.KeysFor(name))
		for _, literal := range v.literalGlobals(name, symbol.Record) {
			if literal.Kind == symbol.Record {
				starts = append(starts, literal.Def)
			}
		}
		return starts
	})
	if err != nil || len(found) == 0 {
		return nil, err
	}
	starts := found[0].Results[0]
	slices.SortStableFunc(starts, compareFiles)
	var jobs []solve.Job[*Candidate]
	for _, inFile := range byFile(starts) {
		jobs = append(jobs, solve.Job[*Candidate]{
			Repos: roaring.And(selects(inFile[0].File), repos), Steps: 1,
			Run: func(v *solve.View, _ int) *Candidate { return r.view(v).candidate(name, inFile) },
		})
	}
	outcomes, err := solve.Solve(ctx, r.index, jobs)
	var candidates []Candidate
	for _, outcome := range slices.Concat(outcomes...) {
		if c := outcome.Results[0]; c != nil {
			c.Repos = outcome.Repos
			candidates = append(candidates, *c)
		}
	}
	return candidates, err
}

// candidate returns nil if the statements at some symbols of one file do not create a name.
func (v *view) candidate(name string, starts []solve.Def) *Candidate {
	c := &Candidate{File: starts[0].File}
	// The outline has the whole name, so there is nothing to expand.
	c.IsCertain = slices.ContainsFunc(starts, func(d solve.Def) bool { return d.Name == name && d.Type == "" })
	if c.IsCertain {
		return c
	}
	expansions := v.expandIn(name, starts, false)
	if len(expansions) == 0 {
		return nil
	}
	c.IsCertain = slices.ContainsFunc(expansions, func(e expansion) bool { return e.Resolved })
	return c
}

func compareFiles(a, b solve.Def) int {
	return cmp.Or(strings.Compare(a.File.Path, b.File.Path), slices.Compare(a.File.Blob[:], b.File.Blob[:]))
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
