package gram

import (
	"math/bits"
	"slices"
)

var lower = func() (table [256]byte) {
	for c := range table {
		table[c] = Fold(nil, []byte{byte(c)})[0]
	}
	return table
}()

// Trigrams gathers, for each trigram, the ids of the texts that have it. The zero value is ready.
type Trigrams struct {
	// slots leads from a trigram's first two bytes and then its third to 1 + its index in lists.
	slots [1 << 16]*[256]uint32
	lists [][]uint16
	// The lists are too large for the processor's caches, so the ids of a group of 64 texts wait in a mask first.
	// pending has the lists whose masks are not empty.
	masks   []uint64
	pending []uint32
	group   uint16

	seen   [1 << 24 / 64]uint64
	fresh  [batchSize + 1]uint32
	found  []uint32
	folded []byte
}

// batchSize is how many bytes are scanned at a time.
const batchSize = 4096

// Add records a text of whole lines. Ids must ascend.
func (t *Trigrams) Add(id uint16, text []byte) {
	if HasASCIIFolds(text) {
		t.folded = Fold(t.folded[:0], text)
		text = t.folded
	}
	if id/64 != t.group {
		t.flush()
		t.group = id / 64
	}
	t.found = t.found[:0]
	key := Trigram('\n', '\n', '\n')
	for part := range slices.Chunk(text, batchSize) {
		key = t.scan(key, part)
	}
	t.scan(key, []byte{'\n'})

	for _, key := range t.found {
		t.seen[key>>6] = 0
		if byte(key>>16) == '\n' || byte(key>>8) == '\n' {
			continue
		}
		thirds := t.slots[key>>8]
		if thirds == nil {
			thirds = new([256]uint32)
			t.slots[key>>8] = thirds
		}
		if thirds[byte(key)] == 0 {
			t.lists = append(t.lists, nil)
			t.masks = append(t.masks, 0)
			thirds[byte(key)] = uint32(len(t.lists))
		}
		slot := thirds[byte(key)] - 1
		if t.masks[slot] == 0 {
			t.pending = append(t.pending, slot)
		}
		t.masks[slot] |= 1 << (id % 64)
	}
}

func (t *Trigrams) flush() {
	for _, slot := range t.pending {
		list := t.lists[slot]
		for mask := t.masks[slot]; mask != 0; mask &= mask - 1 {
			list = append(list, t.group*64+uint16(bits.TrailingZeros64(mask)))
		}
		t.lists[slot] = list
		t.masks[slot] = 0
	}
	t.pending = t.pending[:0]
}

// scan records the trigrams that end in part and are new in this text. It has no branch that depends on the text.
func (t *Trigrams) scan(key uint32, part []byte) uint32 {
	count := 0
	for _, c := range part {
		key = (key<<8 | uint32(lower[c])) & (1<<24 - 1)
		word := t.seen[key>>6]
		t.seen[key>>6] = word | 1<<(key&63)
		t.fresh[count] = key
		count += int(^word >> (key & 63) & 1)
	}
	t.found = append(t.found, t.fresh[:count]...)
	return key
}

// Drain yields the lists in key order, and leaves the collector empty.
func (t *Trigrams) Drain(yield func(key uint32, ids []uint16) bool) {
	t.flush()
	defer t.reset()
	for pair, thirds := range &t.slots {
		if thirds == nil {
			continue
		}
		for third, slot := range thirds {
			if slot != 0 && len(t.lists[slot-1]) > 0 && !yield(uint32(pair<<8|third), t.lists[slot-1]) {
				return
			}
		}
	}
}

// reset keeps the lists' memory, as the next texts will have much the same trigrams, until rare ones have piled up.
func (t *Trigrams) reset() {
	const maxKept = 1 << 19
	for slot := range t.lists {
		t.lists[slot] = t.lists[slot][:0]
	}
	if len(t.lists) > maxKept {
		t.lists = nil
		t.masks = nil
		clear(t.slots[:])
	}
}

// Identifiers gathers, for each identifier's key, the ids of the texts that have it. The zero value is ready.
type Identifiers struct {
	// pairs holds key<<16|id, by the top bits of the key, which makes sorting them cheap.
	pairs [1 << bucketBits][]uint64
	// recent holds some of the pairs added last, to drop most repeats within a text at once.
	recent [1024]uint64
}

const bucketBits = 12

// Add records a text. Ids must ascend.
func (c *Identifiers) Add(id uint16, text []byte) {
	for start, end := range Words(text) {
		key := Identifier(text[start:end])
		pair := uint64(key)<<16 | uint64(id)
		if recent := &c.recent[key%uint32(len(c.recent))]; *recent != pair+1 {
			*recent = pair + 1
			bucket := &c.pairs[key>>(identifierBits-bucketBits)]
			*bucket = append(*bucket, pair)
		}
	}
}

// Drain yields the lists in key order, and leaves the collector empty. A list is only valid during its call.
func (c *Identifiers) Drain(yield func(key uint32, ids []uint16) bool) {
	defer c.reset()
	for _, pairs := range &c.pairs {
		if !EachList(pairs, yield) {
			return
		}
	}
}

// EachList sorts pairs of key<<16|id, and yields each key with its ids. It reports whether it reached the end.
func EachList(pairs []uint64, yield func(key uint32, ids []uint16) bool) bool {
	slices.Sort(pairs)
	pairs = slices.Compact(pairs)
	var ids []uint16
	for i, pair := range pairs {
		ids = append(ids, uint16(pair))
		if i+1 == len(pairs) || pairs[i+1]>>16 != pair>>16 {
			if !yield(uint32(pair>>16), ids) {
				return false
			}
			ids = ids[:0]
		}
	}
	return true
}

func (c *Identifiers) reset() {
	for bucket := range c.pairs {
		c.pairs[bucket] = c.pairs[bucket][:0]
	}
	clear(c.recent[:])
}
