package cxx

// Many forks edit a source file, and few of them where a name is used. This file lets the other versions of a file
// share the translation units of the most widespread one.

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/headerdiff"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// A follower is the task of another version of a leader's file, about lines with the same text.
type follower struct {
	*task
	// analyses are what it has taken from the leader. Their repos are no longer the task's.
	analyses []*analysis
	// source, marks and diff are set by compareFollower. The marks are the offsets of its names.
	source *sema.Source
	marks  []int32
	diff   *headerdiff.Diff
}

// analyzeVersions is analyzeAll for tasks that show no positions but those of their uses.
func (r *Resolver) analyzeVersions(ctx context.Context, tasks []task) ([][]*analysis, error) {
	leaders := map[string]*task{}
	for i := range tasks {
		t := &tasks[i]
		if leader := leaders[t.file.Path]; leader == nil || t.repos.GetCardinality() > leader.repos.GetCardinality() {
			leaders[t.file.Path] = t
		}
	}
	followers := map[int]*follower{}
	for i := range tasks {
		if t := &tasks[i]; t.mayFollow(leaders[t.file.Path]) {
			followers[i] = &follower{task: new(*t)}
			leaders[t.file.Path].followers = append(leaders[t.file.Path].followers, followers[i])
			t.repos = roaring.New()
		}
	}
	results, err := r.analyzeAll(ctx, tasks)
	if err != nil || len(followers) == 0 {
		return results, err
	}
	rest := make([]task, len(tasks))
	for i := range rest {
		rest[i] = task{file: tasks[i].file, repos: roaring.New()}
		if followers[i] != nil {
			rest[i] = *followers[i].task
		}
	}
	own, err := r.analyzeAll(ctx, rest)
	for i, f := range followers {
		results[i] = slices.Concat(f.analyses, own[i])
	}
	return results, err
}

func (t *task) mayFollow(leader *task) bool {
	isSameLine := func(a, b *wire.Line) bool { return a.Text == b.Text && a.In == b.In && !isLong(a) }
	isPlain := t.main == nil && leader.main == nil && t.members == leader.members && symbol.IsSource(t.file.Path)
	// Where one version has most of the repos, the others are most likely forks of it, and not other releases.
	isFork := 2*t.repos.GetCardinality() <= leader.repos.GetCardinality()
	return isPlain && isFork && t.file.Blob != leader.file.Blob && slices.EqualFunc(t.lines, leader.lines, isSameLine)
}

// narrowFollowers drops the repos of the followers whose edits bear on the uses at some offsets.
func (e *environment) narrowFollowers(
	ctx context.Context, t *task, query *sema.Query, footprint *sema.Footprint,
) error {
	for _, f := range t.followers {
		if f.diff == nil && e.agreeing.Intersects(f.repos) {
			if err := e.compareFollower(ctx, f, t, query); err != nil {
				return err
			}
		}
		if f.diff != nil && (f.diff.Touches(query.Offsets) || footprint.Feels(query.File, f.diff)) {
			e.agreeing.AndNot(f.repos)
		}
	}
	return nil
}

func (r *Resolver) compareFollower(ctx context.Context, f *follower, leader *task, query *sema.Query) error {
	f.diff = &headerdiff.Diff{IsStructural: true}
	loaded, err := r.load(ctx, []wire.FileID{f.file.FileID})
	if err != nil || loaded[0] == nil {
		return err
	}
	var requires []string
	f.source = loaded[0].Source
	f.marks, requires = f.offsetsIn(loaded[0])
	isAt := func(a, b int32) bool { return f.placeOf(f.source, a) == leader.placeOf(query.File, b) }
	if len(requires) != len(query.Requires) || !slices.EqualFunc(f.marks, query.Offsets, isAt) {
		return nil
	}
	key := [2]wire.Hash{leader.file.Blob, f.file.Blob}
	if f.diff, _ = r.cache.diffs.Get(key); f.diff == nil {
		f.diff = headerdiff.Compare(query.File.File, f.source.File, isInEveryUnit)
		r.cache.diffs.Add(key, f.diff, f.diff.Size())
	}
	return nil
}

// placeOf returns which of the task's lines has an offset, and the column.
func (t *task) placeOf(source *sema.Source, offset int32) [2]int {
	number, column := source.Position(offset)
	index, _ := indexOfLine(t.lines, number)
	return [2]int{index, column}
}

func indexOfLine(lines []*wire.Line, number int) (index int, found bool) {
	return slices.BinarySearchFunc(lines, number, func(line *wire.Line, number int) int { return line.Number - number })
}

// lead gives the followers their repos of an analysis at some offsets, and takes those out of it.
func (t *task) lead(a *analysis, offsets []int32) {
	for _, f := range t.followers {
		if !a.repos.Intersects(f.repos) {
			continue
		}
		taken := &analysis{repos: roaring.And(a.repos, f.repos), source: f.source.File.File, uses: slices.Clone(a.uses)}
		for i := range taken.uses {
			// The use of a destructor may be a byte further on.
			use := &taken.uses[i]
			at, isExact := slices.BinarySearch(offsets, use.Offset)
			if !isExact {
				at--
			}
			use.Offset += f.marks[at] - offsets[at]
		}
		f.analyses = append(f.analyses, taken)
		f.repos = roaring.AndNot(f.repos, taken.repos)
		a.repos.AndNot(taken.repos)
	}
}
