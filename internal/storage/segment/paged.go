package segment

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/tine-search/tine/posting"
)

// pageSize is how much of a paged block one checksum covers. The outline of a generated file can take megabytes,
// of which a query reads a few lines' worth.
const pageSize = 4096

func pagesIn(size, perPage int) int { return (size + perPage - 1) / perPage }

// writePaged stores a payload, and then the checksum of each of its pages.
func (w *frameWriter) writePaged(payload []byte) {
	w.data = append(w.data, payload...)
	for page := range slices.Chunk(payload, pageSize) {
		w.data = binary.LittleEndian.AppendUint32(w.data, crc32.Checksum(page, castagnoli))
	}
}

// A pagedBlock is one use of what writePaged stored. It checks each page once.
type pagedBlock struct {
	frame              *frame
	payload, checksums []byte
	checked            posting.Set
	fewPages           [1]uint64
}

func (f *frame) readPaged(start, end int) (*pagedBlock, error) {
	pages := pagesIn(end-start, pageSize+checksumSize)
	checksums := end - pages*checksumSize
	if start > end || start > checksums || end > len(f.data) {
		return nil, f.Damage(fmt.Errorf("no block from offset %d to %d", start, end))
	}
	b := &pagedBlock{frame: f, payload: f.data[start:checksums:checksums], checksums: f.data[checksums:end]}
	b.checked = b.fewPages[:]
	if pages > 64 {
		b.checked = posting.NewSet(pages)
	}
	return b, nil
}

func (b *pagedBlock) verify(start, end int) *DamageError {
	for page := start / pageSize; page*pageSize < min(end, len(b.payload)); page++ {
		if b.checked.Has(page) {
			continue
		}
		content := b.payload[page*pageSize : min((page+1)*pageSize, len(b.payload))]
		if crc32.Checksum(content, castagnoli) != binary.LittleEndian.Uint32(b.checksums[page*checksumSize:]) {
			return &DamageError{Object: b.frame.name, Cause: errors.New("wrong checksum in an outline")}
		}
		b.checked.Add(page)
	}
	return nil
}

// Check implements outline.Checker.
func (b *pagedBlock) Check(start, end int) {
	if damage := b.verify(start, end); damage != nil {
		panic(damage)
	}
}
