package web

import (
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/router/internal/front/web/dendrogram"
)

const (
	// maxPictured bounds the forks in the picture, each of which costs a request.
	maxPictured = 24
	// parallelBases is how many of those requests run at once.
	parallelBases = 4
)

type forksForm struct {
	Repos []string
	Near  string
}

// HasTooMany reports whether the picture leaves out some forks.
func (f forksForm) HasTooMany() bool { return len(f.Repos) > maxPictured }

type picture struct {
	*dendrogram.Drawing
	// Current is the fork that the reader came from.
	Current string
	// Omitted counts the forks that are too far away to be shown.
	Omitted int
}

// forks shows how far the forks are from each other, and leads to each one's page.
func (s *server) forks(r *pageRequest) (err error) {
	if err := r.checkPart("picture"); err != nil {
		return err
	}
	r.layout.Title = "Forks"
	r.layout.Section = "forks"
	form := forksForm{Near: r.params.Get("near")}
	keepForm(r, "forks", &form)
	if form.Repos, err = s.repoNames(r); err != nil {
		return err
	}
	if len(form.Repos) == 0 {
		return renderEmpty(r, r.noForksNotice("There are no forks to show."))
	}
	result := &picture{Current: form.Near, Omitted: max(len(form.Repos)-maxPictured, 0)}
	if form.Near == "" {
		form.Near = symbolview.Latest(form.Repos)
	}
	if result.Drawing, err = s.drawForks(r, form.Near); err != nil {
		return err
	}
	return renderAnswer(r, result)
}

// drawForks draws a fork and those that are nearest to it.
func (s *server) drawForks(r *pageRequest, near string) (*dendrogram.Drawing, error) {
	request := &api.BaseRequest{Repo: near, Limit: maxPictured - 1}
	r.apiRequest = request
	nearest, err := s.service.Base(r.Context(), request)
	if err != nil {
		return nil, err
	}
	names := []string{near}
	for _, other := range nearest.Repos {
		names = append(names, other.Repo)
	}
	slices.SortFunc(names, symbolview.CompareRepos)

	distances := make([][]float64, len(names))
	group, ctx := errgroup.WithContext(r.Context())
	group.SetLimit(parallelBases)
	for i := 1; i < len(names); i++ {
		distances[i] = make([]float64, i)
		goSafely(group, func() error {
			filter := searchForm{}.filter(names[:i])
			at := api.At{Generation: nearest.Generation}
			others, err := s.service.Base(ctx, &api.BaseRequest{At: at, Repo: names[i], Filter: filter})
			if err != nil {
				return err
			}
			for _, other := range others.Repos {
				if j := slices.Index(names[:i], other.Repo); j >= 0 {
					distances[i][j] = float64(other.Distance()) / float64(max(other.Distance()+other.SameFiles, 1))
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return dendrogram.Draw(names, distances), nil
}
