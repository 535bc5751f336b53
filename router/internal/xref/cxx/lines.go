package cxx

import (
	"slices"
	"strings"
	"sync"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// maxLineOccurrences bounds the occurrences that are resolved on one line. It is more than a shard's window can show.
const maxLineOccurrences = 1024

// A lineScan finds some names on some lines of one file, once for all its tasks.
type lineScan struct {
	lines []*wire.Line
	names []string

	once    sync.Once
	offsets []int32
	// unread has the first name past maxLineOccurrences of each line that has one.
	unread []int32
}

func (s *lineScan) offsetsIn(source *sema.Source) []int32 {
	s.once.Do(func() {
		for _, line := range s.lines {
			found := offsetsOnLine(source, line, s.names)
			read := min(len(found), maxLineOccurrences)
			s.offsets = append(s.offsets, found[:read]...)
			s.unread = append(s.unread, found[read:]...)
		}
	})
	return s.offsets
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
	for offset := range source.EachName(start, start+endOfNames(source.Text[start:end], names)) {
		if slices.Contains(names, source.Text[offset:token.WordEnd(source.Text, int(offset))]) {
			if offsets = append(offsets, offset); len(offsets) > maxLineOccurrences {
				break
			}
		}
	}
	return offsets
}

// endOfNames returns how much of a text has to be lexed to find some names, or a line's share of them.
func endOfNames(text string, names []string) int32 {
	end := 0
	for _, name := range names {
		count := 0
		for at := range token.Occurrences(text, name) {
			// One byte more tells a name from the prefix of a literal.
			if end = max(end, min(at+len(name)+1, len(text))); count == maxLineOccurrences {
				return int32(len(text))
			}
			count++
		}
	}
	return int32(end)
}

func isShownWhole(source *sema.Source, line *wire.Line) bool {
	start, end := source.Line(line.Number)
	return strings.TrimRight(source.Text[start:end], "\r\n") == line.Text
}

// guesses returns one for each line on which a limit leaves names unresolved.
func (s *lineScan) guesses(source *token.File, isCut bool) (guesses []Occurrence) {
	add := func(line, column int, use sema.Use) {
		guesses = append(guesses, Occurrence{Name: use.Name, Line: line, Column: column, uses: []sema.Use{use}})
	}
	for _, offset := range s.unread {
		line, column := source.Position(offset)
		add(line, column, sema.Unread(source.Text, offset))
	}
	for i, line := range s.lines {
		if source.Text == "" || isCut && i == len(s.lines)-1 {
			for _, match := range line.Ranges {
				add(line.Number, line.Offset+match[0]+1, sema.Unread(line.Text, int32(match[0])))
			}
		}
	}
	return guesses
}
