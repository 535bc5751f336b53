package writer

import (
	"context"
	"math"
	"slices"

	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/internal/storage/table"
)

// maxDeltas bounds the objects that are read to open a table.
const maxDeltas = 8

// PutTable stores next, and returns the objects that make it up. base is the table that the given objects make up.
func (t *Txn) PutTable(
	ctx context.Context, target Target, objects []store.Object, base, next *table.Table,
) (_ []store.Object, err error) {
	var encoded []byte
	switch {
	case len(objects) == 0, len(objects) > maxDeltas && target.Format == 1:
		objects = nil
		encoded, err = next.Encode(new(table.Table))
	case target.Format == 1:
		encoded, err = next.Encode(base)
	case len(objects) <= maxDeltas:
		encoded, err = next.EncodeDelta(base)
	default:
		objects, encoded, err = t.mergeDeltas(ctx, objects[:1], next)
	}
	if err != nil {
		return nil, err
	}
	object, err := t.put(ctx, target.Epoch, "table", segment.FrameTable(encoded))
	return append(slices.Clip(objects), object), err
}

// mergeDeltas encodes next as one delta after the checkpoint, or as a new checkpoint if that delta is not much smaller.
func (t *Txn) mergeDeltas(
	ctx context.Context, checkpoint []store.Object, next *table.Table,
) (kept []store.Object, encoded []byte, err error) {
	base, err := slice.NewSegmentCache(t.files).ReadTable(ctx, checkpoint, math.MaxUint32)
	if err != nil {
		return nil, nil, err
	}
	if encoded, err = next.EncodeDelta(base); err != nil || int64(len(encoded)) < checkpoint[0].Size/4 {
		return checkpoint, encoded, err
	}
	encoded, err = next.Encode(new(table.Table))
	return nil, encoded, err
}
