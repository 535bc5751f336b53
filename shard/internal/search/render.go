package search

import (
	"math"
	"slices"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/shard/internal/job"
	"github.com/tine-search/tine/shard/internal/match"
)

// lineOverhead is about what a line takes in a reply besides its text.
const lineOverhead = 100

// lineBounds say which of a file's matching lines go into an entry.
type lineBounds struct {
	after        int
	lines, bytes int
}

// render fills in an entry's lines, and returns about how many bytes the entry takes.
func (w *worker) render(entry *wire.Entry, m fileMatch, bounds lineBounds, request *wire.SearchRequest) (int, error) {
	size := len(entry.Key.Path) + lineOverhead
	blob := w.file.blob
	if len(m.terms) == 0 || bounds.after >= int(blob.Lines) {
		return size, nil
	}
	lines := w.out.lines[:0]
	// omitted is the first matching line that is left out.
	omitted := math.MaxInt
	firstChunk := slice.ChunkIndexOf(blob, bounds.after+1)
	err := w.eachMatchedLine(m, firstChunk, func(number, start int, line []byte, spans []match.Span) bool {
		if number <= bounds.after {
			return true
		}
		if len(lines) == bounds.lines || size >= bounds.bytes && len(lines) > 0 {
			omitted = number
			return false
		}
		lines = append(lines, w.out.line(number, line, spans, start))
		size += (len(lines[len(lines)-1].Text) + lineOverhead) * (1 + 2*request.Context)
		return true
	})
	defer func() {
		clear(lines)
		w.out.lines = lines
	}()
	if err == nil && !request.NoSymbols {
		err = w.addSymbols(lines)
	}
	if err != nil {
		return 0, err
	}
	entry.MoreLines = omitted != math.MaxInt
	if request.Context > 0 {
		entry.Lines, err = w.withContext(lines, request.Context, bounds.after+1, min(omitted-1, int(blob.Lines)))
	} else {
		entry.Lines = slices.Clone(lines)
	}
	return size, err
}

// addSymbols adds each line's enclosing definition, and the role and kind of a symbol whose name matched.
func (w *worker) addSymbols(lines []wire.Line) error {
	if len(lines) == 0 {
		return nil
	}
	outline, err := w.fileOutline()
	if err != nil {
		return err
	}
	for i := range lines {
		line := &lines[i]
		line.In = outline.Enclosing(line.Number)
		w.names = outline.AppendNames(w.names[:0], line.Number)
		for _, s := range w.names {
			overlaps := func(r [2]int) bool { return line.Offset+r[0] < s.End && s.Start < line.Offset+r[1] }
			if slices.ContainsFunc(line.Ranges, overlaps) && line.Role != symbol.Definition {
				line.Role = s.Role
				line.Kind = s.Kind
			}
		}
	}
	return nil
}

// withContext returns the matching lines and those around them, from first to last at most.
func (w *worker) withContext(matching []wire.Line, context, first, last int) (lines []wire.Line, err error) {
	next := first
	for i, line := range matching {
		if lines, err = w.appendContext(lines, max(next, line.Number-context), line.Number-1); err != nil {
			return nil, err
		}
		end := min(line.Number+context, last)
		if i+1 < len(matching) {
			end = min(end, matching[i+1].Number-1)
		}
		if lines, err = w.appendContext(append(lines, line), line.Number+1, end); err != nil {
			return nil, err
		}
		next = end + 1
	}
	return lines, nil
}

func (w *worker) appendContext(lines []wire.Line, first, last int) ([]wire.Line, error) {
	var text []byte
	for number := first; number <= last; number++ {
		if len(text) == 0 {
			ref := w.file.blob.Chunks[slice.ChunkIndexOf(w.file.blob, number)]
			chunk, err := w.chunkText(ref.Chunk)
			if err != nil {
				return nil, err
			}
			text = chunk[slice.SkipLines(chunk, number-int(ref.Line)):]
		}
		line := w.out.line(number, job.FirstLine(text), nil, 0)
		line.Context = true
		lines = append(lines, line)
		text = text[slice.SkipLines(text, 1):]
	}
	return lines, nil
}
