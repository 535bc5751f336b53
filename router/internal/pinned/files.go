package pinned

import (
	"cmp"
	"context"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/query"
)

// ReadFile returns the original bytes of a repo's file or, unless from and to are both zero, those lines of its text.
func (r *Request) ReadFile(ctx context.Context, repoName, path string, from, to int) (*api.Content, error) {
	return r.read(ctx, repoName, wire.ReadRequest{Path: path, From: from, To: to})
}

// ReadFileInParts is ReadFile for a caller that follows the content's Rest.
func (r *Request) ReadFileInParts(ctx context.Context, repoName, path string, from, to int) (*api.Content, error) {
	const partBytes = 4 << 20
	read := wire.ReadRequest{Path: path, From: from, To: to}
	if r.Protocol() >= wire.ProtocolForks {
		read.MaxBytes = partBytes
	}
	return r.read(ctx, repoName, read)
}

// ReadClipped returns some lines of a file's text, of which the long ones are shortened.
func (r *Request) ReadClipped(
	ctx context.Context, repoName, path string, from, to int, clip api.Clip,
) (*api.Content, error) {
	read := wire.ReadRequest{Path: path, From: max(from, 1), To: to}
	if r.Protocol() >= wire.ProtocolForks {
		read.Clip = new(wire.Clip(clip))
	}
	return r.read(ctx, repoName, read)
}

func (r *Request) read(ctx context.Context, repoName string, read wire.ReadRequest) (*api.Content, error) {
	repo, err := r.Repo(repoName)
	if err != nil {
		return nil, err
	}
	path := read.Path
	replies, err := r.Ask(ctx, wire.Request{Slices: r.sliceOf(path), Repos: roaring.BitmapOf(repo.ID), Read: &read})
	if err != nil {
		return nil, err
	}
	if len(replies) == 0 || replies[0].Read.File == nil {
		return nil, api.Errorf(api.NotFound, "repo %s has no file %q", repoName, path)
	}
	reply := replies[0].Read
	if reply.File.Skip != source.NotSkipped {
		return nil, api.Errorf(api.NotFound, "the content of %q in repo %s was skipped: %s",
			path, repoName, reply.File.Skip)
	}
	content := &api.Content{Version: r.versionOf(reply.File), Bytes: reply.Content, Generation: r.Generation.Number}
	content.IsOriginal = read.From == 0 && read.To == 0
	if len(reply.Clipped) > 0 {
		content.Clipped = map[int]api.Clipped{}
		for line, clipped := range reply.Clipped {
			content.Clipped[line] = api.Clipped(clipped)
		}
	}
	if reply.NextChunk > 0 || reply.NextByte > 0 {
		rest := read
		rest.SkipChunks = reply.NextChunk
		rest.SkipBytes = reply.NextByte
		content.Rest = func(ctx context.Context) (*api.Content, error) { return r.read(ctx, repoName, rest) }
	}
	return content, nil
}

// SelectByFilter narrows the selection for a list of a file's versions. The filter may name only repos.
func (r *Request) SelectByFilter(filter string) error {
	if filter == "" {
		return nil
	}
	parsed, _, err := r.ParseQuery(query.Input{Filter: filter})
	if err != nil {
		return err
	}
	if _, ofFiles := query.DependsOn(parsed.Filters); ofFiles || len(parsed.NotIn) > 0 {
		return api.Errorf(api.BadQuery, "the versions of a file can only be filtered by repo:")
	}
	return nil
}

// Versions lists the files whose path ends in the given one, by path and repos. The filter may name only repos.
func (r *Request) Versions(ctx context.Context, path, filter string) ([]api.Version, error) {
	if err := r.SelectByFilter(filter); err != nil {
		return nil, err
	}
	files, err := r.List(ctx, wire.ListEnding, path)
	return r.VersionsOf(files), err
}

// VersionsOf describes some files, by path and repos.
func (r *Request) VersionsOf(files []wire.File) []api.Version {
	versions := make([]api.Version, len(files))
	for i := range files {
		versions[i] = r.versionOf(&files[i])
	}
	slices.SortFunc(versions, func(a, b api.Version) int {
		return cmp.Or(strings.Compare(a.Raw(), b.Raw()), slices.Compare(a.Repos, b.Repos))
	})
	return versions
}

func (r *Request) versionOf(file *wire.File) api.Version {
	return api.Version{
		FilePath: api.NewFilePath(file.Path), Repos: r.RepoNames(file.Repos),
		SHA256: hex.EncodeToString(file.Blob[:]), Language: file.Language, Generated: file.Generated,
		Size: file.Size, Lines: file.Lines, Skipped: file.Skip.String(),
	}
}

// List returns the files of the selected repos that a mode and a path pick, by path.
func (r *Request) List(ctx context.Context, mode wire.ListMode, path string) ([]wire.File, error) {
	request := wire.Request{List: &wire.ListRequest{Mode: mode, Path: path}}
	if mode == wire.ListEnding {
		request.Slices = r.sliceOf(path)
	}
	return r.list(ctx, request)
}

func (r *Request) list(ctx context.Context, request wire.Request) ([]wire.File, error) {
	replies, err := r.Ask(ctx, request)
	if err != nil {
		return nil, err
	}
	var files []wire.File
	for _, reply := range replies {
		files = append(files, reply.List.Files...)
	}
	sortFiles(files)
	return files, nil
}
