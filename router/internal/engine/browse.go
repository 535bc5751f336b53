package engine

import (
	"cmp"
	"context"
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/query"
)

// beginRepo is begin for a request about one repo.
func (e *Engine) beginRepo(ctx context.Context, at api.At, repo string) (*inquiry, error) {
	q, err := e.begin(ctx, at, false)
	if err != nil {
		return nil, err
	}
	return q, q.selectRepo(repo)
}

// File returns a file's original bytes, or some lines of its text.
func (e *Engine) File(ctx context.Context, request *api.FileRequest) (*api.Content, error) {
	if request.From < 0 || request.To < 0 || request.To != 0 && request.To < request.From {
		return nil, api.Errorf(api.BadRequest, "there are no lines from %d to %d", request.From, request.To)
	}
	q, err := e.beginRepo(ctx, request.At, request.Repo)
	if err != nil {
		return nil, err
	}
	read := &wire.ReadRequest{Path: request.Path, From: request.From, To: request.To}
	replies, err := q.ask(ctx, wire.Request{Slices: q.sliceOf(request.Path), Read: read})
	if err != nil {
		return nil, err
	}
	if len(replies) == 0 || replies[0].Read.File == nil {
		return nil, api.Errorf(api.NotFound, "repo %s has no file %q", request.Repo, request.Path)
	}
	reply := replies[0].Read
	if reply.File.Skip != source.NotSkipped {
		return nil, api.Errorf(api.NotFound, "the content of %q in repo %s was skipped: %s", request.Path, request.Repo, reply.File.Skip)
	}
	return &api.Content{Version: q.versionOf(reply.File), Bytes: reply.Content, Generation: q.generation.Number}, nil
}

func (q *inquiry) versionOf(file *wire.File) api.Version {
	return api.Version{
		FilePath: api.NewFilePath(file.Path), Repos: q.namesOf(file.Repos), SHA256: hex.EncodeToString(file.Blob[:]),
		Language: file.Language, Generated: file.Generated, Size: file.Size, Lines: file.Lines, Skipped: file.Skip.String(),
	}
}

// list returns the files of the selected repos that a mode and a path pick, by path.
func (q *inquiry) list(ctx context.Context, mode wire.ListMode, at string) ([]wire.File, error) {
	request := wire.Request{List: &wire.ListRequest{Mode: mode, Path: at}}
	if mode == wire.ListEnding {
		request.Slices = q.sliceOf(at)
	}
	replies, err := q.ask(ctx, request)
	var files []wire.File
	for _, reply := range replies {
		files = append(files, reply.List.Files...)
	}
	slices.SortFunc(files, func(a, b wire.File) int { return strings.Compare(a.Path, b.Path) })
	return files, err
}

// Versions lists the files whose path ends in the given one. Only the repo filters of the request apply.
func (e *Engine) Versions(ctx context.Context, request *api.VersionsRequest) (*api.Versions, error) {
	q, err := e.begin(ctx, request.At, false)
	if err != nil {
		return nil, err
	}
	if request.Filter != "" {
		parsed, _, err := q.prepare(query.Input{Filter: request.Filter})
		if err != nil {
			return nil, err
		}
		if _, ofFiles := query.DependsOn(parsed.Filters); ofFiles || len(parsed.NotIn) > 0 {
			return nil, api.Errorf(api.BadQuery, "the versions of a file can only be filtered by repo:")
		}
	}
	files, err := q.list(ctx, wire.ListEnding, request.Path)
	if err != nil {
		return nil, err
	}
	answer := &api.Versions{Files: make([]api.Version, len(files)), Generation: q.generation.Number}
	for i := range files {
		answer.Files[i] = q.versionOf(&files[i])
	}
	slices.SortFunc(answer.Files, func(a, b api.Version) int {
		return cmp.Or(strings.Compare(a.Raw(), b.Raw()), slices.Compare(a.Repos, b.Repos))
	})
	return answer, nil
}

// Tree lists a directory of a repo.
func (e *Engine) Tree(ctx context.Context, request *api.TreeRequest) (*api.Tree, error) {
	q, err := e.beginRepo(ctx, request.At, request.Repo)
	if err != nil {
		return nil, err
	}
	directory := strings.Trim(request.Path, "/")
	if directory == "." {
		directory = ""
	}
	files, err := q.list(ctx, wire.ListDirectory, directory)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 && directory != "" {
		return nil, api.Errorf(api.NotFound, "repo %s has no directory %q", request.Repo, directory)
	}
	directories := []api.TreeEntry{}
	plain := []api.TreeEntry{}
	for _, file := range files {
		entry := api.TreeEntry{
			Name: api.NewFilePath(path.Base(file.Path)).Path, FilePath: api.NewFilePath(file.Path), Type: api.TypeFile,
			Size: file.Size, Language: file.Language, Skipped: file.Skip.String(),
		}
		switch {
		case !file.IsDirectory:
			plain = append(plain, entry)
		case len(directories) == 0 || directories[len(directories)-1].Raw() != file.Path:
			// Each slice with a file in it has reported the directory.
			entry.Type = api.TypeDirectory
			directories = append(directories, entry)
		}
	}
	return &api.Tree{Entries: append(directories, plain...), Generation: q.generation.Number}, nil
}

// Skipped lists the files of a repo whose content is not indexed.
func (e *Engine) Skipped(ctx context.Context, request *api.SkippedRequest) (*api.Skipped, error) {
	q, err := e.beginRepo(ctx, request.At, request.Repo)
	if err != nil {
		return nil, err
	}
	files, err := q.list(ctx, wire.ListSkipped, "")
	if err != nil {
		return nil, err
	}
	answer := &api.Skipped{Files: make([]api.SkippedFile, len(files)), Generation: q.generation.Number}
	for i, file := range files {
		answer.Files[i] = api.SkippedFile{FilePath: api.NewFilePath(file.Path), Reason: file.Skip.String()}
	}
	return answer, nil
}
