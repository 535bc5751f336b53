package engine

import (
	"context"
	"path"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/router/internal/pinned"
)

// Repos lists the repos that the caller may see.
func (e *Engine) Repos(ctx context.Context, request *api.ReposRequest) (*api.Repos, error) {
	r, err := pinned.Begin(ctx, e.cluster, request.At, false)
	if err != nil {
		return nil, err
	}
	answer := &api.Repos{Repos: make([]api.Repo, len(r.Visible)), Generation: r.Generation.Number}
	for i, repo := range r.Visible {
		answer.Repos[i] = api.Repo{
			Name: repo.Name, Revision: repo.Revision, IndexedAt: repo.IndexedAt,
			Files: repo.Files, Skipped: repo.Skipped, Bytes: repo.Bytes, Link: repo.Link,
		}
	}
	return answer, nil
}

// beginRepo pins a request that is about one repo.
func (e *Engine) beginRepo(ctx context.Context, at api.At, repo string) (*pinned.Request, error) {
	r, err := pinned.Begin(ctx, e.cluster, at, false)
	if err != nil {
		return nil, err
	}
	return r, r.SelectRepo(repo)
}

func checkLineRange(from, to int) error {
	if from < 0 || to < 0 || to != 0 && to < from {
		return api.Errorf(api.BadRequest, "there are no lines from %d to %d", from, to)
	}
	return nil
}

// File returns a file's original bytes, or some lines of its text.
func (e *Engine) File(ctx context.Context, request *api.FileRequest) (*api.Content, error) {
	if err := checkLineRange(request.From, request.To); err != nil {
		return nil, err
	}
	r, err := pinned.Begin(ctx, e.cluster, request.At, false)
	if err != nil {
		return nil, err
	}
	return r.ReadFile(ctx, request.Repo, request.Path, request.From, request.To)
}

// Versions lists the files whose path ends in the given one. Only the repo filters of the request apply.
func (e *Engine) Versions(ctx context.Context, request *api.VersionsRequest) (*api.Versions, error) {
	r, err := pinned.Begin(ctx, e.cluster, request.At, false)
	if err != nil {
		return nil, err
	}
	files, err := r.Versions(ctx, request.Path, request.Filter)
	if err != nil {
		return nil, err
	}
	return &api.Versions{Files: files, Generation: r.Generation.Number}, nil
}

// Tree lists a directory of a repo.
func (e *Engine) Tree(ctx context.Context, request *api.TreeRequest) (*api.Tree, error) {
	r, err := e.beginRepo(ctx, request.At, request.Repo)
	if err != nil {
		return nil, err
	}
	directory := strings.Trim(request.Path, "/")
	if directory == "." {
		directory = ""
	}
	files, err := r.List(ctx, wire.ListDirectory, directory)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 && directory != "" {
		return nil, api.Errorf(api.NotFound, "repo %s has no directory %q", request.Repo, directory)
	}
	directories := []api.TreeEntry{}
	regular := []api.TreeEntry{}
	for _, file := range files {
		entry := api.TreeEntry{
			Name: api.NewFilePath(path.Base(file.Path)).Path, FilePath: api.NewFilePath(file.Path),
			Type: api.TypeFile, Size: file.Size, Language: file.Language, Skipped: file.Skip.String(),
		}
		switch {
		case !file.IsDirectory:
			regular = append(regular, entry)
		case len(directories) == 0 || directories[len(directories)-1].Raw() != file.Path:
			// Each slice with a file in it has reported the directory.
			entry.Type = api.TypeDirectory
			directories = append(directories, entry)
		}
	}
	return &api.Tree{Entries: append(directories, regular...), Generation: r.Generation.Number}, nil
}

// Skipped lists the files of a repo whose content is not indexed.
func (e *Engine) Skipped(ctx context.Context, request *api.SkippedRequest) (*api.Skipped, error) {
	r, err := e.beginRepo(ctx, request.At, request.Repo)
	if err != nil {
		return nil, err
	}
	files, err := r.List(ctx, wire.ListSkipped, "")
	if err != nil {
		return nil, err
	}
	answer := &api.Skipped{Files: []api.SkippedFile{}, Generation: r.Generation.Number}
	for _, file := range files {
		path := api.NewFilePath(file.Path)
		if file.CRLineEnds {
			answer.Warnings = append(answer.Warnings, api.FileWarning{FilePath: path, Reason: source.CRWarning})
		} else {
			answer.Files = append(answer.Files, api.SkippedFile{FilePath: path, Reason: file.Skip.String()})
		}
	}
	return answer, nil
}
