package search

import (
	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/shard/internal/match"
)

const (
	// memoBytes bounds the text that a worker keeps of the chunks that matched.
	memoBytes = 4 << 20
	// The chunks of a file mostly have consecutive numbers, so they seldom take each other's slot.
	memoSlots = 4096
)

// A memo keeps the chunks that have been matched for the versions of one file, so that those which share a chunk
// decompress and match it once. What it returns is good until it is next asked.
type memo struct {
	slots [memoSlots]memoChunk
	// stamp tells the slots that are in use.
	stamp uint64
	text  []byte
	spans []match.Span
	// ends has, for each chunk, where its spans start and then where those of each term end.
	ends []int
}

type memoChunk struct {
	stamp uint64
	chunk uint32
	// The text is from start to end. It is left out if nothing matched, until someone asks for it.
	start, end int32
	// firstEnd indexes ends.
	firstEnd int32
}

func (m *memo) forget() {
	m.stamp++
	m.text, m.spans, m.ends = m.text[:0], m.spans[:0], m.ends[:0]
}

// shrink lets go of what one very long line has made large.
func (m *memo) shrink() {
	if cap(m.text) > 2*memoBytes {
		m.text = nil
		m.spans = nil
	}
}

// matches returns where a scanned term matches in a chunk and, if anywhere, the chunk's text.
func (w *worker) matches(t *term, chunk uint32) (text []byte, spans []match.Span, err error) {
	m := &w.memo
	slot := &m.slots[chunk%memoSlots]
	if slot.stamp != m.stamp || slot.chunk != chunk {
		if err := w.load(slot, chunk, false); err != nil {
			return nil, nil, err
		}
	}
	ends := m.ends[int(slot.firstEnd)+t.index:]
	return m.text[slot.start:slot.end], m.spans[ends[0]:ends[1]], nil
}

// chunkText returns the text of a chunk.
func (w *worker) chunkText(chunk uint32) ([]byte, error) {
	m := &w.memo
	slot := &m.slots[chunk%memoSlots]
	if slot.stamp != m.stamp || slot.chunk != chunk || slot.start == slot.end {
		if err := w.load(slot, chunk, true); err != nil {
			return nil, err
		}
	}
	return m.text[slot.start:slot.end], nil
}

// load decompresses a chunk and, as that is the dear part, runs every term that may match in it.
func (w *worker) load(slot *memoChunk, chunk uint32, keepText bool) error {
	if err := w.job.ctx.Err(); err != nil {
		return err
	}
	m := &w.memo
	c := w.file.candidates
	if len(m.text) > memoBytes || len(m.spans)+len(m.ends) > memoBytes/16 {
		m.forget()
	}
	start := len(m.text)
	firstSpan := len(m.spans)
	firstEnd := len(m.ends)
	text, err := c.view.AppendChunk(m.text, chunk)
	if err != nil {
		return err
	}
	w.stats.BytesRead += int64(len(text) - start)
	admit.Spend(w.job.ctx, len(text)-start)
	m.ends = append(m.ends, firstSpan)
	for _, t := range c.program.terms {
		if t.kind == scanned && c.chunks[t.index].has(chunk) {
			if m.spans = w.scanner(t).Find(m.spans, text[start:]); len(m.spans) == m.ends[len(m.ends)-1] {
				if err := w.noteMiss(c, t); err != nil {
					return err
				}
			}
		}
		m.ends = append(m.ends, len(m.spans))
	}
	if m.text = text; !keepText && len(m.spans) == firstSpan {
		m.text = text[:start]
	}
	*slot = memoChunk{stamp: m.stamp, chunk: chunk, start: int32(start), end: int32(len(m.text)), firstEnd: int32(firstEnd)}
	return nil
}
