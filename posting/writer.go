package posting

import (
	"bytes"
	"encoding/binary"
	"iter"

	"github.com/RoaringBitmap/roaring/v2"
)

const (
	// A look-up checks and walks one block, so blocks are kept to a few cache lines.
	blockEntries = 32
	blockBytes   = 384
	// A roaring bitmap takes 16 bytes before its first id and two for each, so short lists are smaller inline.
	maxInline = 48
	// A packed list takes up to 257 bytes to skip, however few ids it has.
	maxPackedInline = 256
)

// blockWriter is the part of writing a dictionary that does not depend on the type of its keys.
type blockWriter struct {
	sink    Sink
	index   []byte
	block   []byte
	entries int
	// packed allows stored lists to be gaps.
	packed bool

	gaps       []byte
	dense      [MaxIDs / 64]uint64
	serialized bytes.Buffer
}

// addList ends the entry whose key has just been appended to the block.
func (w *blockWriter) addList(ids []uint16) {
	if len(ids) <= maxInline || w.packed && len(ids) <= maxPackedInline {
		w.gaps = w.gaps[:0]
		previous := uint16(0)
		for _, id := range ids {
			w.gaps = binary.AppendUvarint(w.gaps, uint64(id-previous))
			previous = id
		}
		w.block = append(appendInts(w.block, len(w.gaps)<<1), w.gaps...)
	} else {
		w.gaps = appendPacked(w.gaps[:0], ids)
		payload := w.gaps
		if !w.packed || len(payload) >= roaringSize(ids) {
			payload = w.serialize(ids)
		}
		w.block = appendInts(w.block, len(payload)<<1|1, len(ids), w.sink.WriteBlock(payload))
	}
	w.entries++
	if w.entries == blockEntries || len(w.block) >= blockBytes {
		w.flush()
	}
}

func (w *blockWriter) serialize(ids []uint16) []byte {
	dense := Set(w.dense[:])
	for _, id := range ids {
		dense.Add(int(id))
	}
	bitmap := roaring.FromDense(dense, false)
	bitmap.RunOptimize()
	w.serialized.Reset()
	_, _ = bitmap.WriteTo(&w.serialized) // A bytes.Buffer does not fail.
	clear(dense)
	return w.serialized.Bytes()
}

// roaringSize returns about how many bytes the smallest kind of roaring container takes for some ids.
func roaringSize(ids []uint16) int {
	const header = 16
	runs := 1
	for i := 1; i < len(ids); i++ {
		if ids[i] != ids[i-1]+1 {
			runs++
		}
	}
	return header + min(2*len(ids), 4*runs, MaxIDs/8)
}

func appendPacked(dst []byte, ids []uint16) []byte {
	dst = append(dst, packedMark)
	previous := uint16(0)
	for _, id := range ids {
		gap := id - previous
		for ; gap >= packedSkip; gap -= packedSkip {
			dst = append(dst, packedSkip)
		}
		dst = append(dst, byte(gap))
		previous = id
	}
	return dst
}

func (w *blockWriter) flush() {
	if w.entries > 0 {
		w.index = appendInts(w.index, w.sink.WriteBlock(w.block), len(w.block))
		w.block = w.block[:0]
		w.entries = 0
	}
}

func (w *blockWriter) finish() []byte {
	w.flush()
	return w.index
}

func appendInts(dst []byte, numbers ...int) []byte {
	for _, number := range numbers {
		dst = binary.AppendUvarint(dst, uint64(number))
	}
	return dst
}

// WriteKeys stores lists, each ascending and not empty, under numbers that ascend. It returns the index for OpenKeys.
func WriteKeys(sink Sink, lists iter.Seq2[uint32, []uint16]) []byte {
	return (&blockWriter{sink: sink}).writeKeys(lists)
}

// WritePackedKeys is WriteKeys in about two thirds of the space. The first release cannot read what it writes.
func WritePackedKeys(sink Sink, lists iter.Seq2[uint32, []uint16]) []byte {
	return (&blockWriter{sink: sink, packed: true}).writeKeys(lists)
}

func (w *blockWriter) writeKeys(lists iter.Seq2[uint32, []uint16]) []byte {
	var previous uint32
	for key, ids := range lists {
		if w.entries == 0 {
			w.index = appendInts(w.index, int(key))
			previous = key
		}
		w.block = appendInts(w.block, int(key-previous))
		previous = key
		w.addList(ids)
	}
	return w.finish()
}

// WriteTerms stores lists, each ascending and not empty, under strings that ascend. It returns the index for OpenTerms.
func WriteTerms(sink Sink, lists iter.Seq2[string, []uint16]) []byte {
	w := blockWriter{sink: sink}
	var previous string
	for term, ids := range lists {
		if w.entries == 0 {
			w.index = append(appendInts(w.index, len(term)), term...)
			previous = term
		}
		shared := 0
		for shared < min(len(term), len(previous)) && term[shared] == previous[shared] {
			shared++
		}
		w.block = append(appendInts(w.block, shared, len(term)-shared), term[shared:]...)
		previous = term
		w.addList(ids)
	}
	return w.finish()
}
