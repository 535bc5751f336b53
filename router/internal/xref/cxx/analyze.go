package cxx

import (
	"cmp"
	"context"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/parallel"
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
	// members, if set, narrows the offsets, which are on some lines.
	members *memberFilter
	lines   []*wire.Line
	// main, if set, is the only file in whose translation unit the names are read.
	main *solve.File
	// allContexts asks for the uses in each includer that is tried, since a list declares other names in each.
	allContexts bool
	// hidesEntities says that the caller shows no position of what the names mean, so more repos can share an analysis.
	hidesEntities bool
	// followers may share its translation units.
	followers []*follower
}

// An analysis has the uses of a task in some of its repos.
type analysis struct {
	repos  *roaring.Bitmap
	source *token.File
	uses   []sema.Use
	// units can locate the files that the uses' entities are in.
	units []unit
	// pending are the offsets that another includer may do better on, and contexts counts those that were tried.
	pending  []int32
	contexts int
}

// A unit is what is kept of a translation unit. It holds on to no parse, so the cache alone decides how long they live.
type unit struct {
	files []keptFile
	// lacking are the names of the headers that the repo does not have.
	lacking []string
}

type keptFile struct {
	info  *wire.SourceFile
	repos *roaring.Bitmap
}

// locate returns a file of the analysis, or nil for one of a profile.
func (a *analysis) locate(path string) *solve.File {
	for _, u := range a.units {
		for _, f := range u.files {
			if f.info.Path == path {
				located := &solve.File{SourceFile: *f.info}
				located.Repos = f.repos
				return located
			}
		}
	}
	return nil
}

// analyzeAll runs tasks on all cores. For each, it returns analyses whose repos partition the task's.
// A file that cannot be reached has none.
func (r *Resolver) analyzeAll(ctx context.Context, tasks []task) ([][]*analysis, error) {
	results := make([][]*analysis, len(tasks))
	err := parallel.For(ctx, len(tasks), runtime.GOMAXPROCS(0), func(i int) (err error) {
		results[i], err = r.analyze(ctx, &tasks[i])
		return err
	})
	return results, err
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
	var offsets []int32
	offsets, t.query.Requires = t.offsetsIn(f.file)
	if len(t.followers) > 0 && len(f.Includes()) == 0 {
		t.followers = nil // It may be read in its includers.
	}
	analyses := []*analysis{{repos: t.repos, source: f.File.File, pending: offsets}}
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

// offsetsIn returns the names to resolve in the task's file, and what a unit must include for them to matter.
func (t *task) offsetsIn(f *file) (offsets []int32, requires []string) {
	offsets = t.offsets(f.Source)
	isExempt := false
	if t.members != nil {
		offsets, isExempt = t.members.narrow(f, t.lines, slices.Clone(offsets))
	}
	if isExempt {
		return offsets, nil
	}
	return offsets, t.query.Requires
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
			query.Offsets = a.pending
			found, err := r.resolve(ctx, t, query, roaring.And(rest, main.repos), main, f)
			if err != nil {
				return nil, err
			}
			refined = append(refined, a.with(found, in.file != nil, t.allContexts && symbol.IsFragment(f.Path)))
			rest.AndNot(found.repos)
		}
		if !rest.IsEmpty() {
			unchanged := *a
			unchanged.repos = rest
			refined = append(refined, &unchanged)
		}
	}
	return refined, nil
}

// resolve runs the front end for the first of some repos. The analysis has those for which it would give the same.
func (r *Resolver) resolve(
	ctx context.Context, t *task, query sema.Query, repos *roaring.Bitmap, main, f placedFile,
) (*analysis, error) {
	if t.members != nil && t.members.isIrrelevant(main.file, f.file) {
		return &analysis{repos: repos}, nil
	}
	// A file that has been read before most likely has its headers in the cache.
	if !main.hasIncludeTable(r.view) {
		if err := r.prefetch(ctx, repos.Minimum(), []*file{main.file}); err != nil {
			return nil, err
		}
	}
	r.units.Add(1)
	e := r.newEnvironment(repos)
	defer e.release()
	e.add(f)
	if main.file != f.file {
		e.add(main)
	}
	for _, follower := range t.followers {
		e.agreeing.Or(follower.repos)
	}
	query.Observe = func(footprint *sema.Footprint) error {
		if err := e.narrow(ctx, footprint); err != nil {
			return err
		}
		return e.narrowFollowers(ctx, t, &query, footprint)
	}
	uses, err := sema.Resolve(ctx, e, query)
	if err != nil {
		return nil, err
	}
	shown := shownPaths(uses, f.Path, !t.hidesEntities)
	e.narrowToFiles(shown)
	kept := unit{lacking: e.lacking}
	for _, other := range e.files {
		if !t.hidesEntities || other.file == f.file || shown[other.Path] {
			kept.files = append(kept.files, keptFile{other.info, other.repos})
		}
	}
	found := &analysis{repos: e.agreeing, uses: uses, units: []unit{kept}}
	t.lead(found, query.Offsets)
	return found, nil
}

// with returns an analysis that has the uses of one more translation unit.
func (a *analysis) with(found *analysis, isContext, keepsPending bool) *analysis {
	uses := found.uses
	next := &analysis{repos: found.repos, source: a.source, contexts: a.contexts}
	next.units = slices.Concat(a.units, found.units)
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
		if isSettled[use.Offset] || len(a.units) == 0 {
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
