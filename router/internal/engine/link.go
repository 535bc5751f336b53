package engine

import (
	"context"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/codehost"
	"github.com/tine-search/tine/internal/history"
	"github.com/tine-search/tine/router/internal/pinned"
)

// linksOf has no links for a repo that is not visible.
func linksOf(r *pinned.Request, name string) codehost.Links {
	repo, err := r.Repo(name)
	if err != nil {
		return codehost.Links{}
	}
	return codehost.LinksOf(describeRepo(repo))
}

// Link returns the address of a file, some lines, a directory or a commit on a repo's code host.
func (e *Engine) Link(ctx context.Context, request *api.LinkRequest) (*api.Link, error) {
	if err := checkLineRange(request.From, request.To); err != nil {
		return nil, err
	}
	r, err := e.beginRepo(ctx, request.At, request.Repo)
	if err != nil {
		return nil, err
	}
	links := linksOf(r, request.Repo)
	answer := &api.Link{Generation: r.Generation.Number}
	path := strings.Trim(request.Path, "/")
	first := max(request.From, min(request.To, 1))
	if commit := strings.TrimSpace(request.Commit); commit != "" {
		if path != "" || first != 0 {
			return nil, api.Errorf(api.BadRequest, "give a commit or a path, not both")
		}
		if err := history.CheckCommit(commit); err != nil {
			return nil, err
		}
		answer.URL = links.Commit(commit)
		return answer, nil
	}
	version, err := e.fileOrDirectory(ctx, r, request.Repo, path)
	switch {
	case err != nil:
		return nil, err
	case version != nil:
		answer.URL = links.File(path, first, request.To)
	case first != 0:
		return nil, api.Errorf(api.BadRequest, "a directory has no lines")
	default:
		answer.URL = links.Directory(path)
	}
	return answer, nil
}
