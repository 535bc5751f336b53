package lz

import (
	"encoding/binary"
	"math/bits"
)

const (
	// A shorter match saves next to nothing, and every sequence costs time to decode.
	minMatch = 5
	// maxProbes is how many earlier places with the same hash are tried, in the text and in the dictionary.
	maxProbes = 20
	// A match of goodMatch bytes is taken without looking for a longer one at the next byte.
	goodMatch = 48
	hashBits  = 16
	// textHashBits is smaller, because that table is cleared for each text.
	textHashBits = 12
)

// An Encoder compresses texts against one dictionary. It is for one goroutine.
type Encoder struct {
	// window is the dictionary and, from MaxDictionary on, the text. Its offsets are those that a sequence holds.
	window         [MaxDictionary + pageSize + 8]byte
	dictionarySize int
	// The heads have the last offset with each hash, and previous the one before an offset. Zero ends a chain.
	dictionaryHeads [1 << hashBits]uint16
	textHeads       [1 << textHashBits]uint16
	previous        [MaxDictionary + pageSize]uint16
	// end is that of the text, and hashed how far it is in the chains.
	end, hashed int
	sequences   []byte
}

// Reset gives the encoder a dictionary of at most MaxDictionary bytes.
func (e *Encoder) Reset(dictionary []byte) {
	e.dictionarySize = copy(e.window[:MaxDictionary], dictionary)
	clear(e.dictionaryHeads[:])
	for at := range e.dictionarySize - minMatch {
		head := &e.dictionaryHeads[e.hash(at)]
		e.previous[at] = *head
		*head = uint16(at)
	}
}

func (e *Encoder) load(at int) uint64 { return binary.LittleEndian.Uint64(e.window[at:]) }

// hash is that of the minMatch bytes at an offset.
func (e *Encoder) hash(at int) uint16 {
	return uint16(e.load(at) << (64 - 8*minMatch) * golden >> (64 - hashBits))
}

// Append appends the block of a text. It fails for one over MaxText, or with a long stretch of random bytes.
func (e *Encoder) Append(dst, text []byte) (_ []byte, ok bool) {
	if len(text) > MaxText {
		return dst, false
	}
	e.end = MaxDictionary + copy(e.window[MaxDictionary:], text)
	e.hashed = MaxDictionary
	e.sequences = e.sequences[:0]
	clear(e.textHeads[:])
	header := len(dst)
	dst = append(dst, 0, 0)
	pending := MaxDictionary
	for at := pending; at+minMatch <= e.end; {
		start, length := e.longestMatch(at)
		if length < minMatch {
			at++
			continue
		}
		// One more literal pays if the match after it is longer.
		for length < goodMatch && at+1+length < e.end {
			laterStart, laterLength := e.longestMatch(at + 1)
			if laterLength <= length+1 {
				break
			}
			start = laterStart
			length = laterLength
			at++
		}
		// The match may have begun before the probes found it.
		for at > pending && length < maxMatch && e.extendsBack(start, at, length) {
			start--
			at--
			length++
		}
		if at-pending > maxLiterals {
			return dst[:header], false
		}
		dst = e.appendSequence(dst, e.window[pending:at], start, length)
		at += length
		pending = at
	}
	dst = append(dst, e.window[pending:e.end]...)
	binary.LittleEndian.PutUint16(dst[header:], uint16(len(dst)-header-headerSize))
	if len(dst)-header+len(e.sequences) > pageSize {
		return dst[:header], false
	}
	return append(dst, e.sequences...), true
}

// longestMatch looks in the text before an offset, and in the dictionary.
func (e *Encoder) longestMatch(at int) (start, length int) {
	for i := e.hashed; i < at; i++ {
		head := &e.textHeads[e.hash(i)>>(hashBits-textHashBits)]
		e.previous[uint16(i)] = *head
		*head = uint16(i)
	}
	e.hashed = at
	hash := e.hash(at)
	limit := min(e.end-at, maxMatch)
	// The dictionary goes first, because copying text that was only just written stalls the processor.
	for i, from := range [...]uint16{e.dictionaryHeads[hash], e.textHeads[hash>>(hashBits-textHashBits)]} {
		end := e.dictionarySize
		if i == 1 {
			end = at
		}
		for probes := maxProbes; from != 0 && probes > 0; probes-- {
			if e.window[int(from)+length] == e.window[at+length] {
				if n := e.commonPrefix(int(from), at, min(limit, end-int(from))); n > length {
					start = int(from)
					length = n
				}
			}
			from = e.previous[from]
		}
	}
	return start, length
}

// extendsBack reports whether a match can take in the byte before it.
func (e *Encoder) extendsBack(start, at, length int) bool {
	return start%MaxDictionary != 0 && start+length < at && e.window[start-1] == e.window[at-1]
}

func (e *Encoder) commonPrefix(a, b, limit int) int {
	for n := 0; n < limit; n += 8 {
		if difference := e.load(a+n) ^ e.load(b+n); difference != 0 {
			return min(n+bits.TrailingZeros64(difference)/8, limit)
		}
	}
	return limit
}

// appendSequence appends literals to dst, and records them with the match that follows.
func (e *Encoder) appendSequence(dst, literals []byte, start, length int) []byte {
	field := min(len(literals), longLiterals)
	if field == longLiterals {
		dst = append(dst, byte(len(literals)-longLiterals))
	}
	dst = append(dst, literals...)
	matchField := min(length-matchBias, longMatch)
	if matchField == longMatch {
		dst = append(dst, byte(length-matchBias-longMatch))
	}
	e.sequences = append(e.sequences, byte(matchField<<3|field), byte(start), byte(start>>8))
	return dst
}
