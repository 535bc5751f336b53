package segment

import (
	"errors"
	"fmt"
	"slices"

	"github.com/klauspost/compress/s2"

	"github.com/tine-search/tine/internal/storage/lz"
)

// A chunk's block starts with the number of its codec. Format 1 has only S2.
const (
	codecS2 = 1
	codecLZ = 2
)

const (
	// maxChunkSize is above any decoded file, of which UTF-16 grows the most: by half.
	maxChunkSize = 1 << 29
	// A dictionary is trained on up to maxSamples chunks. It takes at most a dictionaryShare-th of the text,
	// and the few chunks of a commit get none.
	maxSamples      = 1000
	dictionaryShare = 64
	minTrainedBytes = 256 << 10
)

// A chunkBuffer holds a segment's chunks, in S2, until there are enough to train a dictionary on.
type chunkBuffer struct {
	data []byte
	ends []int
	// textBytes is their size when decoded.
	textBytes int

	encoder     *lz.Encoder
	text, block []byte
}

func (b *chunkBuffer) reset() {
	b.data = b.data[:0]
	b.ends = b.ends[:0]
	b.textBytes = 0
}

// add keeps a chunk. It is compressed with care only if it is sure to stay in S2.
func (b *chunkBuffer) add(text []byte, version int) {
	encode := s2.Encode
	if version == 1 || len(text) > lz.MaxText {
		encode = s2.EncodeBetter
	}
	b.data = append(slices.Grow(b.data, 1+s2.MaxEncodedLen(len(text))), codecS2)
	b.data = b.data[:len(b.data)+len(encode(b.data[len(b.data):cap(b.data)], text))]
	b.ends = append(b.ends, len(b.data))
	b.textBytes += len(text)
}

// s2Block returns a chunk's block as it was added.
func (b *chunkBuffer) s2Block(chunk int) []byte {
	if chunk == 0 {
		return b.data[:b.ends[0]]
	}
	return b.data[b.ends[chunk-1]:b.ends[chunk]]
}

// shortText appends the text of a chunk, unless it is too long for a dictionary to be used on it.
func (b *chunkBuffer) shortText(dst []byte, chunk int) (_ []byte, ok bool) {
	block := b.s2Block(chunk)[1:]
	if size, err := s2.DecodedLen(block); err != nil || size > lz.MaxText {
		return dst, false
	}
	text, err := appendS2(dst, block)
	return text, err == nil
}

// train returns the dictionary that smallestBlock will use.
func (b *chunkBuffer) train() (dictionary []byte) {
	if b.textBytes >= minTrainedBytes {
		var samples [][]byte
		count := min(len(b.ends), maxSamples)
		for i := range count {
			if text, ok := b.shortText(nil, i*len(b.ends)/count); ok {
				samples = append(samples, text)
			}
		}
		dictionary = lz.Train(samples, b.textBytes/dictionaryShare)
	}
	if b.encoder == nil {
		b.encoder = new(lz.Encoder)
	}
	b.encoder.Reset(dictionary)
	return dictionary
}

// smallestBlock returns a chunk's block in the codec that suits it. It is valid until the next call.
func (b *chunkBuffer) smallestBlock(chunk int) []byte {
	var ok bool
	if b.text, ok = b.shortText(b.text[:0], chunk); ok {
		b.block, ok = b.encoder.Append(append(b.block[:0], codecLZ), b.text)
	}
	if original := b.s2Block(chunk); !ok || len(original) < len(b.block) {
		return original
	}
	return b.block
}

// decompress appends the text of a chunk's block. The decoder is nil in format 1.
func decompress(dst, block []byte, decoder *lz.Decoder) ([]byte, error) {
	switch {
	case len(block) > 0 && block[0] == codecLZ && decoder != nil:
		return decoder.Append(dst, block[1:])
	case len(block) > 0 && block[0] == codecS2:
		return appendS2(dst, block[1:])
	}
	return nil, errors.New("unknown codec")
}

func appendS2(dst, block []byte) ([]byte, error) {
	size, err := s2.DecodedLen(block)
	if err != nil || size > maxChunkSize {
		return nil, fmt.Errorf("chunk of %d bytes: %w", size, s2.ErrCorrupt)
	}
	dst = slices.Grow(dst, size)
	if _, err := s2.Decode(dst[len(dst):len(dst)+size], block); err != nil {
		return nil, err
	}
	return dst[:len(dst)+size], nil
}
