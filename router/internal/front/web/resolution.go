package web

import (
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/query"
)

// A resolutionPage says how many of one repo's names resolve, and why the others do not.
type resolutionPage struct {
	*api.RepoResolution
	URL string
}

func resolutionURL(repo string) string { return urlWith("/resolution", nil, "repo", repo) }

// resolution measures one repo. That takes a while, so the cluster page asks for each share by itself.
func (s *server) resolution(r *pageRequest) error {
	repo := r.params.Get("repo")
	if repo == "" {
		return r.redirect("/cluster#repos")
	}
	request := &api.ResolutionRequest{Filter: query.ExactRepo(repo)}
	r.apiRequest = request
	found, err := s.service.Resolution(r.Context(), request)
	if isProblem(err, api.BadQuery) || err == nil && len(found.Repos) == 0 { // The filter is only the repo's name.
		return api.Errorf(api.NotFound, "there is no repo %.100q", repo)
	}
	if err != nil {
		return err
	}
	content := resolutionPage{RepoResolution: &found.Repos[0], URL: resolutionURL(repo)}
	if r.part() == "share" {
		return render(r, "unresolved-share", content)
	}
	r.layout.addMissing(found.Coverage)
	r.layout.Title = "Names in " + repo
	r.layout.Section = "cluster"
	return render(r, "resolution", content)
}
