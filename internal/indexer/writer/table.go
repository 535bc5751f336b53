package writer

import (
	"context"
	"slices"

	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/internal/storage/table"
)

// maxDeltas bounds the objects that are read to open a table.
const maxDeltas = 16

// PutTable stores next, and returns the objects that make it up: a delta after those of base, or a new checkpoint.
func (t *Txn) PutTable(
	ctx context.Context, target Target, objects []store.Object, base, next *table.Table,
) ([]store.Object, error) {
	if len(objects) > maxDeltas {
		objects = nil
		base = new(table.Table)
	}
	delta, err := next.Encode(base)
	if err != nil {
		return nil, err
	}
	object, err := t.put(ctx, target.Epoch, "table", segment.FrameTable(delta))
	return append(slices.Clip(objects), object), err
}
