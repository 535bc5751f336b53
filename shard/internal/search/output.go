package search

import (
	"strings"
	"unicode/utf8"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/shard/internal/match"
)

const (
	// windowBytes is the most that is shown of a line, and windowLead how much of that is before its first match.
	windowBytes = 2000
	windowLead  = 200

	// The slabs start small, as most queries find little, and double up to these sizes.
	textSlabBytes = 64 << 10
	rangeSlabSize = 1024
)

// output makes the lines of a reply. It cuts their texts and ranges from slabs, to save two allocations a line.
type output struct {
	text   *strings.Builder
	ranges [][2]int
	// lines is scratch space for one entry.
	lines []wire.Line
}

// line makes a line of the reply from its bytes, which start at offset start of the text that the spans are in.
func (o *output) line(number int, text []byte, spans []match.Span, start int) wire.Line {
	line := wire.Line{Number: number}
	if len(text) > windowBytes {
		if len(spans) > 0 {
			offset := max(spans[0].Start-start-windowLead, 0)
			line.Offset = runeStart(text, min(offset, len(text)-windowBytes+utf8.UTFMax))
		}
		text = text[line.Offset:runeStart(text, min(line.Offset+windowBytes, len(text)))]
	}
	line.Ranges = o.clip(spans, start+line.Offset, len(text))
	if !utf8.Valid(text) {
		text = replaceInvalid(text, line.Ranges)
	}
	if o.text == nil || o.text.Cap()-o.text.Len() < len(text) {
		size := windowBytes
		if o.text != nil {
			size = min(2*o.text.Cap(), textSlabBytes)
		}
		o.text = new(strings.Builder)
		o.text.Grow(max(size, len(text)))
	}
	o.text.Write(text)
	line.Text = o.text.String()[o.text.Len()-len(text):]
	return line
}

// clip returns the parts of the spans that fall in a window, relative to it, with those that overlap joined.
func (o *output) clip(spans []match.Span, start, size int) [][2]int {
	if needed := min(len(spans), size); cap(o.ranges)-len(o.ranges) < needed {
		o.ranges = make([][2]int, 0, max(needed, min(2*cap(o.ranges)+32, rangeSlabSize)))
	}
	first := len(o.ranges)
	for _, span := range spans {
		from := max(span.Start-start, 0)
		to := min(span.End-start, size)
		switch last := len(o.ranges) - 1; {
		case from >= to:
		case last >= first && from < o.ranges[last][1]:
			o.ranges[last][1] = max(o.ranges[last][1], to)
		default:
			o.ranges = append(o.ranges, [2]int{from, to})
		}
	}
	return o.ranges[first:len(o.ranges):len(o.ranges)]
}

// runeStart moves an offset back to the start of the character that it is in.
func runeStart(text []byte, offset int) int {
	for back := 0; back < utf8.UTFMax && back <= offset && offset < len(text); back++ {
		if utf8.RuneStart(text[offset-back]) {
			return offset - back
		}
	}
	return offset
}

// replaceInvalid turns each byte that is not UTF-8 into U+FFFD, and moves the ranges along.
func replaceInvalid(text []byte, ranges [][2]int) []byte {
	valid := make([]byte, 0, len(text)+len(text)/2)
	moved := make([]int, len(text)+1)
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRune(text[at:])
		for i := range size {
			moved[at+i] = len(valid) + i
		}
		valid = utf8.AppendRune(valid, r)
		at += size
	}
	moved[len(text)] = len(valid)
	for i, r := range ranges {
		ranges[i] = [2]int{moved[r[0]], moved[r[1]]}
	}
	return valid
}
