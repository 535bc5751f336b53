package engine

import (
	"context"
	"path"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/router/internal/forks/moved"
	"github.com/tine-search/tine/router/internal/paging"
	"github.com/tine-search/tine/router/internal/pinned"
)

// Repos lists the repos that the caller may see.
func (e *Engine) Repos(ctx context.Context, request *api.ReposRequest) (*api.Repos, error) {
	list, err := paging.NewRepoList(request)
	if err != nil {
		return nil, err
	}
	r, err := pinned.Begin(ctx, e.cluster, list.At, false)
	if err != nil {
		return nil, err
	}
	answer := &api.Repos{Repos: make([]api.Repo, len(r.Visible)), Generation: r.Generation.Number}
	for i, repo := range r.Visible {
		answer.Repos[i] = describeRepo(&repo)
	}
	list.CutRepos(answer)
	return answer, nil
}

func describeRepo(repo *catalog.Repo) api.Repo {
	return api.Repo{
		Name: repo.Name, Revision: repo.Revision, IndexedAt: repo.IndexedAt,
		Files: repo.Files, Skipped: repo.Skipped, Bytes: repo.Bytes,
		Link: repo.Link, LinkRoot: repo.LinkRoot, Unlinked: repo.UnlinkedFolders(),
	}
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
	if request.Clip != nil {
		return r.ReadClipped(ctx, request.Repo, request.Path, request.From, request.To, *request.Clip)
	}
	if request.InParts {
		return r.ReadFileInParts(ctx, request.Repo, request.Path, request.From, request.To)
	}
	return r.ReadFile(ctx, request.Repo, request.Path, request.From, request.To)
}

// The classes of a cursor's key in a list of paths.
const (
	directoryKey = iota
	fileKey
)

// listPaths returns a page of the files that a mode and a path pick, and the cursor of the next.
// It never parts the versions of a path.
func listPaths(
	ctx context.Context, r *pinned.Request, list *paging.List, mode wire.ListMode, path string,
) (_ []wire.File, next string, _ error) {
	window := wire.ListWindow{From: list.Last.Path + "\x00", FromFile: list.Last.Class == fileKey, Paths: list.Limit + 1}
	files, err := r.ListWindow(ctx, mode, path, window)
	if err != nil {
		return nil, "", err
	}
	end := list.Fit(len(files), func(i int) int {
		const repoBytes = 16
		if files[i].IsDirectory {
			return len(files[i].Path)
		}
		return len(files[i].Path) + repoBytes*int(files[i].Repos.GetCardinality())
	})
	for end < len(files) && wire.CompareListed(&files[end-1], &files[end]) == 0 {
		end++
	}
	if end == len(files) {
		return files, "", nil
	}
	last := wire.Key{Path: files[end-1].Path, Class: fileKey}
	if files[end-1].IsDirectory {
		last.Class = directoryKey
	}
	return files[:end], list.Next(r.Generation.Number, last), nil
}

// Versions lists the files whose path ends in the given one. Only the repo filters of the request apply.
func (e *Engine) Versions(ctx context.Context, request *api.VersionsRequest) (*api.Versions, error) {
	hash := paging.HashQuery("versions", request.Path, request.Filter, strconv.FormatBool(request.Exact))
	list, err := paging.NewList(hash, request.At, request.ListPaging, api.MaxPageEntries)
	if err != nil {
		return nil, err
	}
	r, err := pinned.Begin(ctx, e.cluster, list.At, false)
	if err != nil {
		return nil, err
	}
	if err := r.SelectByFilter(request.Filter); err != nil {
		return nil, err
	}
	answer := &api.Versions{Generation: r.Generation.Number}
	var files []wire.File
	if request.Exact {
		files, err = r.FilesAt(ctx, request.Path)
	} else {
		files, answer.Next, err = listPaths(ctx, r, list, wire.ListEnding, request.Path)
	}
	if err != nil {
		return nil, err
	}
	answer.Files = r.VersionsOf(files)
	return answer, nil
}

// Counterpart finds a file, and a line of it, in another repo or generation.
func (e *Engine) Counterpart(ctx context.Context, request *api.CounterpartRequest) (*api.Counterpart, error) {
	return moved.Counterpart(admit.WithMemory(ctx, e.memory), e.cluster, request)
}

// Tree lists a directory of a repo.
func (e *Engine) Tree(ctx context.Context, request *api.TreeRequest) (*api.Tree, error) {
	hash := paging.HashQuery("tree", request.Repo, request.Path)
	list, err := paging.NewList(hash, request.At, request.ListPaging, api.MaxPageEntries)
	if err != nil {
		return nil, err
	}
	r, err := pinned.Begin(ctx, e.cluster, list.At, request.Partial)
	if err != nil {
		return nil, err
	}
	if err := r.SelectRepo(request.Repo); err != nil {
		return nil, err
	}
	directory := strings.Trim(request.Path, "/")
	if directory == "." {
		directory = ""
	}
	files, next, err := listPaths(ctx, r, list, wire.ListDirectory, directory)
	if err != nil {
		return nil, err
	}
	missing := r.Coverage().Missing
	if len(files) == 0 && len(missing) > 0 {
		return nil, r.IncompleteError(missing)
	}
	if len(files) == 0 && directory != "" {
		return nil, api.Errorf(api.NotFound, "repo %s has no directory %q", request.Repo, directory)
	}
	answer := &api.Tree{Entries: make([]api.TreeEntry, len(files)), Generation: r.Generation.Number, Missing: missing}
	answer.Next = next
	for i, file := range files {
		answer.Entries[i] = api.TreeEntry{
			Name: api.NewFilePath(path.Base(file.Path)).Path, FilePath: api.NewFilePath(file.Path),
			Type: api.TypeFile, Size: file.Size, Language: file.Language, Skipped: file.Skip.String(),
		}
		if file.IsDirectory {
			answer.Entries[i].Type = api.TypeDirectory
		}
	}
	return answer, nil
}

// Skipped lists the files of a repo whose content is not indexed.
func (e *Engine) Skipped(ctx context.Context, request *api.SkippedRequest) (*api.Skipped, error) {
	hash := paging.HashQuery("skipped", request.Repo)
	list, err := paging.NewList(hash, request.At, request.ListPaging, api.MaxPageEntries)
	if err != nil {
		return nil, err
	}
	r, err := e.beginRepo(ctx, list.At, request.Repo)
	if err != nil {
		return nil, err
	}
	files, next, err := listPaths(ctx, r, list, wire.ListSkipped, "")
	if err != nil {
		return nil, err
	}
	answer := &api.Skipped{Files: []api.SkippedFile{}, Generation: r.Generation.Number}
	answer.Next = next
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
