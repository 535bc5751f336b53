package posting

import (
	"encoding/binary"
	"fmt"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/varint"
)

// span is the offset and size of a block.
type span struct{ offset, size uint32 }

func readSpan(d *varint.Decoder) span { return span{uint32(d.Int()), uint32(d.Int())} }

func (s span) read(source Source) ([]byte, error) {
	return source.ReadBlock(int(s.offset), int(s.size))
}

// list is an entry's ids, not yet decoded.
type list struct {
	gaps   []byte
	stored span
	// count is exact for a stored list, and an upper bound for one that is inline.
	count int
}

func readList(d *varint.Decoder, l *list) {
	head := d.Int()
	if head&1 == 0 {
		*l = list{gaps: d.Raw(head >> 1), count: head >> 1}
		return
	}
	*l = list{count: d.Int(), stored: span{offset: uint32(d.Int()), size: uint32(head >> 1)}}
}

func (l *list) isInline() bool { return l.stored.size == 0 }

// inlineIDs yields the ids of an inline list. If it is malformed, the last is not below MaxIDs.
func (l *list) inlineIDs(yield func(id int) bool) {
	id := 0
	for gaps := l.gaps; len(gaps) > 0; {
		gap, size := uint64(gaps[0]), 1
		if gap >= 0x80 {
			gap, size = binary.Uvarint(gaps)
		}
		if size <= 0 || gap >= MaxIDs {
			yield(MaxIDs)
			return
		}
		gaps = gaps[size:]
		id += int(gap)
		if !yield(id) {
			return
		}
	}
}

const (
	packedMark = 0
	packedSkip = 255
)

// load reads a stored list, whose ids must be below size. It returns its gaps if it is packed,
// and otherwise points bitmap at it.
func (l *list) load(source Source, size int, bitmap *roaring.Bitmap) (packed []byte, err error) {
	payload, err := l.stored.read(source)
	if err != nil {
		return nil, err
	}
	if len(payload) > 1 && payload[0] == packedMark {
		return payload[1:], nil
	}
	if _, err := bitmap.FromBuffer(payload); err != nil {
		return nil, fmt.Errorf("%w: %w", errMalformed, err)
	}
	if bitmap.IsEmpty() || int(bitmap.Maximum()) >= size {
		return nil, errMalformed
	}
	return nil, nil
}

// addPacked adds the ids of a packed list to a set with room for size. It has no branch that depends on them.
func addPacked(set Set, gaps []byte, size int) error {
	id := uint(0)
	for _, gap := range gaps {
		id += uint(gap)
		if id>>6 >= uint(len(set)) {
			return errMalformed
		}
		set[id>>6] |= uint64(1-(uint(gap)+1)>>8) << (id & 63)
	}
	if id >= uint(size) {
		return errMalformed
	}
	return nil
}
