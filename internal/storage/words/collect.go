package words

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/tine-search/tine/internal/storage/gram"
	"github.com/tine-search/tine/internal/varint"
	"github.com/tine-search/tine/posting"
)

// A segment with more words than this, such as one full of hashes, gets no dictionary. Its trigrams then serve.
// That bounds a writer's memory, and keeps the blocks' numbers in 16 bits.
const (
	maxWords     = blockWords * posting.MaxIDs
	maxWordBytes = 24 << 20
)

// A Collector gathers, for each word, the ids of the chunks that have it. The zero value is ready.
type Collector struct {
	numbers    map[string]int32
	lists      [][]uint16
	bytes      int
	overflowed bool
	asciiFolds []uint16
}

// Add records a chunk. Ids must ascend.
func (c *Collector) Add(id uint16, text []byte) {
	if c.overflowed {
		return
	}
	if c.numbers == nil {
		c.numbers = make(map[string]int32)
	}
	if gram.HasASCIIFolds(text) {
		c.asciiFolds = append(c.asciiFolds, id)
	}
	for start, end := range gram.Runs(text) {
		number, known := c.numbers[string(text[start:end])]
		if known {
			if list := c.lists[number]; list[len(list)-1] != id {
				c.lists[number] = append(list, id)
			}
			continue
		}
		c.bytes += end - start
		if len(c.lists) == maxWords || c.bytes > maxWordBytes {
			*c = Collector{overflowed: true}
			return
		}
		c.numbers[string(text[start:end])] = int32(len(c.lists))
		c.lists = append(c.lists, []uint16{id})
	}
}

// An entry is a word that is ready to be written.
type entry struct {
	word string
	// folded has the separators that the word's grams need.
	folded []byte
	chunks []uint16
}

// Write stores the dictionary, and leaves the collector empty.
// It returns the index for Open, or nothing if there were too many words.
func (c *Collector) Write(sink posting.Sink) (index []byte) {
	defer func() { *c = Collector{} }()
	if c.overflowed {
		return nil
	}
	entries := c.sorted()
	index = varint.Append(index, len(entries), min(len(c.asciiFolds), 1))
	var (
		w        blockWriter
		postings []uint64
		number   uint64
		previous int
	)
	for block := range slices.Chunk(entries, blockWords) {
		encoded := w.encode(block)
		offset := sink.WriteBlock(encoded)
		index = varint.Append(index, offset-previous, len(encoded))
		previous = offset
		for _, key := range w.gramsOf(block) {
			postings = append(postings, uint64(key)<<16|number)
		}
		number++
	}
	index = varint.AppendBytes(index, posting.WritePackedKeys(sink, func(yield func(uint32, []uint16) bool) {
		gram.EachList(postings, yield)
	}))
	return varint.AppendBytes(index, posting.WritePackedKeys(sink, func(yield func(uint32, []uint16) bool) {
		for i, e := range entries {
			if len(e.chunks) > maxInline && !yield(uint32(i), e.chunks) {
				return
			}
		}
		if len(c.asciiFolds) > 0 {
			yield(uint32(len(entries)), c.asciiFolds)
		}
	}))
}

// A blockWriter reuses its memory, so what it returns is valid until the next call.
type blockWriter struct {
	block, part []byte
	grams       []uint32
}

func (w *blockWriter) encode(entries []entry) []byte {
	w.part = append(w.part[:0], separator)
	for _, e := range entries {
		w.part = append(append(w.part, e.word...), separator)
	}
	w.block = varint.AppendBytes(w.block[:0], w.part)
	for _, e := range entries {
		w.part = w.part[:0]
		previous := 0
		for i := 0; i < len(e.chunks) && len(e.chunks) <= maxInline; i++ {
			w.part = varint.Append(w.part, int(e.chunks[i])-previous)
			previous = int(e.chunks[i])
		}
		w.block = varint.AppendBytes(w.block, w.part)
	}
	return w.block
}

func (w *blockWriter) gramsOf(entries []entry) []uint32 {
	w.grams = w.grams[:0]
	for _, e := range entries {
		w.grams = appendGrams(w.grams, e.folded)
	}
	slices.Sort(w.grams)
	return slices.Compact(w.grams)
}

func (c *Collector) sorted() []entry {
	entries := make([]entry, 0, len(c.numbers))
	folded := make([]byte, 0, c.bytes+3*len(c.numbers))
	for word, number := range c.numbers {
		start := len(folded)
		folded = append(appendFolded(append(folded, separator), []byte(word)), separator, separator)
		entries = append(entries, entry{word: word, folded: folded[start:], chunks: c.lists[number]})
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if order := bytes.Compare(a.folded, b.folded); order != 0 {
			return order
		}
		return cmp.Compare(a.word, b.word)
	})
	return entries
}
