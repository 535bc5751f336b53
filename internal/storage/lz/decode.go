// Package lz compresses chunks of text against a dictionary that a whole segment shares.
//
// Decoding is a search's largest cost. General codecs lose most of their time to mispredicted branches, because source
// code has short matches, and lose more with a dictionary. Here every sequence has the same size and is nearly always
// two copies of a fixed length, wherever its match lies. A block is:
//
//	the size of the literals:u16 | literals | sequences
//
// A sequence has three bytes. The first holds the number of literals to copy in its low 3 bits, and the length of the
// match after them, less 2, in its high 5. If a field has all its bits set, the next byte of the literals is added.
// The other two say where the match starts: in the dictionary, or from MaxDictionary on in the text itself. A match
// ends before the place that it is copied to. Literals that are left over end the text. Numbers are little-endian.
package lz

import (
	"encoding/binary"
	"errors"
	"sync"
)

const (
	// A match's start has 16 bits, of which the top two pick a page: three of the dictionary, or the text.
	pageBits = 14
	pageSize = 1 << pageBits
	// MaxText is the size of the largest text.
	MaxText = pageSize
	// MaxDictionary is the size of the largest dictionary.
	MaxDictionary = 3 * pageSize

	headerSize   = 2
	sequenceSize = 3
	longLiterals = 7
	longMatch    = 31
	matchBias    = 2
	maxLiterals  = longLiterals + 255
	maxMatch     = longMatch + matchBias + 255
	// slack follows every page, so that a copy from or to any place in it stays in bounds.
	slack = maxMatch
)

// ErrCorrupt is for a block or a dictionary that this package did not write.
var ErrCorrupt = errors.New("corrupt compressed chunk")

type page = [pageSize + slack]byte

// A Decoder is safe for concurrent use.
type Decoder struct {
	dictionary [MaxDictionary / pageSize]*page
}

var emptyPage page

// NewDecoder returns a decoder with a copy of a dictionary.
func NewDecoder(dictionary []byte) (*Decoder, error) {
	if len(dictionary) > MaxDictionary {
		return nil, ErrCorrupt
	}
	d := &Decoder{dictionary: [...]*page{&emptyPage, &emptyPage, &emptyPage}}
	if len(dictionary) == 0 {
		return d, nil
	}
	pages := (len(dictionary) + pageSize - 1) / pageSize
	padded := make([]byte, pages*pageSize+slack)
	copy(padded, dictionary)
	for i := range pages {
		d.dictionary[i] = (*page)(padded[i*pageSize:])
	}
	return d, nil
}

// A scratch has room for a block and its text. Offsets into it are masked, which saves checking them.
type scratch struct{ block, text page }

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Append appends the text of a block. It finds only some corruption, so the block should have a checksum.
func (d *Decoder) Append(dst, block []byte) ([]byte, error) {
	if len(block) < headerSize || len(block) > pageSize {
		return nil, ErrCorrupt
	}
	literals := int(binary.LittleEndian.Uint16(block))
	block = block[headerSize:]
	if literals > len(block) || (len(block)-literals)%sequenceSize != 0 {
		return nil, ErrCorrupt
	}
	s, _ := scratches.Get().(*scratch)
	defer scratches.Put(s)
	copy(s.block[:], block)
	written, read := d.expand(s, literals, len(block))
	if read > literals || written > pageSize {
		return nil, ErrCorrupt
	}
	return append(append(dst, s.text[:written]...), block[read:literals]...), nil
}

// expand runs the sequences between two offsets of the block. It returns the bytes written, and the literals read.
func (d *Decoder) expand(s *scratch, at, end int) (written, read int) {
	const inPage = pageSize - 1
	pages := [...]*page{d.dictionary[0], d.dictionary[1], d.dictionary[2], &s.text}
	for ; at < end; at += sequenceSize {
		sequence := int(binary.LittleEndian.Uint32(s.block[at&inPage:][:4]))
		literals := sequence & longLiterals
		if literals == longLiterals {
			literals += int(s.block[read&inPage])
			read++
			for i := 0; i < literals; i += 16 {
				copy16(s.text[(written+i)&inPage:], s.block[(read+i)&inPage:])
			}
		} else {
			*(*[8]byte)(s.text[written&inPage:][:8]) = *(*[8]byte)(s.block[read&inPage:][:8])
		}
		read += literals
		written += literals

		from := (*[slack]byte)(pages[sequence>>(8+pageBits)&3][sequence>>8&inPage:][:slack])
		to := (*[slack]byte)(s.text[written&inPage:][:slack])
		copy16(to[0:], from[0:])
		copy16(to[16:], from[16:])
		length := sequence>>3&longMatch + matchBias
		if length == longMatch+matchBias {
			length += int(s.block[read&inPage])
			read++
			for i := 32; i < length && i <= slack-64; i += 64 {
				copy16(to[i:], from[i:])
				copy16(to[i+16:], from[i+16:])
				copy16(to[i+32:], from[i+32:])
				copy16(to[i+48:], from[i+48:])
			}
		}
		written += length
	}
	return written, read
}

// copy16 compiles to one load and one store.
func copy16(to, from []byte) { *(*[16]byte)(to[:16]) = *(*[16]byte)(from[:16]) }
