package moved

import (
	"context"
	"path"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/linediff"
	"github.com/tine-search/tine/router/internal/fanout"
	"github.com/tine-search/tine/router/internal/pinned"
)

// A version is a repo's file in the generation of a request. The file is nil if the repo lacks it.
type version struct {
	request *pinned.Request
	repo    uint32
	file    *wire.File
}

// Counterpart finds a file, and a line of it, in another repo or generation.
func Counterpart(
	ctx context.Context, cluster fanout.Cluster, request *api.CounterpartRequest,
) (*api.Counterpart, error) {
	from, err := versionAt(ctx, cluster, request.From, request.FromRepo, request.Path)
	if err != nil {
		return nil, err
	}
	if from.file == nil {
		return nil, api.Errorf(api.NotFound, "repo %s has no file %q", request.FromRepo, request.Path)
	}
	to, err := versionAt(ctx, cluster, request.At, request.Repo, request.Path)
	if err != nil {
		return nil, err
	}
	var found *api.Counterpart
	if to.file != nil {
		found, err = followLine(ctx, from, to, request.Line)
		// A header that moves often leaves a short one behind, which includes it.
		if err != nil || found.Match != api.NearestLine || 2*to.file.Size > from.file.Size {
			return found, err
		}
	}
	to.file, err = findElsewhere(ctx, to, request)
	switch {
	case to.file != nil:
		return followLine(ctx, from, to, request.Line)
	case found != nil:
		return found, nil
	case err != nil:
		return nil, err
	}
	return nil, api.Errorf(api.NotFound, "repo %s has no file like %q", request.Repo, request.Path)
}

func versionAt(ctx context.Context, cluster fanout.Cluster, at api.At, repo, filePath string) (version, error) {
	r, err := pinned.Begin(ctx, cluster, at, false)
	if err != nil {
		return version{}, err
	}
	if err := r.SelectRepo(repo); err != nil {
		return version{}, err
	}
	v := version{request: r, repo: r.Selected.Minimum()}
	files, err := r.FilesAt(ctx, filePath)
	v.file = FileAt(files, v.repo, filePath)
	return v, err
}

// findElsewhere returns what the requested file has become at another path, or nil.
func findElsewhere(ctx context.Context, to version, request *api.CounterpartRequest) (*wire.File, error) {
	from, err := to.request.Repo(request.FromRepo)
	if err != nil || from.ID == to.repo {
		return nil, err
	}
	to.request.Selected = roaring.BitmapOf(from.ID, to.repo)
	named, err := to.request.FilesNamed(ctx, []string{path.Base(request.Path)})
	file := FileAt(named, from.ID, request.Path)
	if file == nil {
		return nil, err
	}
	finder := Finder{Request: to.request, From: from.ID, To: to.repo}
	if found, err := finder.ByName(ctx, file, named); found != nil || err != nil {
		return found, err
	}
	return finder.ByText(ctx, file)
}

func followLine(ctx context.Context, from, to version, line int) (*api.Counterpart, error) {
	found := &api.Counterpart{
		FilePath: api.NewFilePath(to.file.Path), Line: line, Generation: to.request.Generation.Number,
	}
	if line == 0 || from.file.Blob == to.file.Blob {
		return found, nil
	}
	if pinned.SkipOf(from.file) != source.NotSkipped || pinned.SkipOf(to.file) != source.NotSkipped {
		found.Line = min(line, to.file.Lines)
		found.Match = api.UncomparedLine
		return found, nil
	}
	var memory admit.Reservation
	defer memory.Release()
	if err := memory.Resize(ctx, pinned.TextMemory(from.file)+pinned.TextMemory(to.file)); err != nil {
		return nil, err
	}
	var texts [2][]byte
	for i, v := range []version{from, to} {
		content, err := v.request.Content(ctx, v.file.Path, v.file.Blob)
		if err != nil {
			return nil, err
		}
		texts[i] = content.Text
	}
	place, err := linediff.Follow(ctx, texts[0], texts[1], line-1)
	found.Line = place.Line + 1
	switch {
	case place.IsGone:
		found.Match = api.NearestLine
	case place.IsEdited:
		found.Match = api.EditedLine
	}
	return found, err
}
