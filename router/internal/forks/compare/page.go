package compare

import (
	"context"
	"strconv"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/router/internal/paging"
)

// maxPageBytes bounds the diffs and texts of a page.
const maxPageBytes = 8 << 20

// A page takes its part of a comparison's fields: every variant's diff, and then every variant's text.
type page struct {
	// field and offset are the first byte that no page has taken.
	field, offset int
	room          int
	isFull        bool
}

func newPage(after *wire.Position) *page {
	p := &page{room: maxPageBytes}
	if after != nil {
		p.field = paging.ParseOffset(after.Key.Path)
		p.offset = paging.ParseOffset(after.Key.Repo)
	}
	return p
}

// end returns the key for the next page's cursor.
func (p *page) end() wire.Key {
	return wire.Key{Path: strconv.Itoa(p.field), Repo: strconv.Itoa(p.offset)}
}

// fill lists every variant, and computes only the diffs that the page has a part of.
func (p *page) fill(ctx context.Context, variants []*variant, withText bool) ([]api.Variant, error) {
	listed := make([]api.Variant, len(variants))
	for i, v := range variants {
		listed[i] = v.Variant
		if i > 0 {
			listed[i].Note = v.noteAgainst(variants[0])
		}
		if i > 0 && v.Skipped == "" && variants[0].Skipped == "" {
			listed[i].Diff, listed[i].MoreDiff = p.take(i, func() []byte { return v.diffAgainst(variants[0]) })
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	for i, v := range variants {
		if withText && len(v.text) > 0 {
			listed[i].Text, listed[i].MoreText = p.take(len(variants)+i, func() []byte { return v.text })
		}
	}
	return listed, nil
}

// take returns the page's part of a field, and whether more is left. Fields must be taken in order.
func (p *page) take(field int, whole func() []byte) (part string, more bool) {
	if field < p.field || p.isFull {
		return "", field >= p.field
	}
	if field > p.field {
		p.field = field
		p.offset = 0
	}
	rest := whole()
	rest = rest[min(p.offset, len(rest)):]
	part = paging.FirstPart(rest, p.room)
	p.offset += len(part)
	p.room -= len(part)
	p.isFull = len(part) < len(rest)
	return part, p.isFull
}
