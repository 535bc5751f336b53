package cxx

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// maxLineOccurrences bounds the occurrences that are resolved on one line. It is more than a shard's window can show.
const maxLineOccurrences = 1024

// offsetsOn returns where some names are on some lines.
func offsetsOn(source *sema.Source, lines []*wire.Line, names []string) (offsets []int32) {
	for _, line := range lines {
		found := offsetsOnLine(source, line, names)
		offsets = append(offsets, found[:min(len(found), maxLineOccurrences)]...)
	}
	return offsets
}

// offsetsOnLine stops at one more than maxLineOccurrences. It takes the shard's word for where the names are, unless
// that showed the line only in part or with bytes replaced.
func offsetsOnLine(source *sema.Source, line *wire.Line, names []string) (offsets []int32) {
	start, end := source.Line(line.Number)
	if isShownWhole(source, line) {
		for _, match := range line.Ranges {
			offset := start + int32(match[0])
			if source.Text[offset] == '~' {
				offset++
			}
			offsets = append(offsets, offset)
		}
		return offsets
	}
	for offset := range source.EachName(start, end) {
		if slices.Contains(names, source.Text[offset:token.WordEnd(source.Text, int(offset))]) {
			if offsets = append(offsets, offset); len(offsets) > maxLineOccurrences {
				break
			}
		}
	}
	return offsets
}

func isShownWhole(source *sema.Source, line *wire.Line) bool {
	start, end := source.Line(line.Number)
	return strings.TrimRight(source.Text[start:end], "\r\n") == line.Text
}

// unread returns a guess for each line of a candidate on which a limit leaves names unresolved.
func (s *Search) unread(source *sema.Source, c *Candidate) (guesses []Occurrence) {
	add := func(line, column int, use sema.Use) {
		guesses = append(guesses, Occurrence{Name: use.Name, Line: line, Column: column, uses: []sema.Use{use}})
	}
	for i, line := range c.Lines {
		isLastOfCut := c.IsCut && i == len(c.Lines)-1
		if source.Text == "" || isLastOfCut {
			for _, match := range line.Ranges {
				add(line.Number, line.Offset+match[0]+1, sema.Unread(line.Text, int32(match[0])))
			}
		} else if offsets := offsetsOnLine(source, line, s.names); len(offsets) > maxLineOccurrences {
			_, column := source.Position(offsets[maxLineOccurrences])
			add(line.Number, column, sema.Unread(source.Text, offsets[maxLineOccurrences]))
		}
	}
	return guesses
}
