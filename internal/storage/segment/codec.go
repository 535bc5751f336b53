package segment

import (
	"errors"
	"fmt"
	"slices"

	"github.com/klauspost/compress/s2"
)

// A chunk's block starts with the number of its codec.
const codecS2 = 1

// maxChunkSize is above any decoded file, of which UTF-16 grows the most: by half.
const maxChunkSize = 1 << 29

func compress(buf, text []byte) []byte {
	buf = slices.Grow(buf[:0], 1+s2.MaxEncodedLen(len(text)))
	buf = buf[:cap(buf)]
	buf[0] = codecS2
	return buf[:1+len(s2.EncodeBetter(buf[1:], text))]
}

// decompress appends the text of a chunk's block.
func decompress(dst, block []byte) ([]byte, error) {
	if len(block) == 0 || block[0] != codecS2 {
		return nil, errors.New("unknown codec")
	}
	size, err := s2.DecodedLen(block[1:])
	if err != nil || size > maxChunkSize {
		return nil, fmt.Errorf("chunk of %d bytes: %w", size, s2.ErrCorrupt)
	}
	dst = slices.Grow(dst, size)
	if _, err := s2.Decode(dst[len(dst):len(dst)+size], block[1:]); err != nil {
		return nil, err
	}
	return dst[:len(dst)+size], nil
}
