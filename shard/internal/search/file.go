package search

import (
	"bytes"
	"cmp"
	"slices"
	"sort"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/internal/storage/outline"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/table"
	"github.com/tine-search/tine/shard/internal/job"
	"github.com/tine-search/tine/shard/internal/match"
)

var newline = []byte{'\n'}

// file is the row that a worker is reading.
type file struct {
	candidates *candidates
	number     int
	row        *table.Row
	blob       *segment.Blob
	hasOutline bool
	// locations caches the matches of the terms that are not matched chunk by chunk.
	locations map[*term][]location
	// addedLines are the only lines that count, if the query has notin:.
	addedLines *roaring.Bitmap
}

// A location is a match within one line, as half-open byte offsets from the line's start.
type location struct{ line, start, end int }

// open makes a row the worker's file.
func (w *worker) open(c *candidates, row int) {
	if w.file.candidates != c || w.file.number != row {
		r := &c.view.Table.Rows[row]
		w.file = file{candidates: c, number: row, row: r, blob: c.view.Blob(r.Blob)}
	}
}

// fileOutline returns the outline of the worker's file.
func (w *worker) fileOutline() (*outline.Reader, error) {
	if f := &w.file; !f.hasOutline {
		if err := f.candidates.view.Outline(f.row.Blob, &w.outline); err != nil {
			return nil, err
		}
		f.hasOutline = true
	}
	return &w.outline, nil
}

// A chunkVisitor gets a chunk's index in the blob, its text and its matches, in order.
// They are valid only during the call.
type chunkVisitor func(index int, text []byte, spans []match.Span) (more bool)

// A lineVisitor gets a line and its matches. The spans are offsets into a text in which the line begins at start.
type lineVisitor func(number, start int, line []byte, spans []match.Span) (more bool)

// eachMatchedLine visits the lines of a match in the worker's file, from a chunk on.
func (w *worker) eachMatchedLine(m fileMatch, from int, visit lineVisitor) error {
	return w.eachMatched(m.terms, m.repos.Minimum(), from, func(index int, text []byte, spans []match.Span) bool {
		return eachLine(text, int(w.file.blob.Chunks[index].Line), spans, visit)
	})
}

// eachMatched visits the chunks of the worker's file, from one on, where any of the terms matches for a repo.
func (w *worker) eachMatched(terms []*term, repo uint32, from int, visit chunkVisitor) error {
	f := &w.file
	var pending []location
	for _, t := range terms {
		if t.kind != chunkTerm && t.kind != addedLinesTerm {
			locations, err := w.locationsOf(t, repo)
			if err != nil {
				return err
			}
			if len(terms) == 1 {
				pending = locations
			} else {
				pending = append(pending, locations...)
			}
		}
	}
	if len(terms) > 1 {
		slices.SortFunc(pending, func(a, b location) int { return cmp.Or(a.line-b.line, a.start-b.start) })
	}

	refs := f.blob.Chunks
	for index := from; index < len(refs); index++ {
		text, err := w.scanAll(terms, index)
		if err != nil {
			return err
		}
		if len(pending) > 0 {
			if text, pending, err = w.locate(pending, index, text); err != nil {
				return err
			}
		}
		if len(w.spans) == 0 {
			continue
		}
		if len(terms) > 1 {
			slices.SortFunc(w.spans, func(a, b match.Span) int { return a.Start - b.Start })
		}
		if f.addedLines != nil {
			w.keepAdded(text, int(refs[index].Line))
		}
		if len(w.spans) > 0 && !visit(index, text, w.spans) {
			break
		}
	}
	return nil
}

// scanAll sets w.spans to the matches in a chunk of the terms that need no more of the file than that.
// It returns the chunk's text if there are any.
func (w *worker) scanAll(terms []*term, index int) (text []byte, err error) {
	w.spans = w.spans[:0]
	for _, t := range terms {
		switch {
		case t.kind == chunkTerm && w.file.candidates.chunks[t.index].has(w.file.blob.Chunks[index].Chunk):
			text, err = w.scan(t, index)
		case t.kind == addedLinesTerm && w.file.addsLinesIn(index):
			text, err = w.scanLines(index)
		}
		if err != nil {
			return nil, err
		}
	}
	return text, nil
}

// scan adds a chunkTerm's matches in a chunk to w.spans.
func (w *worker) scan(t *term, index int) (text []byte, err error) {
	text, spans, err := w.chunkMatches(t, w.file.blob.Chunks[index].Chunk)
	if err != nil || len(spans) == 0 {
		return text, err
	}
	if t.in == 0 {
		w.spans = append(w.spans, spans...)
		return text, nil
	}
	outline, err := w.fileOutline()
	if err != nil {
		return nil, err
	}
	if err := w.findRegions(outline.State(index), text); err != nil {
		return nil, err
	}
	filter := regionFilter{text: text, regions: w.regions, wanted: t.in}
	keep := func(span match.Span) bool {
		kept := filter.passes(span)
		if kept {
			w.spans = append(w.spans, span)
		}
		return kept
	}
	if mayBeCut(text, spans) {
		w.scanner(t).Each(text, keep)
		return text, nil
	}
	for _, span := range spans {
		keep(span)
	}
	return text, nil
}

// mayBeCut reports whether a line with matches is so long that a scanner may have left out the later ones.
func mayBeCut(text []byte, spans []match.Span) bool {
	end := 0
	for _, span := range spans {
		if span.Start >= end {
			end = span.Start + len(job.FirstLine(text[span.Start:]))
			if end-span.Start >= match.MaxSpanDistance {
				return true
			}
		}
	}
	return false
}

// A regionFilter passes the spans that start in the wanted kinds of text. It must get them in order.
type regionFilter struct {
	text    []byte
	regions []symbol.Region
	wanted  query.Regions
}

func (f *regionFilter) passes(span match.Span) bool {
	start := span.Start
	// A CRLF is where its LF is, though a line comment's region takes in the CR.
	if bytes.HasPrefix(f.text[start:], []byte("\r\n")) {
		start++
	}
	for len(f.regions) > 0 && f.regions[0].End <= start {
		f.regions = f.regions[1:]
	}
	kind := query.InCode
	if len(f.regions) > 0 && f.regions[0].Start <= start {
		kind = query.InComment
		if f.regions[0].IsString {
			kind = query.InString
		}
	}
	return f.wanted&kind != 0
}

// locate adds the locations that are in a chunk to w.spans, and returns those after it.
// It reads the chunk if text is empty.
func (w *worker) locate(locations []location, index int, text []byte) (_ []byte, rest []location, err error) {
	refs := w.file.blob.Chunks
	line := int(refs[index].Line)
	end := len(locations)
	if index+1 < len(refs) {
		end = sort.Search(len(locations), func(i int) bool { return locations[i].line >= int(refs[index+1].Line) })
	}
	start := 0
	for _, p := range locations[:end] {
		if p.line < line {
			continue
		}
		if len(text) == 0 {
			if text, err = w.chunkText(refs[index].Chunk); err != nil {
				return nil, nil, err
			}
		}
		start += slice.SkipLines(text[start:], p.line-line)
		line = p.line
		if length := len(job.FirstLine(text[start:])); start < len(text) {
			span := match.Span{Start: start + min(p.start, length), End: start + min(p.end, length)}
			w.spans = append(w.spans, span)
		}
	}
	return text, locations[end:], nil
}

// keepAdded drops from w.spans those that are not on added lines.
func (w *worker) keepAdded(text []byte, line int) {
	at := 0
	w.spans = slices.DeleteFunc(w.spans, func(span match.Span) bool {
		line += bytes.Count(text[at:span.Start], newline)
		at = span.Start
		return !w.file.addedLines.ContainsInt(line)
	})
}

// eachLine visits the lines that a chunk's spans are on. number is that of the chunk's first line.
func eachLine(text []byte, number int, spans []match.Span, visit lineVisitor) bool {
	for at := 0; len(spans) > 0; {
		before := text[at:spans[0].Start]
		number += bytes.Count(before, newline)
		at += bytes.LastIndexByte(before, '\n') + 1
		line := job.FirstLine(text[at:])
		end := at + len(line)
		if end < len(text) && text[end] == '\r' {
			end++
		}
		count := 1
		for count < len(spans) && spans[count].Start <= end {
			count++
		}
		if !visit(number, at, line, spans[:count]) {
			return false
		}
		spans = spans[count:]
		at = end
	}
	return true
}
