package search

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/shard/internal/match"
)

// locationsOf returns, in order, where a term that is not matched chunk by chunk matches in the file of a repo.
func (w *worker) locationsOf(t *term, repo uint32) (locations []location, err error) {
	f := &w.file
	if t.kind == resolvedTerm {
		for _, hits := range t.hits[fileKey{f.row.Path, f.blob.Hash}] {
			if hits.Repos.Contains(repo) {
				for _, p := range hits.Places {
					locations = append(locations, nameLocation(p.Line, p.Column, t.bareName))
				}
				break
			}
		}
		return locations, nil
	}

	locations, known := f.locations[t]
	if known {
		return locations, nil
	}
	if t.kind == multilineTerm {
		locations, err = w.multilineLocations(t)
	} else {
		locations, err = w.definitionLocations(t)
	}
	if f.locations == nil {
		f.locations = make(map[*term][]location)
	}
	f.locations[t] = locations
	return locations, err
}

func nameLocation(line, column int, name string) location {
	start := max(column-1, 0)
	return location{line: line, start: start, end: start + len(name)}
}

func (w *worker) definitionLocations(t *term) (locations []location, err error) {
	outline, err := w.fileOutline()
	if err != nil {
		return nil, err
	}
	for _, s := range outline.Named(t.name) {
		if s.Role == symbol.Definition {
			locations = append(locations, nameLocation(s.Line, s.Column, s.Name))
		}
	}
	return locations, nil
}

// multilineLocations matches the whole text, and cuts each match into its lines.
func (w *worker) multilineLocations(t *term) (locations []location, err error) {
	blob := w.file.blob
	text, err := w.file.candidates.view.AppendChunks(slices.Grow(w.whole[:0], int(blob.Size)), blob.Chunks)
	if err != nil {
		return nil, err
	}
	if cap(text) <= maxCachedBytes {
		w.whole = text
	}
	w.stats.BytesRead += int64(len(text))
	admit.Spend(w.job.Context, len(text))
	spans, err := w.multilineSpans(t, text)
	if err != nil {
		return nil, err
	}
	line := 1
	lineStart := 0
	at := 0
	for _, span := range spans {
		skipped := text[at:span.Start]
		if last := bytes.LastIndexByte(skipped, '\n'); last >= 0 {
			line += bytes.Count(skipped, newline)
			lineStart = at + last + 1
		}
		at = span.Start
		for {
			if len(locations) == maxMultilineMatches {
				return nil, tooLarge(w.file.row, "for an expression that spans lines: its matches pass the limit of 2,000,000")
			}
			// A match that ends with a line's LF is not on the next line.
			length := bytes.IndexByte(text[at:max(at, span.End-1)], '\n') + 1
			if length == 0 {
				locations = append(locations, location{line: line, start: at - lineStart, end: span.End - lineStart})
				break
			}
			locations = append(locations, location{line: line, start: at - lineStart, end: math.MaxInt32})
			at += length
			lineStart = at
			line++
		}
	}
	return locations, nil
}

// multilineSpans returns a term's matches in the text of the worker's file, but at most one past the limit.
func (w *worker) multilineSpans(t *term, text []byte) (spans []match.Span, err error) {
	var filter *regionFilter
	w.scanner(t).Each(text, func(span match.Span) bool {
		if t.in != 0 && filter == nil {
			err = w.findRegions(0, text)
			filter = &regionFilter{text: text, regions: w.regions, wanted: t.in}
		}
		switch last := len(spans) - 1; {
		case filter != nil && !filter.passes(span):
			return false
		case last >= 0 && spans[last].End == span.Start && span.Start < span.End:
			// Matches that touch are joined, or /(?s)./ would take 40 bytes for each byte of the file.
			spans[last].End = span.End
		case len(spans) <= maxMultilineMatches:
			spans = append(spans, span)
		}
		return true
	})
	return spans, cmp.Or(err, w.job.Context.Err())
}
