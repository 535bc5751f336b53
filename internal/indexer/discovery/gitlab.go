package discovery

import (
	"context"
	"net/http"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"
)

type gitLab struct {
	client   *gitlab.Client
	hasToken bool
}

func newGitLab(root, token string, client *http.Client) (api, error) {
	var auth gitlab.AuthSource = gitlab.Unauthenticated{}
	if token != "" {
		auth = gitlab.AccessTokenAuthSource{Token: token}
	}
	c, err := gitlab.NewAuthSourceClient(auth,
		gitlab.WithBaseURL(root), gitlab.WithHTTPClient(client), gitlab.WithoutRetries())
	return gitLab{c, token != ""}, err
}

// orgPage leaves out the projects that other groups have shared with this one.
func (g gitLab) orgPage(ctx context.Context, org string, number int) (page, error) {
	return g.page(g.client.Groups.ListGroupProjects(org, &gitlab.ListGroupProjectsOptions{
		IncludeSubGroups: new(true), WithShared: new(false), OrderBy: new("id"), Sort: new("asc"),
		ListOptions: gitlab.ListOptions{Page: int64(number), PerPage: pageSize},
	}, gitlab.WithContext(ctx)))
}

func (g gitLab) forksPage(ctx context.Context, path string, number int) (page, error) {
	return g.page(g.client.Projects.ListProjectForks(path, &gitlab.ListProjectsOptions{
		OrderBy: new("id"), Sort: new("asc"), ListOptions: gitlab.ListOptions{Page: int64(number), PerPage: pageSize},
	}, gitlab.WithContext(ctx)))
}

func (g gitLab) repository(ctx context.Context, path string) (Repository, error) {
	found, _, err := g.client.Projects.GetProject(path, nil, gitlab.WithContext(ctx))
	if err != nil || found == nil {
		return Repository{}, err
	}
	return g.convert(found), nil
}

func (g gitLab) page(items []*gitlab.Project, response *gitlab.Response, err error) (page, error) {
	if err != nil {
		return page{}, err
	}
	p := newPage(items, g.convert, response.Header)
	p.hasNext = p.hasNext || response.NextPage > 0
	return p, nil
}

func (g gitLab) convert(p *gitlab.Project) Repository {
	// A public project can keep its code to its members. Without a token, GitLab may not state the visibility.
	isPublic := p.Visibility == gitlab.PublicVisibility || p.Visibility == "" && !g.hasToken
	return Repository{
		Path: p.PathWithNamespace, Page: p.WebURL,
		Private: !isPublic || p.RepositoryAccessLevel == gitlab.PrivateAccessControl,
		// Nor does it then say what a project is a fork of.
		isFork: p.ForkedFromProject != nil || !g.hasToken, hasForks: p.ForksCount > 0,
		noCode: p.RepositoryAccessLevel == gitlab.DisabledAccessControl || p.MarkedForDeletionOn != nil,
	}
}
