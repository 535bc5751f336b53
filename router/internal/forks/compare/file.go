package compare

import (
	"context"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/pasted"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/router/internal/pinned"
)

// findVersions takes a path as it is written or, if no file has that, without the spaces and the line around it.
func findVersions(
	ctx context.Context, r *pinned.Request, request *api.CompareRequest,
) (wanted string, versions []api.Version, err error) {
	for _, path := range []string{request.Path, pasted.PathIn(request.Path)} {
		wanted = strings.TrimPrefix(strings.TrimPrefix(path, "./"), "/")
		if versions, err = r.Versions(ctx, wanted, request.Filter); err != nil || len(versions) > 0 {
			return wanted, versions, err
		}
	}
	directory := strings.TrimSuffix(wanted, "/")
	entries, err := r.ListWindow(ctx, wire.ListDirectory, directory, wire.ListWindow{Paths: 1})
	if err == nil && len(entries) > 0 {
		err = api.Errorf(api.NotFound, "%q is a directory, not a file; diff compares two repos under it", directory+"/")
	}
	return wanted, nil, err
}

// filePieces finds each repo's file at the path or, failing that, its one file whose path ends so.
func filePieces(ctx context.Context, r *pinned.Request, request *api.CompareRequest) (pieces []*piece, err error) {
	wanted, versions, err := findVersions(ctx, r, request)
	if err != nil {
		return nil, err
	}
	pathIn := map[string]string{}
	for _, file := range versions {
		if file.Raw() == wanted {
			for _, repo := range file.Repos {
				pathIn[repo] = wanted
			}
		}
	}
	for _, file := range versions {
		p := &piece{FilePath: file.FilePath, line: 1, skipped: file.Skipped, hash: file.SHA256, size: file.Size}
		for _, repo := range file.Repos {
			if other := pathIn[repo]; other == "" || other == file.Raw() {
				pathIn[repo] = file.Raw()
				p.repos = append(p.repos, repo)
			} else if other != wanted {
				return nil, api.Errorf(api.BadRequest, "%q could be %q or %q in repo %s; give more of the path",
					wanted, other, file.Raw(), repo)
			}
		}
		if len(p.repos) > 0 {
			pieces = append(pieces, p)
		}
	}
	return pieces, nil
}
