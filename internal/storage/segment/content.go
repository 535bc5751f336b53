package segment

import (
	"errors"
	"slices"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/lz"
	"github.com/tine-search/tine/internal/storage/words"
	"github.com/tine-search/tine/internal/varint"
	"github.com/tine-search/tine/posting"
)

// Content is a segment's chunks, blobs and posting lists. It is safe for concurrent use.
//
// The chunks' blocks come first, in order, each a byte for its codec and then the text. The directory holds:
//
//	first chunk, shared below, chunks, the size of each chunk's block, the offset of the block of chunk hashes
//	blobs, refs in all, and for each blob: hash:32 syntax:1 size lines, then the text's and the original's refs
//	the index of the trigram dictionary, that of the dictionary of words, and the dictionary for package lz
//
// Each of the last three follows its length, and all but the first may be empty. Format 1 has the index of a dictionary
// of identifiers in place of the last two.
//
// A list of refs is a count and, for each, the zigzag delta of the chunk's number and the delta of its first line.
// Numbers from "shared below" on move with the segment, if the slice puts it at another first chunk than it names.
type Content struct {
	frame
	// FirstChunk is the number that the slice gives to the segment's first chunk. Posting lists count from it.
	FirstChunk int
	Blobs      []Blob
	Trigrams   *posting.Keys
	// Identifiers is nil, except in format 1. Words is nil in format 1, and if the segment has too many.
	Identifiers *posting.Keys
	Words       *words.Dictionary

	decoder      *lz.Decoder
	chunkOffsets []uint32
	hashesOffset int
}

// OpenContent reads an object that follows firstChunk chunks in its slice. The result refers to data.
func OpenContent(name string, data []byte, firstChunk int) (*Content, error) {
	c := &Content{frame: frame{name: name, data: data}, FirstChunk: firstChunk}
	directory, err := c.directory(contentKind)
	if err != nil {
		return nil, err
	}
	d := varint.NewDecoder(directory)
	shift := firstChunk - d.Int()
	sharedBelow := d.Int()
	c.chunkOffsets = make([]uint32, d.Count()+1)
	c.chunkOffsets[0] = headerSize
	for i := range c.Chunks() {
		c.chunkOffsets[i+1] = c.chunkOffsets[i] + uint32(d.Int()) + checksumSize
	}
	c.hashesOffset = d.Int()
	c.readBlobs(d, func(chunk int) int {
		if chunk >= sharedBelow {
			return chunk + shift
		}
		return chunk
	})
	if err := errors.Join(c.openDictionaries(d), d.Finish()); err != nil {
		return nil, c.Damage(err)
	}
	return c, nil
}

func (c *Content) openDictionaries(d *varint.Decoder) (err error) {
	if c.Trigrams, err = posting.OpenKeys(&c.frame, d.Bytes(), c.Chunks()); err != nil {
		return err
	}
	if c.version == 1 {
		c.Identifiers, err = posting.OpenKeys(&c.frame, d.Bytes(), c.Chunks())
		return err
	}
	if index := d.Bytes(); len(index) > 0 {
		if c.Words, err = words.Open(&c.frame, index, c.Chunks()); err != nil {
			return err
		}
	}
	c.decoder, err = lz.NewDecoder(d.Bytes())
	return err
}

func (c *Content) readBlobs(d *varint.Decoder, renumber func(chunk int) int) {
	c.Blobs = make([]Blob, d.Count())
	free := make([]ChunkRef, d.Count())
	readRefs := func() []ChunkRef {
		refs := free[:d.Below(len(free)+1)]
		free = free[len(refs):]
		chunk := 0
		line := 0
		for i := range refs {
			delta := d.Below(1 << 33)
			chunk += delta>>1 ^ -(delta & 1)
			line += d.Int()
			number := renumber(chunk)
			if number < 0 || number >= c.FirstChunk+c.Chunks() {
				d.Fail()
			}
			refs[i] = ChunkRef{Chunk: uint32(number), Line: uint32(line)}
		}
		return slices.Clip(refs)
	}
	for i := range c.Blobs {
		blob := &c.Blobs[i]
		copy(blob.Hash[:], d.Raw(len(blob.Hash)))
		if syntax := d.Raw(1); syntax != nil {
			blob.Syntax = symbol.Syntax(syntax[0])
		}
		blob.Size = uint32(d.Int())
		blob.Lines = uint32(d.Int())
		blob.Chunks = readRefs()
		blob.Original = readRefs()
	}
}

// Chunks returns how many chunks the segment holds.
func (c *Content) Chunks() int { return len(c.chunkOffsets) - 1 }

// ChunkBytes returns the stored size of those chunks.
func (c *Content) ChunkBytes() int { return int(c.chunkOffsets[c.Chunks()]) }

// AppendChunk appends the text of one of the segment's chunks, by its number in the slice.
func (c *Content) AppendChunk(dst []byte, chunk int) ([]byte, error) {
	start, end := c.chunkOffsets[chunk-c.FirstChunk], c.chunkOffsets[chunk-c.FirstChunk+1]
	block, err := c.ReadBlock(int(start), int(end)-int(start)-checksumSize)
	if err != nil {
		return nil, err
	}
	if dst, err = decompress(dst, block, c.decoder); err != nil {
		return nil, c.Damage(err)
	}
	return dst, nil
}

// ChunkHashes returns the hashes of the segment's chunks, in order.
func (c *Content) ChunkHashes() ([]ChunkHash, error) {
	const size = len(ChunkHash{})
	block, err := c.ReadBlock(c.hashesOffset, c.Chunks()*size)
	if err != nil {
		return nil, err
	}
	hashes := make([]ChunkHash, c.Chunks())
	for i := range hashes {
		hashes[i] = ChunkHash(block[i*size:])
	}
	return hashes, nil
}
