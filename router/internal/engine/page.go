package engine

import (
	"cmp"
	"iter"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
)

const (
	// maxPageBytes ends a page early, with a cursor, whatever was asked for.
	maxPageBytes = 32 << 20
	// lineBytes and fileBytes are about what the JSON of a line and of an entry take besides their texts.
	lineBytes = 48
	fileBytes = 96
)

// checkPaging fills in the defaults, and refuses what is out of bounds.
func checkPaging(p *api.Paging) error {
	for _, bound := range []struct {
		name         string
		value, limit int
	}{
		{"limit", p.Limit, api.MaxLimit}, {"lines", p.Lines, api.MaxLines}, {"context", p.Context, api.MaxContext},
		{"after_line", p.AfterLine, p.AfterLine}, {"max_bytes", p.MaxBytes, p.MaxBytes},
	} {
		if bound.value < 0 {
			return api.Errorf(api.BadRequest, "%s is %d, and cannot be negative", bound.name, bound.value)
		}
		if bound.value > bound.limit {
			return api.Errorf(api.OverLimit, "%s is %d, over the limit of %d", bound.name, bound.value, bound.limit)
		}
	}
	p.Limit, p.Lines, p.Sort = cmp.Or(p.Limit, api.DefaultLimit), cmp.Or(p.Lines, api.DefaultLines), cmp.Or(p.Sort, api.SortRank)
	p.MaxBytes = min(cmp.Or(p.MaxBytes, maxPageBytes), maxPageBytes)
	if p.Sort != api.SortRank && p.Sort != api.SortPath {
		return api.Errorf(api.BadRequest, "sort is %q, not %s or %s", p.Sort, api.SortRank, api.SortPath)
	}
	return nil
}

// A hit is an entry as the API gives it, with its key.
type hit struct {
	api.File
	key wire.Key
}

// page takes hits until the page is full, and one more to learn whether it is the last.
func (q *inquiry) page(hits iter.Seq2[*hit, error], paging *api.Paging, t topic) (*api.Page, error) {
	var (
		files = []api.File{}
		last  = cursor{generation: q.generation.Number}
		room  = paging.MaxBytes
		more  bool
	)
	for h, err := range hits {
		if err != nil {
			return nil, err
		}
		fitting, size := linesWithin(&h.File, room)
		if more = len(files) == paging.Limit || len(files) > 0 && size > room; more {
			break
		}
		// Every page has an entry and a matching line, or paging would get nowhere.
		for _, line := range h.Lines[fitting:] {
			h.MoreLines = h.MoreLines || !line.Context
		}
		h.Lines = h.Lines[:fitting]
		files = append(files, h.File)
		last.key = h.key
		room = room - size
	}
	page := q.summary()
	page.Files = files
	if more && page.Complete {
		page.Next = last.encode(t)
	}
	return page, nil
}

// stream gives every hit to emit, and returns the page without them.
func (q *inquiry) stream(hits iter.Seq2[*hit, error], emit func(*api.File) error) (*api.Page, error) {
	for h, err := range hits {
		if err == nil {
			err = emit(&h.File)
		}
		if err != nil {
			return nil, err
		}
	}
	return q.summary(), nil
}

func (q *inquiry) summary() *api.Page {
	return &api.Page{Files: []api.File{}, Coverage: q.coverage(), Stats: q.stats()}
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
		if size += lineBytes + len(line.Text) + len(line.In) + len(line.Ranges)*len("[00,00],"); size <= room || !matched {
			fitting = i + 1
		}
		matched = matched || !line.Context
	}
	return fitting, size
}

// hitOf turns a shard's entry into the API's.
func (q *inquiry) hitOf(entry *wire.Entry) *hit {
	h := &hit{key: entry.Key, File: api.File{
		FilePath: api.NewFilePath(entry.Key.Path), Repos: q.namesOf(entry.Repos), Language: entry.Language,
		Generated: entry.Generated, Lines: make([]api.Line, len(entry.Lines)), MoreLines: entry.MoreLines,
	}}
	for i := range entry.Lines {
		from, to := &entry.Lines[i], &h.Lines[i]
		*to = api.Line{Line: from.Number, Text: from.Text, Ranges: from.Ranges, Offset: from.Offset, Context: from.Context, In: from.In}
		if to.Ranges == nil {
			to.Ranges = [][2]int{}
		}
		if from.Role != symbol.Reference {
			to.Role, to.Kind = from.Role.String(), from.Kind.String()
		}
	}
	return h
}
