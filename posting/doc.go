// Package posting stores sets of 16-bit ids under keys, as roaring bitmaps or gaps, and evaluates boolean plans
// on them.
//
// A dictionary is written as blocks of entries in key order, and an index that holds each block's first key, offset
// and size. In the index a key is a number, or a term after its length. An entry starts with its key, relative to the
// one before it or to the block's first: a number's difference, or the length that a term shares, the length of its
// rest, and the rest. Then comes its list:
//
//	size<<1     the ids follow in size bytes: the first, and then the gaps
//	size<<1|1   the count of ids follows, and the offset of a block of size bytes that holds them as a roaring bitmap
//
// WritePackedKeys stores a list as gaps where that is smaller than its bitmap. Its block then starts with a zero byte,
// as no bitmap does. Each further byte is the distance to the next id, from zero at first.
// The byte 255 moves on without adding an id.
//
// All numbers are unsigned varints. Checksums are left to the Sink and the Source.
package posting

import "errors"

// MaxIDs bounds the ids of a dictionary, so that every list is a single roaring container.
const MaxIDs = 1 << 16

// A Sink stores blocks.
type Sink interface {
	// WriteBlock must not keep the payload. The offset must fit in 32 bits.
	WriteBlock(payload []byte) (offset int)
}

// A Source returns the blocks that a Sink was given, or an error if one is missing or corrupt.
type Source interface {
	ReadBlock(offset, size int) ([]byte, error)
}

var errMalformed = errors.New("malformed posting dictionary")
