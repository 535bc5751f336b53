package search

import (
	"bytes"
	"cmp"
	"slices"
	"sort"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/table"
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
	// places has those of the terms that are not scanned, once they are known.
	places map[*term][]place
	// addedLines are the only lines that count, if the query has notin:.
	addedLines *roaring.Bitmap
}

// A place is a match within one line, as half-open byte offsets from the line's start.
type place struct{ line, start, end int }

// open makes a row the worker's file.
func (w *worker) open(c *candidates, row int) {
	if w.file.candidates != c || w.file.number != row {
		r := &c.view.Table.Rows[row]
		w.file = file{candidates: c, number: row, row: r, blob: c.view.Blob(r.Blob)}
	}
}

// fileOutline returns the outline of the worker's file.
func (w *worker) fileOutline() (*symbol.Reader, error) {
	if f := &w.file; !f.hasOutline {
		if err := f.candidates.view.Outline(f.row.Blob, &w.outline); err != nil {
			return nil, err
		}
		f.hasOutline = true
	}
	return &w.outline, nil
}

// eachMatched visits the parts of the file, from one on, where any of the terms matches for a repo, with the matches
// in order, until visit returns false. The text and the spans are only good during the call.
func (w *worker) eachMatched(terms []*term, repo uint32, from int, visit func(part int, text []byte, spans []match.Span) bool) error {
	f := &w.file
	var placed []place
	for _, t := range terms {
		if t.kind != scanned {
			places, err := w.placesOf(t, repo)
			if err != nil {
				return err
			}
			placed = append(placed, places...)
		}
	}
	if len(terms) > 1 {
		slices.SortFunc(placed, func(a, b place) int { return cmp.Or(a.line-b.line, a.start-b.start) })
	}

	parts := f.blob.Parts
	chunks := f.candidates.chunks
	for part := from; part < len(parts); part++ {
		var (
			text []byte
			err  error
		)
		w.spans = w.spans[:0]
		for _, t := range terms {
			if t.kind == scanned && chunks[t.index].has(parts[part].Chunk) {
				if text, err = w.scan(t, part); err != nil {
					return err
				}
			}
		}
		if len(placed) > 0 {
			if text, placed, err = w.locate(placed, part, text); err != nil {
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
			w.keepAdded(text, int(parts[part].Line))
		}
		if len(w.spans) > 0 && !visit(part, text, w.spans) {
			break
		}
	}
	return nil
}

// scan adds a scanned term's matches in a part to w.spans.
func (w *worker) scan(t *term, part int) (text []byte, err error) {
	text, spans, err := w.matches(t, w.file.blob.Parts[part].Chunk)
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
	w.regions = symbol.Regions(w.regions[:0], w.file.blob.Syntax, outline.State(part), text)
	w.spans = appendWithin(w.spans, spans, text, w.regions, t.in)
	return text, nil
}

// appendWithin appends the spans that start in the wanted kinds of text.
func appendWithin(dst, spans []match.Span, text []byte, regions []symbol.Region, wanted query.Regions) []match.Span {
	for _, span := range spans {
		start := span.Start
		// A CRLF is where its LF is, though a line comment's region takes in the CR.
		if bytes.HasPrefix(text[start:], []byte("\r\n")) {
			start++
		}
		for len(regions) > 0 && regions[0].End <= start {
			regions = regions[1:]
		}
		kind := query.InCode
		if len(regions) > 0 && regions[0].Start <= start {
			kind = query.InComment
			if regions[0].IsString {
				kind = query.InString
			}
		}
		if wanted&kind != 0 {
			dst = append(dst, span)
		}
	}
	return dst
}

// locate adds the places that are in a part to w.spans, and returns those after it. It reads the part if text is empty.
func (w *worker) locate(places []place, part int, text []byte) (_ []byte, rest []place, err error) {
	parts := w.file.blob.Parts
	line := int(parts[part].Line)
	end := len(places)
	if part+1 < len(parts) {
		end = sort.Search(len(places), func(i int) bool { return places[i].line >= int(parts[part+1].Line) })
	}
	start := 0
	for _, p := range places[:end] {
		if p.line < line {
			continue
		}
		if len(text) == 0 {
			if text, err = w.chunkText(parts[part].Chunk); err != nil {
				return nil, nil, err
			}
		}
		start = start + slice.SkipLines(text[start:], p.line-line)
		line = p.line
		if length := len(firstLine(text[start:])); start < len(text) {
			w.spans = append(w.spans, match.Span{Start: start + min(p.start, length), End: start + min(p.end, length)})
		}
	}
	return text, places[end:], nil
}

// keepAdded drops from w.spans those that are not on added lines.
func (w *worker) keepAdded(text []byte, line int) {
	at := 0
	w.spans = slices.DeleteFunc(w.spans, func(span match.Span) bool {
		line = line + bytes.Count(text[at:span.Start], newline)
		at = span.Start
		return !w.file.addedLines.ContainsInt(line)
	})
}

// firstLine returns text up to its first line end, which is LF or CRLF.
func firstLine(text []byte) []byte {
	end := bytes.IndexByte(text, '\n')
	if end < 0 {
		return text
	}
	if end > 0 && text[end-1] == '\r' {
		end--
	}
	return text[:end]
}

// eachLine visits the lines that a part's spans are on, with their own spans, until visit returns false.
// A line starts at offset start of text.
func eachLine(text []byte, number int, spans []match.Span, visit func(number, start int, line []byte, spans []match.Span) bool) bool {
	for at := 0; len(spans) > 0; {
		before := text[at:spans[0].Start]
		number += bytes.Count(before, newline)
		at += bytes.LastIndexByte(before, '\n') + 1
		line := firstLine(text[at:])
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
