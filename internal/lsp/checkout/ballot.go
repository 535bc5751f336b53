package checkout

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/internal/lsp/retry"
	"github.com/tine-search/tine/internal/query"
)

const (
	concurrentRequests = 6
	// maxTieBreaks bounds the pairs of repos that are compared, and tieBreakFiles the files that each adds.
	maxTieBreaks  = 6
	tieBreakFiles = 4
	// minPaths is how many paths are no coincidence, even if no content is the same.
	minPaths = 3
)

// A ballot lets each sampled file vote for the checkouts in which the index has its path, and again for its content.
type ballot struct {
	server   *client.Client
	query    Query
	workTree string
	// candidates is empty if any repo may win.
	candidates []string
	samples    []string
	votes      map[Checkout]tally
}

type tally struct{ paths, contents int }

func newBallot(server *client.Client, query Query, workTree string, candidates []string) *ballot {
	return &ballot{server: server, query: query, workTree: workTree, candidates: candidates, votes: map[Checkout]tally{}}
}

// run returns the checkouts that fit best, one for each repo.
func (b *ballot) run(ctx context.Context) ([]Checkout, error) {
	if err := b.add(ctx, sampleFiles(b.query.Root, b.query.File)); err != nil {
		return nil, err
	}
	// A fork differs from its base in too few files for a sample to hit one, so ask for those.
	compared := map[[2]string]bool{}
	for range maxTieBreaks {
		best := b.leaders()
		rival := slices.IndexFunc(best, func(c Checkout) bool {
			return c != best[0] && !compared[[2]string{best[0].Repo, c.Repo}]
		})
		if rival < 0 {
			break
		}
		compared[[2]string{best[0].Repo, best[rival].Repo}] = true
		if err := b.addDiffering(ctx, best[0], best[rival].Repo); err != nil {
			return nil, err
		}
	}
	return b.leaders(), nil
}

func (b *ballot) addDiffering(ctx context.Context, c Checkout, rival string) error {
	request := &api.DiffRequest{Repo: c.Repo, Base: rival, View: api.ViewStat, Paging: api.Paging{Limit: tieBreakFiles}}
	if c.Prefix != "" {
		request.Filter = "path:" + query.Quote("./"+c.Prefix)
	}
	diff, err := retry.Call(ctx, b.server.Diff, request)
	if err != nil {
		return err
	}
	var files []string
	for _, file := range diff.Files {
		if local, hasPlace := c.LocalPath(file.Raw()); hasPlace && !slices.Contains(b.samples, local) {
			files = append(files, local)
		}
	}
	return b.add(ctx, slices.DeleteFunc(files, func(file string) bool { return hashesOf(file) == nil }))
}

// add counts the votes of some files.
func (b *ballot) add(ctx context.Context, files []string) error {
	filter := ""
	if len(b.candidates) == 1 {
		filter = query.ExactRepo(b.candidates[0])
	}
	versions := make([]*api.Versions, len(files))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentRequests)
	for i, file := range files {
		group.Go(func() (err error) {
			request := &api.VersionsRequest{Path: filepath.Base(file), Filter: filter}
			versions[i], err = retry.Call(ctx, b.server.Versions, request)
			if retry.Is(err, api.NotFound) {
				versions[i] = &api.Versions{}
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, file := range files {
		b.count(file, versions[i].Files)
	}
	return nil
}

func (b *ballot) count(file string, versions []api.Version) {
	b.samples = append(b.samples, file)
	hashes := hashesOf(file)
	for _, version := range versions {
		c := align(file, version.Raw(), b.workTree)
		for _, c.Repo = range version.Repos {
			if len(b.candidates) > 0 && !slices.Contains(b.candidates, c.Repo) {
				continue
			}
			votes := b.votes[c]
			votes.paths++
			if slices.Contains(hashes, version.SHA256) {
				votes.contents++
			}
			b.votes[c] = votes
		}
	}
}

// align takes off the end that a local path and a repo's path share. It stays within a work tree.
func align(local, repoPath, workTree string) Checkout {
	for repoPath != "." && local != workTree && filepath.Base(local) == path.Base(repoPath) {
		local, repoPath = filepath.Dir(local), path.Dir(repoPath)
	}
	return Checkout{Dir: local, Prefix: strings.TrimPrefix(repoPath+"/", "./")}
}

// isPlausible rules out a project that only shares a few common names, such as main.cpp, with a repo.
func (b *ballot) isPlausible(c Checkout, votes tally) bool {
	inside := 0
	for _, sample := range b.samples {
		if _, isInside := c.RepoPath(sample); isInside {
			inside++
		}
	}
	isExpected := len(b.candidates) > 0 && c.Prefix == ""
	return isExpected || (votes.contents > 0 || votes.paths >= minPaths) && 2*votes.paths >= inside
}

// leaders returns the plausible checkouts that have the most votes, one for each repo.
func (b *ballot) leaders() (best []Checkout) {
	most := 0
	for c, votes := range b.votes {
		score := votes.paths + votes.contents
		if score < most || !b.isPlausible(c, votes) {
			continue
		}
		if score > most {
			most = score
			best = nil
		}
		best = append(best, c)
	}
	slices.SortFunc(best, func(x, y Checkout) int {
		return cmp.Or(symbolview.CompareRepos(y.Repo, x.Repo), len(x.Prefix)-len(y.Prefix), cmp.Compare(x.Prefix, y.Prefix))
	})
	best = slices.CompactFunc(best, func(x, y Checkout) bool { return x.Repo == y.Repo })
	// A folder is often named after its repo.
	if i := slices.IndexFunc(best, func(c Checkout) bool { return c.Repo == filepath.Base(c.Dir) }); i > 0 {
		best[0], best[i] = best[i], best[0]
	}
	return best
}
