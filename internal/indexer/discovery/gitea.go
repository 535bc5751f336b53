package discovery

import (
	"context"
	"math"
	"net/http"
	"strconv"
	"strings"

	"code.gitea.io/sdk/gitea"
)

// A giteaAPI serves one call at a time, since its client holds the context.
type giteaAPI struct{ client *gitea.Client }

func newGitea(root, token string, client *http.Client) (api, error) {
	// With an empty version the client does not ask for it. Every version has these routes.
	c, err := gitea.NewClient(root, gitea.SetHTTPClient(client), gitea.SetToken(token), gitea.SetGiteaVersion(""))
	return giteaAPI{c}, err
}

func (g giteaAPI) orgPage(ctx context.Context, org string, number int) (page, error) {
	g.client.SetContext(ctx)
	options := gitea.ListOrgReposOptions{ListOptions: gitea.ListOptions{Page: number, PageSize: pageSize}}
	return giteaPage(g.client.ListOrgRepos(org, options))
}

func (g giteaAPI) forksPage(ctx context.Context, path string, number int) (page, error) {
	g.client.SetContext(ctx)
	owner, name, _ := strings.Cut(path, "/")
	options := gitea.ListForksOptions{ListOptions: gitea.ListOptions{Page: number, PageSize: pageSize}}
	return giteaPage(g.client.ListForks(owner, name, options))
}

func (g giteaAPI) repository(ctx context.Context, path string) (Repository, error) {
	g.client.SetContext(ctx)
	owner, name, _ := strings.Cut(path, "/")
	found, _, err := g.client.GetRepo(owner, name)
	if err != nil {
		return Repository{}, err
	}
	return fromGitea(found), nil
}

func giteaPage(items []*gitea.Repository, response *gitea.Response, err error) (page, error) {
	if err != nil {
		return page{}, err
	}
	p := newPage(items, fromGitea, response.Header)
	// A list of forks has no Link header. Without a count either, it ends at an empty page.
	if p.total, err = strconv.Atoi(response.Header.Get("X-Total-Count")); err != nil {
		p.total = math.MaxInt
	}
	return p, nil
}

func fromGitea(r *gitea.Repository) Repository {
	// A repository is not marked private if it is its owner that is hidden from visitors.
	hasHiddenOwner := r.Owner != nil && r.Owner.Visibility != "" && r.Owner.Visibility != gitea.VisibleTypePublic
	return Repository{
		Path: r.FullName, Page: r.HTMLURL, Private: r.Private || r.Internal || hasHiddenOwner,
		isFork: r.Fork, hasForks: r.Forks > 0,
	}
}
