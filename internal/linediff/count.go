package linediff

import (
	"bytes"
	"math/bits"
)

// A Counter counts added lines several times as fast as Edits finds them. It reuses its memory from call to call.
// The zero Counter is ready to use.
type Counter struct {
	numbers  interner
	searcher searcher
}

// Added returns how many new lines the Edits of two texts have.
// Leaving out lines with which both texts start, or both end, does not change it.
func (c *Counter) Added(before, after []byte) int {
	before, after = trimCommonLines(before, after)
	if len(before) == 0 || len(after) == 0 {
		return countLines(after)
	}
	n := &c.numbers
	n.intern(before, after)
	a, b := n.shared(n.before), n.shared(n.after)
	return len(n.after) - len(b) + c.searcher.search(a, b, len(n.inBoth))
}

// trimCommonLines drops the lines with which both texts start, and then those with which both end.
func trimCommonLines(a, b []byte) (_, _ []byte) {
	const step = 128
	same := 0
	for limit := min(len(a), len(b)); same+step <= limit && bytes.Equal(a[same:same+step], b[same:same+step]); {
		same += step
	}
	same = bytes.LastIndexByte(a[:same], '\n') + 1
	a, b = a[same:], b[same:]
	for line := firstLine(a); len(line) > 0 && bytes.Equal(line, firstLine(b)); line = firstLine(a) {
		a, b = a[len(line):], b[len(line):]
	}

	same = 0
	for limit := min(len(a), len(b)); same+step <= limit &&
		bytes.Equal(a[len(a)-same-step:len(a)-same], b[len(b)-same-step:len(b)-same]); {
		same += step
	}
	same -= len(firstLine(a[len(a)-same:]))
	a, b = a[:len(a)-same], b[:len(b)-same]
	for line := lastLine(a); len(line) > 0 && bytes.Equal(line, lastLine(b)); line = lastLine(a) {
		a, b = a[:len(a)-len(line)], b[:len(b)-len(line)]
	}
	return a, b
}

func lastLine(text []byte) []byte {
	return text[bytes.LastIndexByte(text[:max(len(text)-1, 0)], '\n')+1:]
}

// commonLength returns the length of a longest common subsequence, if middleSnake would find one within its limit.
// It tries a narrow band first, which is enough for most files.
func (s *searcher) commonLength(a, b []int32) (length int, found bool) {
	const firstSlack, growth = 32, 8
	shorter := min(len(a), len(b))
	// middleSnake finds a path of up to twice its limit in edits.
	required := (len(a) + len(b) - 2*s.limit + 1) / 2
	for slack := firstSlack; required <= shorter; slack *= growth {
		assumed := max(shorter-slack, required, length)
		if length = s.commonInBand(a, b, assumed); length >= assumed {
			return length, true
		}
		if assumed == required {
			break
		}
	}
	return 0, false
}

// commonInBand returns the length of a longest common subsequence if that is at least assumed, and otherwise a lower
// bound. It pairs only lines that are near enough for one so long, 64 at a time (Hyyrö, Bit-Parallel LCS-length
// Computation Revisited, 2004).
func (s *searcher) commonInBand(a, b []int32, assumed int) (length int) {
	const blockSize = 64
	if len(s.masks) < s.distinct {
		s.masks = make([]uint64, s.distinct)
	}
	s.carries = zeroed(s.carries, len(b))
	masks := s.masks
	for start := 0; start < len(a); start += blockSize {
		block := a[start:min(start+blockSize, len(a))]
		for i, line := range block {
			masks[line] |= 1 << i
		}
		from := max(start-(len(a)-assumed), 0)
		to := min(start+blockSize+len(b)-assumed, len(b))
		length += bits.OnesCount64(^advance(masks, b[from:to], s.carries[from:to]))
		for _, line := range block {
			masks[line] = 0
		}
	}
	return length
}

// advance runs one block over some lines. Its result has a zero for each line that the block adds to the subsequence.
func advance(masks []uint64, lines []int32, carries []uint8) uint64 {
	carries = carries[:len(lines)]
	unmatched := ^uint64(0)
	for j, line := range lines {
		mask := masks[line]
		sum, carry := bits.Add64(unmatched, unmatched&mask, uint64(carries[j]))
		carries[j] = uint8(carry)
		unmatched = sum | unmatched&^mask
	}
	return unmatched
}
