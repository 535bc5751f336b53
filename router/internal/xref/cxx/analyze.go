package cxx

import (
	"cmp"
	"context"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"
	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// maxContexts bounds the includers that are tried for a file that makes no sense by itself.
const maxContexts = 3

// A task asks about some names of one file.
type task struct {
	file  *solve.File
	repos *roaring.Bitmap
	// offsets picks the names once the text is at hand.
	offsets func(*sema.Source) []int32
	// query has the options. Its files and offsets are filled in.
	query sema.Query
	// owners are classes. A file that names one is read even without what the query requires, as if an include is missing.
	owners []string
	// scopes, if set, are the words of which a file needs one for a name that is not after "." or "->" to matter.
	scopes []string
	// main, if set, is the only file in whose translation unit the names are read.
	main *solve.File
	// allContexts asks for the uses in each includer that is tried, since a list declares other names in each.
	allContexts bool
}

// An analysis has the uses of a task in some of its repos.
type analysis struct {
	repos  *roaring.Bitmap
	source *sema.Source
	uses   []sema.Use
	// environments can locate the files that the uses' entities are in.
	environments []*environment
	// pending are the offsets that another includer may do better on, and contexts counts those that were tried.
	pending  []int32
	contexts int
}

func (a *analysis) locate(path string) *solve.File {
	for _, e := range a.environments {
		if f := e.locate(path); f != nil {
			return f
		}
	}
	return nil
}

// analyzeAll runs tasks on all cores. For each, it returns analyses whose repos partition the task's.
// A file that cannot be reached has none.
func (r *Resolver) analyzeAll(ctx context.Context, tasks []task) ([][]*analysis, error) {
	results := make([][]*analysis, len(tasks))
	if len(tasks) == 1 {
		var err error
		results[0], err = r.analyze(ctx, &tasks[0])
		return results, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range tasks {
		group.Go(func() (err error) {
			results[i], err = r.analyze(ctx, &tasks[i])
			return err
		})
	}
	return results, group.Wait()
}

func (r *Resolver) analyze(ctx context.Context, t *task) (_ []*analysis, err error) {
	defer recoverPanic(t.file.Path, &err)
	if t.repos.IsEmpty() {
		return nil, nil
	}
	loaded, err := r.load(ctx, []wire.FileID{t.file.FileID})
	if err != nil || loaded[0] == nil {
		return nil, err
	}
	f := placedFile{loaded[0], t.file.Repos}
	offsets := t.offsets(f.Source)
	offsets = t.narrow(f.file, offsets)
	analyses := []*analysis{{repos: t.repos, source: f.Source, pending: offsets}}
	if t.main != nil {
		return r.refine(ctx, t, f, analyses, includer{file: t.main})
	}
	// A list has no meaning of its own. Any other file mostly has, and is read in an includer only where it has not.
	isList := symbol.IsFragment(f.Path) && !f.IsGuarded()
	if !isList {
		if analyses, err = r.refine(ctx, t, f, analyses, includer{}); err != nil {
			return nil, err
		}
	}
	if !symbol.IsSource(f.Path) || !f.info.Test && len(f.Includes()) == 0 {
		if analyses, err = r.refineInIncluders(ctx, t, f, analyses); err != nil || !isList {
			return analyses, err
		}
	}
	for _, a := range analyses {
		if a.contexts > 0 || !isList {
			a.pending = nil
		}
	}
	return r.refine(ctx, t, f, analyses, includer{})
}

// narrow drops the offsets that cannot matter, and the requirements that the file is exempt from.
func (t *task) narrow(f *file, offsets []int32) []int32 {
	if t.query.Requires == nil {
		return offsets
	}
	// In C, a header often relies on what its includers include, and a macro may make any name a member.
	isCxx := !symbol.IsFragment(f.Path) && f.NeedsCxx()
	if !isCxx && !symbol.IsSource(f.Path) || slices.ContainsFunc(t.owners, f.Mentions) {
		t.query.Requires = nil
		return offsets
	}
	if !isCxx || t.scopes == nil || slices.ContainsFunc(t.scopes[len(t.owners):], f.Mentions) {
		return offsets
	}
	return slices.DeleteFunc(offsets, func(offset int32) bool { return !sema.FollowsMemberAccess(f.Text[:offset]) })
}

func isOpen(a *analysis) bool { return len(a.pending) > 0 && a.contexts < maxContexts }

func (r *Resolver) refineInIncluders(
	ctx context.Context, t *task, f placedFile, analyses []*analysis,
) ([]*analysis, error) {
	if !slices.ContainsFunc(analyses, isOpen) {
		return analyses, nil
	}
	includers, err := r.includersOf(ctx, f.info.FileID, t.repos)
	slices.SortStableFunc(includers, func(a, b includer) int { return compareContexts(f.Path, a.file, b.file) })
	for i := 0; i < len(includers) && err == nil && slices.ContainsFunc(analyses, isOpen); i++ {
		if i == 0 || includers[i].file.FileID != includers[i-1].file.FileID {
			analyses, err = r.refine(ctx, t, f, analyses, includers[i])
		}
	}
	return analyses, err
}

// compareContexts orders the includers of a file by how likely each is to be the one that it was written for.
func compareContexts(included string, a, b *solve.File) int {
	penalty := func(f *solve.File) (total int) {
		hasOtherStem := stem(f.Path) != stem(included)
		for _, applies := range []bool{f.Test, symbol.IsFragment(f.Path), hasOtherStem, symbol.IsSource(f.Path)} {
			total <<= 1
			if applies {
				total++
			}
		}
		return total
	}
	return cmp.Or(
		penalty(a)-penalty(b), sharedDirectories(b.Path, included)-sharedDirectories(a.Path, included),
		strings.Compare(a.Path, b.Path), slices.Compare(a.Blob[:], b.Blob[:]),
	)
}

func stem(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	return name
}

func sharedDirectories(a, b string) (count int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			count++
		}
	}
	return count
}

// refine resolves what is pending in some analyses again, within an includer or, if that has no file, by itself.
func (r *Resolver) refine(
	ctx context.Context, t *task, f placedFile, analyses []*analysis, in includer,
) (refined []*analysis, _ error) {
	main := f
	query := t.query
	if in.file != nil {
		if !slices.ContainsFunc(analyses, func(a *analysis) bool { return isOpen(a) && a.repos.Intersects(in.file.Repos) }) {
			return analyses, nil
		}
		loaded, err := r.load(ctx, []wire.FileID{in.file.FileID})
		if err != nil || loaded[0] == nil {
			return analyses, err
		}
		main = placedFile{loaded[0], in.file.Repos}
		if start, _ := main.Line(in.line); in.line > 0 {
			query.Through = preprocess.Reach{File: main.File, Offset: start}
		}
	}
	query.Main = main.Source
	query.File = f.Source
	for _, a := range analyses {
		rest := a.repos.Clone()
		for len(a.pending) > 0 && (in.file == nil || isOpen(a)) && rest.Intersects(main.repos) {
			e := r.newEnvironment(roaring.And(rest, main.repos))
			e.files[main.Path] = main
			e.files[f.Path] = f
			if err := r.prefetch(ctx, e.repo, []*file{main.file}); err != nil {
				return nil, err
			}
			query.Offsets = a.pending
			query.Footprint = nil
			if !e.isAlone {
				query.Footprint = sema.NewFootprint()
			}
			uses, err := sema.Resolve(ctx, e, query)
			if err == nil {
				err = e.narrow(ctx, query.Footprint)
			}
			if err != nil {
				return nil, err
			}
			refined = append(refined, a.with(e, uses, in.file != nil, t.allContexts && symbol.IsFragment(f.Path)))
			rest.AndNot(e.agreeing)
		}
		if !rest.IsEmpty() {
			unchanged := *a
			unchanged.repos = rest
			refined = append(refined, &unchanged)
		}
	}
	return refined, nil
}

// with returns an analysis that has the uses of one more translation unit.
func (a *analysis) with(e *environment, uses []sema.Use, isContext, keepsPending bool) *analysis {
	next := &analysis{
		repos: e.agreeing, source: a.source, contexts: a.contexts, environments: append(slices.Clip(a.environments), e),
	}
	if isContext {
		next.contexts++
	}
	isSettled := map[int32]bool{}
	for i := range uses {
		use := &uses[i]
		isSettled[use.Offset] = isSettled[use.Offset] || !use.NeedsContext()
	}
	for _, use := range a.uses {
		if !isSettled[use.Offset] || !use.NeedsContext() {
			next.uses = append(next.uses, use)
		}
	}
	for _, use := range uses {
		if isSettled[use.Offset] || len(a.environments) == 0 {
			next.uses = append(next.uses, use)
		}
	}
	sema.Sort(next.uses)
	for _, offset := range a.pending {
		if settled, isResolved := isSettled[offset]; isResolved && !settled || keepsPending && isContext {
			next.pending = append(next.pending, offset)
		}
	}
	return next
}
