package pinned

import (
	"context"

	"github.com/tine-search/tine/internal/cluster/wire"
)

// ListWindow is List for a part of the files, in the window's order.
func (r *Request) ListWindow(
	ctx context.Context, mode wire.ListMode, path string, window wire.ListWindow,
) ([]wire.File, error) {
	request := wire.Request{List: &wire.ListRequest{Mode: mode, Path: path}}
	if mode == wire.ListEnding {
		request.Slices = r.sliceOf(path)
	}
	// An older shard sends the whole list.
	if r.Protocol() >= wire.ProtocolForks {
		request.List.Window = &window
	}
	files, err := r.list(ctx, request)
	files, _ = window.Cut(files)
	return files, err
}

// FilesAt returns the versions of one whole path that the selected repos have.
func (r *Request) FilesAt(ctx context.Context, path string) ([]wire.File, error) {
	files, err := r.ListWindow(ctx, wire.ListEnding, path, wire.ListWindow{From: path, FromFile: true, Paths: 1})
	if len(files) == 0 || files[0].Path != path {
		return nil, err
	}
	return files, nil
}
