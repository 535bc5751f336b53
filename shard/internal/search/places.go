package search

import (
	"bytes"
	"math"
	"slices"

	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/shard/internal/match"
)

// placesOf returns, in order, where a term that is not scanned chunk by chunk matches in the file of a repo.
func (w *worker) placesOf(t *term, repo uint32) (places []place, err error) {
	f := &w.file
	if t.kind == given {
		for _, hits := range t.hits[fileKey{f.row.Path, f.blob.Hash}] {
			if hits.Repos.Contains(repo) {
				for _, p := range hits.Places {
					places = append(places, namePlace(p.Line, p.Column, t.bareName))
				}
				break
			}
		}
		return places, nil
	}

	places, known := f.places[t]
	if known {
		return places, nil
	}
	switch t.kind {
	case spanning:
		places, err = w.spanningPlaces(t)
	case defined:
		places, err = w.definedPlaces(t)
	default:
		for _, line := range f.addedLines.ToArray() {
			places = append(places, place{line: int(line)})
		}
	}
	if f.places == nil {
		f.places = make(map[*term][]place)
	}
	f.places[t] = places
	return places, err
}

func namePlace(line, column int, name string) place {
	start := max(column-1, 0)
	return place{line: line, start: start, end: start + len(name)}
}

func (w *worker) definedPlaces(t *term) (places []place, err error) {
	outline, err := w.fileOutline()
	if err != nil {
		return nil, err
	}
	for _, s := range outline.Named(t.name) {
		if s.Role == symbol.Definition {
			places = append(places, namePlace(s.Line, s.Column, s.Name))
		}
	}
	return places, nil
}

// spanningPlaces matches the whole text, and cuts each match into its lines.
func (w *worker) spanningPlaces(t *term) (places []place, err error) {
	blob := w.file.blob
	text, err := w.file.candidates.view.AppendParts(slices.Grow(w.whole[:0], int(blob.Size)), blob.Parts)
	if err != nil {
		return nil, err
	}
	if cap(text) <= memoBytes {
		w.whole = text
	}
	w.stats.BytesRead += int64(len(text))
	admit.Spend(w.job.ctx, len(text))
	var spans []match.Span
	w.scanner(t).Each(text, func(span match.Span) {
		// Matches that touch are joined, or /(?s)./ would take 40 bytes for each byte of the file.
		if last := len(spans) - 1; t.in == 0 && last >= 0 && spans[last].End == span.Start && span.Start < span.End {
			spans[last].End = span.End
		} else {
			spans = append(spans, span)
		}
	})
	if err := w.job.ctx.Err(); err != nil {
		return nil, err
	}
	if t.in != 0 && len(spans) > 0 {
		spans = appendWithin(nil, spans, text, symbol.Regions(nil, blob.Syntax, 0, text), t.in)
	}
	line := 1
	lineStart := 0
	at := 0
	for _, span := range spans {
		skipped := text[at:span.Start]
		if last := bytes.LastIndexByte(skipped, '\n'); last >= 0 {
			line = line + bytes.Count(skipped, newline)
			lineStart = at + last + 1
		}
		for at = span.Start; ; line, lineStart = line+1, at {
			// A match that ends with a line's LF is not on the next line.
			length := bytes.IndexByte(text[at:max(at, span.End-1)], '\n') + 1
			if length == 0 {
				places = append(places, place{line: line, start: at - lineStart, end: span.End - lineStart})
				break
			}
			places = append(places, place{line: line, start: at - lineStart, end: math.MaxInt32})
			at += length
		}
	}
	return places, nil
}
