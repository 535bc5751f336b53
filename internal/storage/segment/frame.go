// Package segment writes and maps the immutable objects that hold a slice's content and outlines.
//
// Every object is a frame of blocks, each followed by its CRC-32C:
//
//	"TINE" kind:4 version:u32 | block... | directory block | directory size:u32
//
// The directory says where the other blocks are, and is read into the heap when the object is opened. Every other block
// is checked each time that it is used, which costs a few percent and also catches a file that changes while mapped.
// Fixed-size numbers are little-endian; all others are unsigned varints.
package segment

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// Version is that of the newest objects. A table's frame stays at version 1, since its encoding marks itself.
const Version = 2

// MaxBytes ends a segment of unusually large chunks or outlines.
// It bounds a writer's memory, and keeps offsets in 32 bits.
const MaxBytes = 192 << 20

// The kinds of object.
const (
	contentKind  = "segm"
	outlinesKind = "outl"
	tableKind    = "tabl"
)

const (
	magic        = "TINE"
	headerSize   = 12
	checksumSize = 4
	trailerSize  = 4
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A DamageError says that an object's bytes are not what was written.
type DamageError struct {
	Object string
	Cause  error
}

func (e *DamageError) Error() string {
	return fmt.Sprintf("object %s is damaged: %v", e.Object, e.Cause)
}

func (e *DamageError) Unwrap() error { return e.Cause }

// frameWriter builds an object in memory.
type frameWriter struct{ data []byte }

func (w *frameWriter) start(kind string, version int) {
	w.data = binary.LittleEndian.AppendUint32(append(w.data[:0], magic+kind...), uint32(version))
}

func (w *frameWriter) WriteBlock(payload []byte) (offset int) {
	offset = len(w.data)
	w.data = binary.LittleEndian.AppendUint32(append(w.data, payload...), crc32.Checksum(payload, castagnoli))
	return offset
}

func (w *frameWriter) finish(directory []byte) []byte {
	w.WriteBlock(directory)
	w.data = binary.LittleEndian.AppendUint32(w.data, uint32(len(directory)))
	return w.data
}

// frame reads an object.
type frame struct {
	name string
	data []byte
	// version is known once the directory has been read.
	version int
}

// Damage returns err as this object's damage.
func (f *frame) Damage(err error) error {
	if _, known := errors.AsType[*DamageError](err); known || err == nil {
		return err
	}
	return &DamageError{Object: f.name, Cause: err}
}

func (f *frame) ReadBlock(offset, size int) ([]byte, error) {
	end := offset + size
	if offset < headerSize || size < 0 || end+checksumSize > len(f.data) {
		return nil, f.Damage(fmt.Errorf("no block of %d bytes at offset %d", size, offset))
	}
	payload := f.data[offset:end:end]
	if crc32.Checksum(payload, castagnoli) != binary.LittleEndian.Uint32(f.data[end:]) {
		return nil, f.Damage(fmt.Errorf("wrong checksum at offset %d", offset))
	}
	return payload, nil
}

func (f *frame) directory(kind string) ([]byte, error) {
	if len(f.data) < headerSize+checksumSize+trailerSize || string(f.data[:len(magic+kind)]) != magic+kind {
		return nil, f.Damage(errors.New("wrong header"))
	}
	f.version = int(binary.LittleEndian.Uint32(f.data[len(magic+kind):]))
	if f.version < 1 || f.version > Version {
		// A newer tine would have written a newer catalog too, so a fresh copy is worth a try.
		return nil, f.Damage(fmt.Errorf("object format %d is unknown to this version of tine, which reads up to format %d",
			f.version, Version))
	}
	end := len(f.data) - trailerSize
	size := int(binary.LittleEndian.Uint32(f.data[end:]))
	return f.ReadBlock(end-checksumSize-size, size)
}

// FrameTable makes an object of an encoded table.
func FrameTable(encoded []byte) []byte {
	var w frameWriter
	w.start(tableKind, 1)
	return w.finish(encoded)
}

// UnframeTable returns what FrameTable was given.
func UnframeTable(name string, object []byte) ([]byte, error) {
	return (&frame{name: name, data: object}).directory(tableKind)
}
