package segment

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
)

// pageBits gives how much of a paged block one checksum covers: 512 bytes, or 4 KiB in format 1. The outline of a
// generated file can take megabytes, of which a query reads a few lines' worth.
func pageBits(version int) uint {
	if version == 1 {
		return 12
	}
	return 9
}

func pagesIn(size, perPage int) int { return (size + perPage - 1) / perPage }

// writePaged stores a payload, and then the checksum of each of its pages.
func (w *frameWriter) writePaged(payload []byte, pageSize int) {
	w.data = append(w.data, payload...)
	for page := range slices.Chunk(payload, pageSize) {
		w.data = binary.LittleEndian.AppendUint32(w.data, crc32.Checksum(page, castagnoli))
	}
}

// A pagedBlock is one use of what writePaged stored.
type pagedBlock struct {
	frame              *frame
	payload, checksums []byte
	pageBits           uint
	// checked has, plus one, the numbers of the pages that were checked last. Each has one slot that it can take.
	checked [16]int32
}

func (f *frame) readPaged(start, end int) (*pagedBlock, error) {
	pages := pagesIn(end-start, 1<<pageBits(f.version)+checksumSize)
	checksums := end - pages*checksumSize
	if start > end || start > checksums || end > len(f.data) {
		return nil, f.Damage(fmt.Errorf("no block from offset %d to %d", start, end))
	}
	b := &pagedBlock{frame: f, payload: f.data[start:checksums:checksums], checksums: f.data[checksums:end]}
	b.pageBits = pageBits(f.version)
	return b, nil
}

func (b *pagedBlock) verify(start, end int) *DamageError {
	for page := start >> b.pageBits; page<<b.pageBits < min(end, len(b.payload)); page++ {
		slot := &b.checked[page%len(b.checked)]
		if int(*slot) == page+1 {
			continue
		}
		content := b.payload[page<<b.pageBits : min((page+1)<<b.pageBits, len(b.payload))]
		if crc32.Checksum(content, castagnoli) != binary.LittleEndian.Uint32(b.checksums[page*checksumSize:]) {
			return &DamageError{Object: b.frame.name, Cause: errors.New("wrong checksum in an outline")}
		}
		*slot = int32(page + 1)
	}
	return nil
}

// Check implements outline.Checker.
func (b *pagedBlock) Check(start, end int) {
	if damage := b.verify(start, end); damage != nil {
		panic(damage)
	}
}
