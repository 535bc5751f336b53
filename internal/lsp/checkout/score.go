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

// A scorer gives a checkout a point for each sampled file whose path the index has, and another for its content.
type scorer struct {
	server   *client.Client
	query    Query
	workTree string
	// candidates is empty if any repo may match.
	candidates []string
	samples    []string
	scores     map[Checkout]score
}

type score struct{ paths, contents int }

func newScorer(server *client.Client, query Query, workTree string, candidates []string) *scorer {
	return &scorer{server: server, query: query, workTree: workTree, candidates: candidates, scores: map[Checkout]score{}}
}

// run returns the checkouts that fit best, one for each repo.
func (s *scorer) run(ctx context.Context) ([]Checkout, error) {
	if err := s.add(ctx, sampleFiles(s.query.Root, s.query.File)); err != nil {
		return nil, err
	}
	// A fork differs from its base in too few files for a sample to hit one, so ask for those.
	compared := map[[2]string]bool{}
	for range maxTieBreaks {
		best := s.bestMatches()
		other := slices.IndexFunc(best, func(c Checkout) bool {
			return c != best[0] && !compared[[2]string{best[0].Repo, c.Repo}]
		})
		if other < 0 {
			break
		}
		compared[[2]string{best[0].Repo, best[other].Repo}] = true
		if err := s.addDiffering(ctx, best[0], best[other].Repo); err != nil {
			return nil, err
		}
	}
	return s.bestMatches(), nil
}

func (s *scorer) addDiffering(ctx context.Context, c Checkout, other string) error {
	request := &api.DiffRequest{Repo: c.Repo, Base: other, View: api.ViewStat, Paging: api.Paging{Limit: tieBreakFiles}}
	if c.Prefix != "" {
		request.Filter = "path:" + query.Quote("./"+c.Prefix)
	}
	diff, err := retry.Call(ctx, s.server.Diff, request)
	if err != nil {
		return err
	}
	var files []string
	for _, file := range diff.Files {
		if local, hasPlace := c.LocalPath(file.Raw()); hasPlace && !slices.Contains(s.samples, local) {
			files = append(files, local)
		}
	}
	return s.add(ctx, slices.DeleteFunc(files, func(file string) bool { return hashesOf(file) == nil }))
}

// add scores some more files.
func (s *scorer) add(ctx context.Context, files []string) error {
	filter := ""
	if len(s.candidates) == 1 {
		filter = query.ExactRepo(s.candidates[0])
	}
	versions := make([]*api.Versions, len(files))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentRequests)
	for i, file := range files {
		group.Go(func() (err error) {
			request := &api.VersionsRequest{Path: filepath.Base(file), Filter: filter}
			versions[i], err = retry.Call(ctx, s.server.Versions, request)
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
		s.count(file, versions[i].Files)
	}
	return nil
}

func (s *scorer) count(file string, versions []api.Version) {
	s.samples = append(s.samples, file)
	hashes := hashesOf(file)
	for _, version := range versions {
		c := align(file, version.Raw(), s.workTree)
		for _, c.Repo = range version.Repos {
			if len(s.candidates) > 0 && !slices.Contains(s.candidates, c.Repo) {
				continue
			}
			points := s.scores[c]
			points.paths++
			if slices.Contains(hashes, version.SHA256) {
				points.contents++
			}
			s.scores[c] = points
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
func (s *scorer) isPlausible(c Checkout, points score) bool {
	inside := 0
	for _, sample := range s.samples {
		if _, isInside := c.RepoPath(sample); isInside {
			inside++
		}
	}
	isExpected := len(s.candidates) > 0 && c.Prefix == ""
	return isExpected || (points.contents > 0 || points.paths >= minPaths) && 2*points.paths >= inside
}

// bestMatches returns the plausible checkouts that have the highest score, one for each repo.
func (s *scorer) bestMatches() (best []Checkout) {
	highest := 0
	for c, points := range s.scores {
		total := points.paths + points.contents
		if total < highest || !s.isPlausible(c, points) {
			continue
		}
		if total > highest {
			highest = total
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
