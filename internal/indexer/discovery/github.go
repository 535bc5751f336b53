package discovery

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/go-github/v93/github"
)

type gitHub struct{ repositories *github.RepositoriesService }

// gitHubAPI returns the root of the API of the host whose pages are at an address.
func gitHubAPI(pages url.URL) *url.URL {
	if pages.Host == "github.com" || strings.HasSuffix(pages.Host, ".ghe.com") {
		pages.Host = "api." + pages.Host
		return pages.JoinPath("/")
	}
	return pages.JoinPath("api/v3/")
}

func newGitHub(root, token string, client *http.Client) (api, error) {
	options := []github.ClientOptionsFunc{
		github.WithHTTPClient(client), github.WithURLs(&root, &root), github.WithDisableRateLimitCheck(),
	}
	if token != "" {
		options = append(options, github.WithAuthToken(token))
	}
	c, err := github.NewClient(options...)
	if err != nil {
		return nil, err
	}
	return gitHub{c.Repositories}, nil
}

// The oldest come first, so that a new repository moves no other to another page.
func (g gitHub) orgPage(ctx context.Context, org string, number int) (page, error) {
	return gitHubPage(g.repositories.ListByOrg(ctx, org, &github.RepositoryListByOrgOptions{
		Sort: "created", Direction: "asc", ListOptions: github.ListOptions{Page: number, PerPage: pageSize},
	}))
}

func (g gitHub) forksPage(ctx context.Context, path string, number int) (page, error) {
	owner, name, _ := strings.Cut(path, "/")
	return gitHubPage(g.repositories.ListForks(ctx, owner, name, &github.RepositoryListForksOptions{
		Sort: "oldest", ListOptions: github.ListOptions{Page: number, PerPage: pageSize},
	}))
}

func (g gitHub) repository(ctx context.Context, path string) (Repository, error) {
	owner, name, _ := strings.Cut(path, "/")
	found, _, err := g.repositories.Get(ctx, owner, name)
	return fromGitHub(found), err
}

func gitHubPage(items []*github.Repository, response *github.Response, err error) (page, error) {
	if err != nil {
		return page{}, err
	}
	if strings.HasPrefix(response.Header.Get("X-Github-Sso"), "partial-results") {
		return page{}, errors.New("the host leaves out some repositories; authorize the token for single sign-on")
	}
	return newPage(items, fromGitHub, response.Header), nil
}

func fromGitHub(r *github.Repository) Repository {
	return Repository{
		Path: r.GetFullName(), Page: r.GetHTMLURL(),
		Private: r.GetPrivate() || r.GetVisibility() != "" && r.GetVisibility() != "public",
		isFork:  r.GetFork(), hasForks: r.GetForksCount() > 0, noCode: r.GetDisabled(),
	}
}
