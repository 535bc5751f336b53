package engine

import (
	"iter"
	"slices"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/paging"
	"github.com/tine-search/tine/router/internal/pinned"
)

const (
	// lineBytes and fileBytes are about what the JSON of a line and of an entry take besides their texts.
	lineBytes = 48
	fileBytes = 96
)

// An emitter receives the entries of a stream.
type emitter = func(*api.File) error

// A hit is an entry as the API gives it, with its key.
type hit struct {
	api.File
	key wire.Key
}

// hitsOf converts a sequence into hits.
func hitsOf[T any](items iter.Seq2[T, error], convert func(T) *hit) iter.Seq2[*hit, error] {
	return func(yield func(*hit, error) bool) {
		for item, err := range items {
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(convert(item), nil) {
				return
			}
		}
	}
}

// collectPage takes hits until the page is full, and one more to learn whether it is the last.
func collectPage(
	r *pinned.Request, hits iter.Seq2[*hit, error], limits *api.Paging, hash paging.QueryHash,
) (*api.Page, error) {
	var (
		files = []api.File{}
		last  wire.Key
		room  = limits.MaxBytes
		more  bool
	)
	for h, err := range hits {
		if err != nil {
			return nil, err
		}
		fitting, size := linesWithin(&h.File, room)
		if len(files) == limits.Limit || len(files) > 0 && size > room {
			more = true
			break
		}
		// Every page has an entry and a matching line, or paging would get nowhere.
		for _, line := range h.Lines[fitting:] {
			h.MoreLines = h.MoreLines || !line.Context
		}
		h.Lines = h.Lines[:fitting]
		files = append(files, h.File)
		last = h.key
		room -= size
	}
	page := emptyPage(r)
	page.Files = files
	if more && page.Complete {
		page.Next = hash.Cursor(r.Generation.Number, last)
	}
	return page, nil
}

// streamHits gives every hit to emit, and returns the page without them.
func streamHits(r *pinned.Request, hits iter.Seq2[*hit, error], emit emitter) (*api.Page, error) {
	for h, err := range hits {
		if err == nil {
			err = emit(&h.File)
		}
		if err != nil {
			return nil, err
		}
	}
	return emptyPage(r), nil
}

func emptyPage(r *pinned.Request) *api.Page {
	return &api.Page{Files: []api.File{}, Coverage: r.Coverage(), Stats: r.Stats()}
}

// linesWithin returns how many of an entry's lines fit in some bytes, its first match at least, and its whole size.
func linesWithin(file *api.File, room int) (fitting, size int) {
	size = fileBytes + len(file.Path)
	for _, repo := range file.Repos {
		size += len(repo) + len(`"",`)
	}
	matched := false
	for i := range file.Lines {
		line := &file.Lines[i]
		size += lineBytes + len(line.Text) + len(line.In) + len(line.Ranges)*len("[00,00],")
		if size <= room || !matched {
			fitting = i + 1
		}
		matched = matched || !line.Context
	}
	return fitting, size
}

// A hitMaker turns the shards' entries into the API's.
type hitMaker struct {
	request *pinned.Request
	// reuse makes each hit take the place of the last, which is most of what a stream would allocate.
	reuse bool
	last  *hit
}

func (m *hitMaker) hitOf(entry *wire.Entry) *hit {
	if !m.reuse || m.last == nil {
		m.last = &hit{File: api.File{Lines: []api.Line{}}}
	}
	h := m.last
	h.key = entry.Key
	h.File = api.File{
		FilePath: api.NewFilePath(entry.Key.Path), Repos: m.request.RepoNames(entry.Repos), Language: entry.Language,
		Generated: entry.Generated, MoreLines: entry.MoreLines,
		Lines: slices.Grow(h.Lines[:0], len(entry.Lines))[:len(entry.Lines)],
	}
	for i := range entry.Lines {
		from := &entry.Lines[i]
		to := &h.Lines[i]
		*to = api.Line{
			Line: from.Number, Text: from.Text, Ranges: from.Ranges, Offset: from.Offset,
			Context: from.Context, In: from.In,
		}
		if to.Ranges == nil {
			to.Ranges = [][2]int{}
		}
		if from.Role != symbol.Reference {
			to.Role = from.Role.String()
			to.Kind = from.Kind.String()
		}
	}
	return h
}
