package table

import (
	"encoding/binary"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/varint"
)

// singletons has the sets of one repo, by their serialized form. Most sets are those, since most of what a fork changes
// is its own, and all tables share them.
var singletons = struct {
	sync.RWMutex
	sets map[string]*roaring.Bitmap
}{sets: make(map[string]*roaring.Bitmap)}

func appendBitmaps(data []byte, bitmaps []*roaring.Bitmap) ([]byte, error) {
	data = varint.Append(data, len(bitmaps))
	for _, bitmap := range bitmaps {
		serialized, err := bitmap.ToBytes()
		if err != nil {
			return nil, err
		}
		data = varint.AppendBytes(data, serialized)
	}
	return data, nil
}

func readBitmaps(d *varint.Decoder) (_ []*roaring.Bitmap, err error) {
	bitmaps := make([]*roaring.Bitmap, d.Count())
	for i := range bitmaps {
		if bitmaps[i], err = readBitmap(d.Bytes()); err != nil {
			return nil, err
		}
	}
	return bitmaps, nil
}

func readBitmap(serialized []byte) (*roaring.Bitmap, error) {
	singletons.RLock()
	bitmap := singletons.sets[string(serialized)]
	singletons.RUnlock()
	if bitmap != nil {
		return bitmap, nil
	}
	bitmap = roaring.New()
	if err := bitmap.UnmarshalBinary(serialized); err != nil {
		return nil, err
	}
	if bitmap.GetCardinality() == 1 {
		singletons.Lock()
		defer singletons.Unlock()
		singletons.sets[string(serialized)] = bitmap
	}
	return bitmap, nil
}

// setKey is equal for equal sets, which their serialized forms need not be.
func setKey(set *roaring.Bitmap) string {
	key := make([]byte, 0, 64)
	for start, end := range set.Ranges() {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(start)), end-uint64(start))
	}
	return string(key)
}
