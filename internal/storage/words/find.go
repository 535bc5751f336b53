package words

import (
	"bytes"
	"math/bits"

	"github.com/tine-search/tine/internal/varint"
	"github.com/tine-search/tine/posting"
)

// A Piece is text that must occur within one word.
type Piece struct {
	// Text has only the bytes of words.
	Text []byte
	// Starts and Ends say that the word does so with the text.
	Starts, Ends bool
	FoldCase     bool
}

// Findable reports whether the piece is long enough to be looked up.
func (p Piece) Findable() bool { return len(p.Text) > 0 && len(p.padded(2)) >= gramSize }

func (p Piece) padded(endSeparators int) []byte {
	text := make([]byte, 0, len(p.Text)+1+endSeparators)
	if p.Starts {
		text = append(text, separator)
	}
	text = append(text, p.Text...)
	for i := 0; p.Ends && i < endSeparators; i++ {
		text = append(text, separator)
	}
	return text
}

// A Pattern is a compiled Piece.
type Pattern struct {
	// text is what a block must contain.
	text     []byte
	foldCase bool
	grams    posting.Plan
}

// maxGrams is enough to leave few blocks, however long the piece.
const maxGrams = 16

// Compile prepares a piece that is findable.
func (p Piece) Compile() Pattern {
	pattern := Pattern{text: p.padded(1), foldCase: p.FoldCase}
	if p.FoldCase {
		pattern.text = appendFolded(nil, pattern.text)
	}
	keys := appendGrams(nil, appendFolded(nil, p.padded(2)))
	plans := make([]posting.Plan, min(len(keys), maxGrams))
	for i := range plans {
		plans[i] = posting.Key(keys[i*len(keys)/len(plans)])
	}
	pattern.grams = posting.And(plans...)
	return pattern
}

// A Finder looks patterns up, reusing its memory. It is for one goroutine, and its zero value is ready.
type Finder struct {
	evaluator posting.Evaluator
	folded    []byte
	listsRead int
}

// blockCost is about what it takes to check and scan a block of words, in nanoseconds.
const blockCost = 600

// ListsRead counts the lists decoded so far.
func (f *Finder) ListsRead() int { return f.listsRead + f.evaluator.ListsRead }

// Arrange returns the pattern with its grams in the best order to read them. One dictionary serves as a sample of all.
func (f *Finder) Arrange(sample *Dictionary, p Pattern) (_ Pattern, err error) {
	p.grams, err = f.evaluator.Arrange(sample.grams, p.grams)
	return p, err
}

// Blocks returns the blocks that may have words with a pattern. The set is nil if empty, and valid until the next call.
func (f *Finder) Blocks(d *Dictionary, p *Pattern) (posting.Set, error) {
	f.evaluator.CandidateCost = blockCost
	return f.evaluator.Evaluate(d.grams, p.grams)
}

// AddChunks adds to a set the chunks that have a pattern in a word of some blocks.
// The set must have room for the segment's chunks.
func (f *Finder) AddChunks(set posting.Set, d *Dictionary, p *Pattern, blocks posting.Set) error {
	for number := range blocks.All() {
		encoded, err := d.source.ReadBlock(int(d.blocks[number].offset), int(d.blocks[number].size))
		if err != nil {
			return err
		}
		block := varint.NewDecoder(encoded)
		text := block.Bytes()
		if p.foldCase {
			f.folded = appendFolded(f.folded[:0], text)
			text = f.folded
		}
		found := wordsWith(text, p.text)
		for i := range bits.Len(found) {
			if list := block.Bytes(); found>>i&1 != 0 && !block.Failed() {
				if err := f.addList(set, d, number*blockWords+i, list); err != nil {
					return err
				}
			}
		}
		if block.Failed() {
			return varint.ErrMalformed
		}
	}
	return nil
}

// wordsWith returns a bit for each of a block's words that has some text.
func wordsWith(block, wanted []byte) (found uint) {
	// What is left of the block always starts with the separator before the word that has this number.
	for number := 0; ; number++ {
		at := bytes.Index(block, wanted)
		if at < 0 {
			return found
		}
		number += bytes.Count(block[1:at+1], []byte{separator})
		found |= 1 << number
		block = block[at+1+max(bytes.IndexByte(block[at+1:], separator), 0):]
	}
}

func (f *Finder) addList(set posting.Set, d *Dictionary, word int, inline []byte) error {
	if len(inline) == 0 {
		return f.evaluator.Unite(set, d.longLists, uint32(word))
	}
	f.listsRead++
	gaps := varint.NewDecoder(inline)
	for id := 0; gaps.Len() > 0; {
		id += gaps.Int()
		if gaps.Failed() || id >= d.size {
			return varint.ErrMalformed
		}
		set.Add(id)
	}
	return nil
}

// HasASCIIFolds reports whether any chunk has U+212A or U+017F.
func (d *Dictionary) HasASCIIFolds() bool { return d.hasASCIIFolds }

// AddASCIIFolds adds those chunks to a set.
func (f *Finder) AddASCIIFolds(set posting.Set, d *Dictionary) error {
	return f.addList(set, d, d.words, nil)
}
