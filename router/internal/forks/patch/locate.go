package patch

import (
	"context"
	"path"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/router/internal/forks/patch/match"
	"github.com/tine-search/tine/router/internal/parallel"
)

// maxTries is how many of a repo's files of one base name are read.
const maxTries = 8

// A locator finds each repo's file for one file patch.
type locator struct {
	*evaluator
	patch   *filePatch
	changes *match.File
	// matched has the outcome of each content that has been read, without paths.
	matched map[version]outcome
	// withNamesakes are the repos that have several files of the file patch's base name.
	withNamesakes *roaring.Bitmap
	// outcomes has the best so far for each repo.
	outcomes map[uint32]outcome
}

type version struct {
	blob    wire.Hash
	renames int
}

// locate tries a repo's files of the right base name, from the likeliest path on, until one has the file patch's code.
// Then it searches for the hunks that are still not found. No repo's outcome depends on another's files.
func (e *evaluator) locate(ctx context.Context, t *filePatch) (map[uint32]outcome, error) {
	l := &locator{
		evaluator: e, patch: t, changes: match.NewFile(t.changes),
		matched: map[version]outcome{}, outcomes: map[uint32]outcome{},
		withNamesakes: reposWithSeveral(e.named[path.Base(t.paths[0])]),
	}
	leftOut, err := l.tryNamed(ctx)
	if err != nil {
		return nil, err
	}
	results, err := l.changes.Match(ctx, nil)
	if err != nil {
		return nil, err
	}
	absent := make(outcome, len(results))
	unchecked := make(outcome, len(results))
	for i, result := range results {
		absent[i].Result = result
		unchecked[i].Result = match.Result{Unchecked: true, Reason: "the filter leaves this file out"}
	}
	pathPasses := e.passes(&wire.File{Path: t.paths[len(t.paths)-1]})
	for repo := range roaring.Values(e.request.Selected) {
		switch {
		case l.outcomes[repo] != nil:
		case leftOut.Contains(repo) || !pathPasses:
			l.outcomes[repo] = unchecked
		default:
			l.outcomes[repo] = absent
		}
	}
	if e.searchesText {
		err = l.searchHunks(ctx)
	}
	return l.outcomes, err
}

// tryNamed tries the candidates one rank at a time. It returns the repos whose file the filter leaves out.
func (l *locator) tryNamed(ctx context.Context) (leftOut *roaring.Bitmap, _ error) {
	leftOut = roaring.New()
	undecided := l.request.Selected.Clone()
	tries := map[uint32]int{}
	for all := l.candidates(l.patch); len(all) > 0 && !undecided.IsEmpty(); {
		var round []candidate
		exhausted := roaring.New()
		for first := all[0].rank; len(all) > 0 && all[0].rank == first; all = all[1:] {
			c := all[0]
			if !c.Repos.Intersects(undecided) {
				continue
			}
			repos := roaring.And(c.Repos, undecided)
			// Directories are alike in their build files and test settings, so among those only a search will do.
			if c.rank == (rank{common: 1}) {
				if repos.AndNot(l.withNamesakes); repos.IsEmpty() {
					continue
				}
			}
			if !l.passes(c.File) {
				if c.isNamed() {
					leftOut.Or(repos)
					exhausted.Or(repos)
				}
				continue
			}
			c.File = new(*c.File)
			c.Repos = repos
			round = append(round, c)
			for repo := range roaring.Values(repos) {
				if tries[repo]++; tries[repo] == maxTries {
					undecided.Remove(repo)
				}
			}
		}
		decided, err := l.tryRound(ctx, round)
		if err != nil {
			return nil, err
		}
		undecided.AndNot(decided)
		undecided.AndNot(exhausted)
	}
	return leftOut, nil
}

// tryRound gives each repo the best of its candidates, and returns the repos that need try no other.
func (l *locator) tryRound(ctx context.Context, round []candidate) (decided *roaring.Bitmap, _ error) {
	found, err := l.match(ctx, round)
	if err != nil {
		return nil, err
	}
	decided = roaring.New()
	for i, c := range round {
		support := found[i].support()
		repos := l.credibleIn(&c, found[i])
		// A file that is added or deleted, and has other content, has not moved.
		if support > 0 || c.isNamed() && !found[i].lacksAll() {
			decided.Or(repos)
		}
		for repo := range roaring.Values(repos) {
			// A file at a less likely path must be beyond doubt.
			best := l.outcomes[repo]
			if best == nil || support > best.support() && (c.isNamed() || best.support() > 0 || found[i].isDistinctive()) {
				l.outcomes[repo] = found[i]
			}
		}
	}
	return decided, nil
}

// credibleIn returns the repos in which a candidate is the file patch's file. The less its path says so, the more its
// text must.
func (l *locator) credibleIn(c *candidate, found outcome) *roaring.Bitmap {
	switch {
	case c.isNamed():
		return c.Repos
	case found.support() == 0:
		return roaring.New()
	case c.alignment != elsewhere && !l.patch.addsOrDeletes():
		return c.Repos
	case (c.common > 1 || c.alignment == stripped && found[0].Exact) && found.isDistinctive():
		return c.Repos
	}
	return roaring.AndNot(c.Repos, l.withNamesakes)
}

// reposWithSeveral returns the repos that have more than one of some files.
func reposWithSeveral(files []wire.File) *roaring.Bitmap {
	one := roaring.New()
	several := roaring.New()
	for i := range files {
		if one.Intersects(files[i].Repos) {
			several.Or(roaring.And(one, files[i].Repos))
		}
		one.Or(files[i].Repos)
	}
	return several
}

// match returns the outcome of each candidate. It reads only the contents that it has not read yet.
func (l *locator) match(ctx context.Context, candidates []candidate) ([]outcome, error) {
	var unread []*candidate
	for i := range candidates {
		c := &candidates[i]
		if _, known := l.matched[version{c.Blob, c.renames}]; !known {
			l.matched[version{c.Blob, c.renames}] = nil
			unread = append(unread, c)
		}
	}
	read := make([]outcome, len(unread))
	err := parallel.For(ctx, len(unread), l.concurrency, func(i int) (err error) {
		read[i], err = l.matchFile(ctx, l.changes, unread[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, c := range unread {
		l.matched[version{c.Blob, c.renames}] = read[i]
	}
	found := make([]outcome, len(candidates))
	for i, c := range candidates {
		found[i] = slices.Clone(l.matched[version{c.Blob, c.renames}])
		for j := range found[i] {
			found[i][j].path = c.Path
			found[i][j].Moved = c.alignment == elsewhere
		}
	}
	return found, nil
}

// support is the weight of all the code that was found.
func (o outcome) support() (weight int) {
	for i := range o {
		weight += o[i].Support
	}
	return weight
}

func (o outcome) lacksAll() bool {
	return !slices.ContainsFunc(o, func(p placed) bool { return p.Status != match.Inapplicable || p.Unchecked })
}

func (o outcome) isDistinctive() bool {
	return slices.ContainsFunc(o, func(p placed) bool { return p.IsDistinctive() })
}
