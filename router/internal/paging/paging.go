// Package paging checks the paging options of a request, and encodes and decodes cursors.
package paging

import (
	"cmp"
	"math"

	"github.com/tine-search/tine/internal/api"
)

// maxPageBytes ends a page early, with a cursor, whatever was asked for.
const maxPageBytes = 32 << 20

// Normalize fills in the defaults, and refuses what is out of bounds.
func Normalize(p *api.Paging) error {
	for _, bound := range []struct {
		name         string
		value, limit int
	}{
		{"limit", p.Limit, api.MaxLimit}, {"lines", p.Lines, api.MaxLines}, {"context", p.Context, api.MaxContext},
		{"after_line", p.AfterLine, math.MaxInt}, {"max_bytes", p.MaxBytes, math.MaxInt},
	} {
		if bound.value < 0 {
			return api.Errorf(api.BadRequest, "%s is %d, and cannot be negative", bound.name, bound.value)
		}
		if bound.value > bound.limit {
			return api.Errorf(api.OverLimit, "%s is %d, over the limit of %d", bound.name, bound.value, bound.limit)
		}
	}
	p.Limit = cmp.Or(p.Limit, api.DefaultLimit)
	p.Lines = cmp.Or(p.Lines, api.DefaultLines)
	p.Sort = cmp.Or(p.Sort, api.SortRank)
	p.MaxBytes = min(cmp.Or(p.MaxBytes, maxPageBytes), maxPageBytes)
	if p.Sort != api.SortRank && p.Sort != api.SortPath {
		return api.Errorf(api.BadRequest, "sort is %q, not %s or %s", p.Sort, api.SortRank, api.SortPath)
	}
	return nil
}
