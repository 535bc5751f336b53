// Package words is a segment's dictionary of words: its runs of ASCII letters, digits and underscores.
//
// Trigrams select every chunk that has the parts of a name, and in source code most such chunks lack the name itself.
// The dictionary finds the few words that contain the text, and their lists select only chunks that match.
//
// The words are sorted without regard to case, and stored in blocks of 16. An index of 4-grams leads to the blocks.
// A block has the words, each between spaces, after their length. Then comes each word's list of chunks, after its
// length: the first id, and the gaps. A long list is empty there, and stored under the word's number instead.
// What locates all this is:
//
//	the number of words, whether any chunk has U+212A or U+017F
//	for each block, its offset less that of the one before, and its size
//	the index of the 4-gram dictionary, and that of the long lists, each after its length
//
// A word's 4-grams are those of its folded bytes, with one space before them and two after. The number after the last
// word's lists the chunks with U+212A or U+017F, which a search for k or s in any case must consider.
package words

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/tine-search/tine/internal/varint"
	"github.com/tine-search/tine/posting"
)

const (
	blockWords = 16
	gramSize   = 4
	// maxInline is the length of the longest list that is stored in a block.
	maxInline = 96
	separator = ' '
	// caseBit is set in every byte of a word to fold it. That keeps letters, digits, _ and the separator apart.
	caseBit = 0x20
)

// A Dictionary is safe for concurrent use.
type Dictionary struct {
	source           posting.Source
	words            int
	hasASCIIFolds    bool
	blocks           []span
	grams, longLists *posting.Keys
	// size bounds the ids of chunks.
	size int
}

type span struct{ offset, size uint32 }

// Open reads what Collector.Write stored for a segment of some chunks.
func Open(source posting.Source, index []byte, chunks int) (*Dictionary, error) {
	d := varint.NewDecoder(index)
	dictionary := &Dictionary{source: source, size: chunks, words: d.Below(maxWords + 1), hasASCIIFolds: d.Below(2) == 1}
	dictionary.blocks = make([]span, (dictionary.words+blockWords-1)/blockWords)
	offset := 0
	for i := range dictionary.blocks {
		offset += d.Int()
		dictionary.blocks[i] = span{uint32(offset), uint32(d.Int())}
	}
	var gramErr, listErr error
	dictionary.grams, gramErr = posting.OpenKeys(source, d.Bytes(), len(dictionary.blocks))
	dictionary.longLists, listErr = posting.OpenKeys(source, d.Bytes(), chunks)
	return dictionary, errors.Join(d.Finish(), gramErr, listErr)
}

// appendFolded appends the bytes of words, and of separators, in one case.
func appendFolded(dst, text []byte) []byte {
	dst = slices.Grow(dst, len(text))
	for ; len(text) >= 8; text = text[8:] {
		dst = binary.LittleEndian.AppendUint64(dst, binary.LittleEndian.Uint64(text)|caseBit*0x0101010101010101)
	}
	for _, c := range text {
		dst = append(dst, c|caseBit)
	}
	return dst
}

// appendGrams appends the keys of a folded text's 4-grams.
func appendGrams(keys []uint32, folded []byte) []uint32 {
	for at := 0; at+gramSize <= len(folded); at++ {
		keys = append(keys, binary.BigEndian.Uint32(folded[at:]))
	}
	return keys
}
