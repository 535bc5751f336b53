package words

import (
	"bytes"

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
	ranges    []Range
}

// A Range is the words from First to Last, by their numbers in a dictionary.
type Range struct{ First, Last uint32 }

// blockCost is about what it takes to check and scan a block of words, in nanoseconds.
const blockCost = 400

// ListsRead counts the lists decoded so far.
func (f *Finder) ListsRead() int { return f.evaluator.ListsRead }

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

// Words returns the words of some blocks that have a pattern. They are valid until the next call.
func (f *Finder) Words(d *Dictionary, p *Pattern, blocks posting.Set) ([]Range, error) {
	f.ranges = f.ranges[:0]
	for block := range blocks.All() {
		text, err := d.source.ReadBlock(int(d.blocks[block].offset), int(d.blocks[block].size))
		if err != nil {
			return nil, err
		}
		if p.foldCase {
			f.folded = appendFolded(f.folded[:0], text)
			text = f.folded
		}
		if err := f.scan(text, p.text, uint32(block*blockWords)); err != nil {
			return nil, err
		}
	}
	return f.ranges, nil
}

// scan adds the words of a block that have some text. number is that of its first word.
func (f *Finder) scan(block, wanted []byte, number uint32) error {
	for {
		// What is left of the block always starts with the separator before word number.
		at := bytes.Index(block, wanted)
		if at < 0 {
			return nil
		}
		before := bytes.Count(block[:at+1], []byte{separator})
		length := bytes.IndexByte(block[at+1:], separator)
		if before == 0 || length < 0 {
			return varint.ErrMalformed
		}
		number += uint32(before - 1)
		if last := len(f.ranges) - 1; last >= 0 && f.ranges[last].Last+1 == number {
			f.ranges[last].Last = number
		} else {
			f.ranges = append(f.ranges, Range{number, number})
		}
		number++
		block = block[at+1+length:]
	}
}

// ASCIIFolds returns a range that stands for the chunks with U+212A or U+017F, if there are any.
func (d *Dictionary) ASCIIFolds() (Range, bool) {
	return Range{uint32(d.words), uint32(d.words)}, d.hasASCIIFolds
}

// AddChunks adds to a set, which has room for the segment's chunks, those that have any of some words.
func (f *Finder) AddChunks(set posting.Set, d *Dictionary, words Range) error {
	return f.evaluator.Unite(set, d.chunks, words.First, words.Last)
}
