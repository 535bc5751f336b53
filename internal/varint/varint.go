// Package varint writes and reads the sequences of unsigned varints and counted bytes that stored objects are made of.
package varint

import (
	"encoding/binary"
	"errors"
	"math"
)

// ErrMalformed means that the input ends early or holds a number that is out of range.
var ErrMalformed = errors.New("malformed record")

// Append adds numbers, which must not be negative.
func Append(dst []byte, numbers ...int) []byte {
	for _, number := range numbers {
		dst = binary.AppendUvarint(dst, uint64(number))
	}
	return dst
}

// AppendBytes adds a length and then the bytes.
func AppendBytes[T string | []byte](dst []byte, data T) []byte {
	return append(Append(dst, len(data)), data...)
}

// A Decoder reads from a buffer. After the first failure all reads return zero, so one check at the end is enough.
// It can be copied, and the copy reads independently.
type Decoder struct {
	data   []byte
	offset int
	failed bool
}

// NewDecoder reads from data. The byte slices that it returns point into data.
func NewDecoder(data []byte) *Decoder { return &Decoder{data: data} }

// Int reads a number that fits in 32 bits.
func (d *Decoder) Int() int { return d.Below(math.MaxUint32 + 1) }

// Below reads a number that must be less than limit.
func (d *Decoder) Below(limit int) int {
	// Most numbers take one byte. The unsigned comparison removes a bounds check.
	if uint(d.offset) < uint(len(d.data)) {
		if first := int(d.data[d.offset]); first < 0x80 && first < limit {
			d.offset++
			return first
		}
	}
	value, size := binary.Uvarint(d.data[d.offset:])
	if size <= 0 || value >= uint64(limit) {
		d.Fail()
		return 0
	}
	d.offset += size
	return int(value)
}

// Count reads how many items follow. Each takes at least a byte, so it is safe to allocate that many.
func (d *Decoder) Count() int { return d.Below(d.Len()) }

// Bytes reads what AppendBytes wrote.
func (d *Decoder) Bytes() []byte { return d.Raw(d.Count()) }

// Raw reads size bytes.
func (d *Decoder) Raw(size int) []byte {
	if size > d.Len() {
		d.Fail()
		return nil
	}
	d.offset += size
	return d.data[d.offset-size : d.offset : d.offset]
}

// Len returns the number of unread bytes. It is zero after a failure.
func (d *Decoder) Len() int { return len(d.data) - d.offset }

// Offset returns the position of the next byte to read.
func (d *Decoder) Offset() int { return d.offset }

// Fail marks the input as malformed.
func (d *Decoder) Fail() {
	d.offset = len(d.data)
	d.failed = true
}

// Failed reports whether any read has failed.
func (d *Decoder) Failed() bool { return d.failed }

// Finish returns an error unless all reads succeeded and consumed the whole input.
func (d *Decoder) Finish() error {
	if d.failed || d.Len() > 0 {
		return ErrMalformed
	}
	return nil
}
