package posting

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/RoaringBitmap/roaring/v2"
)

// cursor reads a block or an index. Once it has failed it is empty and its reads give zero.
type cursor struct {
	data   []byte
	failed bool
}

func (c *cursor) int() int {
	if len(c.data) > 0 && c.data[0] < 0x80 {
		value := c.data[0]
		c.data = c.data[1:]
		return int(value)
	}
	value, size := binary.Uvarint(c.data)
	if size <= 0 || value > math.MaxUint32 {
		c.data = nil
		c.failed = true
		return 0
	}
	c.data = c.data[size:]
	return int(value)
}

func (c *cursor) bytes(size int) []byte {
	if size > len(c.data) {
		c.data = nil
		c.failed = true
		return nil
	}
	taken := c.data[:size]
	c.data = c.data[size:]
	return taken
}

// span is the offset and size of a block.
type span struct{ offset, size uint32 }

func (c *cursor) span() span { return span{uint32(c.int()), uint32(c.int())} }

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

func (c *cursor) list(l *list) {
	head := c.int()
	if head&1 == 0 {
		*l = list{gaps: c.bytes(head >> 1), count: head >> 1}
		return
	}
	*l = list{count: c.int(), stored: span{offset: uint32(c.int()), size: uint32(head >> 1)}}
}

func (l *list) isInline() bool { return l.stored.size == 0 }

// eachInline visits the ids of an inline list, which must be below size.
func (l *list) eachInline(size int, visit func(id int)) error {
	gaps := cursor{data: l.gaps}
	for id := 0; len(gaps.data) > 0; {
		id += gaps.int()
		if gaps.failed || id >= size {
			return errMalformed
		}
		visit(id)
	}
	return nil
}

// load points bitmap at a stored list, whose ids must be below size.
func (l *list) load(source Source, size int, bitmap *roaring.Bitmap) error {
	payload, err := l.stored.read(source)
	if err != nil {
		return err
	}
	if _, err := bitmap.FromBuffer(payload); err != nil {
		return fmt.Errorf("%w: %w", errMalformed, err)
	}
	if bitmap.IsEmpty() || int(bitmap.Maximum()) >= size {
		return errMalformed
	}
	return nil
}
