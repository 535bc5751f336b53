package pinned

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/internal/storage/outline"
)

// FilesNamed returns the files of the selected repos that have some base names, by path and blob.
func (r *Request) FilesNamed(ctx context.Context, baseNames []string) ([]wire.File, error) {
	if err := r.NeedProtocol(wire.ProtocolReferences); err != nil {
		return nil, err
	}
	baseNames = slices.Compact(slices.Sorted(slices.Values(baseNames)))
	request := wire.Request{Slices: []int{}, List: &wire.ListRequest{BaseNames: baseNames}}
	for _, name := range baseNames {
		request.Slices = append(request.Slices, r.sliceOf(name)...)
	}
	slices.Sort(request.Slices)
	request.Slices = slices.Compact(request.Slices)
	return r.list(ctx, request)
}

// A Content is a file's decoded text and its outline.
type Content struct {
	File    wire.SourceFile
	Text    []byte
	Outline outline.Reader
}

// maxTextMemory bounds the TextMemory of a file that a router compares by lines.
const maxTextMemory = 160 << 20

// TextMemory returns about how much memory it takes to fetch a file's Content and compare it by lines.
func TextMemory(file *wire.File) int {
	const (
		copies    = 3
		lineBytes = 64
	)
	return copies*int(file.Size) + lineBytes*file.Lines
}

// SkipOf says why a file cannot be compared by lines, if it cannot.
func SkipOf(file *wire.File) source.Skip {
	if file.Skip == source.NotSkipped && TextMemory(file) > maxTextMemory {
		return source.TooLarge
	}
	return file.Skip
}

// Content fetches a file that a selected repo has.
func (r *Request) Content(ctx context.Context, path string, blob wire.Hash) (*Content, error) {
	inspection := wire.Inspection{FileID: wire.FileID{Path: path, Blob: blob}, Text: true, Outline: true}
	request := wire.Request{Slices: r.sliceOf(path), Inspect: &wire.InspectRequest{Files: []wire.Inspection{inspection}}}
	replies, err := r.Ask(ctx, request)
	if err != nil {
		return nil, err
	}
	// Not even a partial answer can do without a file that it has listed.
	if len(replies) == 0 || len(replies[0].Inspect.Files) == 0 {
		problem := api.Errorf(api.Incomplete, "%q cannot be read just now", path)
		problem.Missing = request.Slices
		return nil, problem
	}
	inspected := &replies[0].Inspect.Files[0]
	content := &Content{File: inspected.File, Text: inspected.Text}
	return content, content.Outline.Reset(inspected.Outline)
}

// FilesWithText returns the files of some repos that contain a text, by path and blob.
// It returns none if there are more than limit, since it is for finding a file by a rare line.
func (r *Request) FilesWithText(
	ctx context.Context, repos *roaring.Bitmap, text string, limit int,
) (files []wire.File, _ error) {
	search := wire.SearchRequest{
		Question: wire.Question{Query: query.Input{Text: text, Literal: true}},
		ByPath:   true, Files: limit + 1, Lines: 1, NoSymbols: true,
	}
	for pending := []wire.Request{{Repos: repos, Search: &search}}; len(pending) > 0; pending = pending[1:] {
		replies, err := r.Ask(ctx, pending[0])
		if err != nil {
			return nil, err
		}
		for _, reply := range replies {
			for _, entry := range reply.Search.Entries {
				files = append(files, wire.File{
					Path: entry.Key.Path, Blob: entry.Key.Blob, Repos: entry.Repos,
					Language: entry.Language, Generated: entry.Generated,
				})
			}
			if reply.Search.Next != nil {
				rest := search
				rest.After = reply.Search.Next
				pending = append(pending, wire.Request{Repos: repos, Slices: reply.Slices, Search: &rest})
			}
		}
		if len(files) > limit {
			return nil, nil
		}
	}
	sortFiles(files)
	return files, nil
}

func sortFiles(files []wire.File) {
	slices.SortFunc(files, func(a, b wire.File) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), slices.Compare(a.Blob[:], b.Blob[:]))
	})
}
