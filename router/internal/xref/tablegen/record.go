package tablegen

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/tablegen/eval"
	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/tablegen/program"
)

// A Selector returns the repos in which a file counts.
type Selector func(*solve.File) *roaring.Bitmap

// A Result is what was read from one record, which some repos have in the same program.
type Result[T any] struct {
	Program *program.Loaded
	Repos   *roaring.Bitmap
	IsClass bool
	Value   T
}

// Evaluate finds the records and the classes of a name, and reads from each while its program is locked.
// In a repo it takes those of tests only if there are no others.
// The results of one root file are together, and the root that the most repos have is first.
func Evaluate[T any](
	ctx context.Context, r *Resolver, name string, repos *roaring.Bitmap, selects Selector, read func(*eval.Record) T,
) ([]Result[T], error) {
	starts, err := r.outlinedStarts(ctx, name, repos)
	if err != nil {
		return nil, err
	}
	results, err := evaluateAt(ctx, r, name, starts, repos, selects, read)
	if err != nil || len(results) > 0 {
		return results, err
	}
	if starts, err = r.unhintedStarts(ctx, name); err != nil {
		return nil, err
	}
	return evaluateAt(ctx, r, name, starts, repos, selects, read)
}

func evaluateAt[T any](
	ctx context.Context, r *Resolver, name string, starts []solve.Def, repos *roaring.Bitmap, selects Selector,
	read func(*eval.Record) T,
) (results []Result[T], _ error) {
	lacking := repos.Clone()
	for _, inTests := range [...]bool{false, true} {
		candidates, err := r.candidates(ctx, name, starts, lacking, func(file *solve.File) *roaring.Bitmap {
			if file.Test != inTests {
				return roaring.New()
			}
			return selects(file)
		})
		if err != nil {
			return nil, err
		}
		found, err := evaluateIn(ctx, r.programs, candidates, name, read)
		if err != nil {
			return nil, err
		}
		for _, result := range found {
			lacking.AndNot(result.Repos)
		}
		sortByRoot(found)
		results = append(results, found...)
	}
	return results, nil
}

func sortByRoot[T any](results []Result[T]) {
	repos := map[string]int{}
	for _, result := range results {
		repos[result.Program.Root] += int(result.Repos.GetCardinality())
	}
	slices.SortStableFunc(results, func(a, b Result[T]) int {
		return cmp.Or(repos[b.Program.Root]-repos[a.Program.Root], strings.Compare(a.Program.Root, b.Program.Root))
	})
}

// A task is to look in one program for what one of its files defines.
type task struct {
	*candidate
	program *program.Loaded
}

func evaluateIn[T any](
	ctx context.Context, loader *program.Loader, candidates []candidate, name string, read func(*eval.Record) T,
) ([]Result[T], error) {
	var tasks []task
	for i := range candidates {
		c := &candidates[i]
		programs, err := loader.Containing(ctx, c.path, c.repos)
		if err != nil {
			return nil, err
		}
		for j := range programs {
			tasks = append(tasks, task{c, &programs[j]})
		}
	}
	results := make([]Result[T], len(tasks))
	err := program.InParallel(ctx, len(tasks), func(i int) error {
		t := tasks[i]
		return t.program.Run(ctx, func(records *eval.Records) {
			isClass := t.namespace == syntax.Classes
			find := records.Named
			if isClass {
				find = records.Class
			}
			// Where the program has it from another file, that file is a candidate too, or was not selected.
			if record := find(name); record != nil && record.Pos().Path() == t.path {
				results[i] = Result[T]{Program: t.program, Repos: t.program.Repos, IsClass: isClass, Value: read(record)}
			}
		})
	})
	return slices.DeleteFunc(results, func(r Result[T]) bool { return r.Program == nil }), err
}
