// Package varint writes and reads the sequences of unsigned varints and counted bytes that stored objects are made of.
package varint

import (
	"encoding/binary"
	"errors"
	"math"
)

// ErrMalformed is for input that ends early or holds an impossible number.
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

// A Decoder reads from a buffer. After the first failure all its reads give zero, so one check at the end will do.
type Decoder struct {
	data   []byte
	failed bool
}

// NewDecoder reads from data, which its results alias.
func NewDecoder(data []byte) *Decoder { return &Decoder{data: data} }

// Int reads a number that fits in 32 bits.
func (d *Decoder) Int() int { return d.Below(math.MaxUint32 + 1) }

// Below reads a number that must be less than limit.
func (d *Decoder) Below(limit int) int {
	value, size := binary.Uvarint(d.data)
	if size <= 0 || value >= uint64(limit) {
		d.Fail()
		return 0
	}
	d.data = d.data[size:]
	return int(value)
}

// Count reads how many items follow. As each takes a byte at least, it is safe to allocate that many.
func (d *Decoder) Count() int { return d.Below(len(d.data)) }

// Bytes reads what AppendBytes wrote.
func (d *Decoder) Bytes() []byte { return d.Raw(d.Count()) }

// Raw reads size bytes.
func (d *Decoder) Raw(size int) []byte {
	if size > len(d.data) {
		d.Fail()
		return nil
	}
	raw := d.data[:size:size]
	d.data = d.data[size:]
	return raw
}

// Fail marks the input as malformed.
func (d *Decoder) Fail() {
	d.data = nil
	d.failed = true
}

// Finish reports whether all reads worked and used up the input.
func (d *Decoder) Finish() error {
	if d.failed || len(d.data) > 0 {
		return ErrMalformed
	}
	return nil
}
