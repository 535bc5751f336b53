package search

import (
	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/shard/internal/match"
)

const (
	// maxCachedBytes bounds the text that a worker keeps of the chunks that matched.
	maxCachedBytes = 4 << 20
	// The chunks of a file mostly have consecutive numbers, so they seldom take each other's slot.
	cacheSlots = 4096
)

// A chunkCache keeps the chunks that have been matched for the versions of one file, so that those which share a chunk
// decompress and match it once. It is reset for each path. What it returns is valid until the next call.
type chunkCache struct {
	slots [cacheSlots]cachedChunk
	// Only the slots with this epoch are in use, so a reset need not clear them.
	epoch uint64
	text  []byte
	spans []match.Span
	// ends has, for each chunk, where its spans start and then where those of each term end.
	ends []int
}

type cachedChunk struct {
	epoch uint64
	chunk uint32
	// The text is from start to end. It is left out if nothing matched, until someone asks for it.
	start, end int32
	// firstEnd indexes ends.
	firstEnd int32
}

func (cache *chunkCache) reset() {
	cache.epoch++
	cache.text = cache.text[:0]
	cache.spans = cache.spans[:0]
	cache.ends = cache.ends[:0]
}

// shrink frees the buffers if a very long line has made them large.
func (cache *chunkCache) shrink() {
	if cap(cache.text) > 2*maxCachedBytes {
		cache.text = nil
		cache.spans = nil
	}
}

// chunkMatches returns where a chunkTerm matches in a chunk and, if anywhere, the chunk's text.
func (w *worker) chunkMatches(t *term, chunk uint32) (text []byte, spans []match.Span, err error) {
	cache := &w.cache
	slot := &cache.slots[chunk%cacheSlots]
	if slot.epoch != cache.epoch || slot.chunk != chunk {
		if err := w.load(slot, chunk, false); err != nil {
			return nil, nil, err
		}
	}
	ends := cache.ends[int(slot.firstEnd)+t.index:]
	return cache.text[slot.start:slot.end], cache.spans[ends[0]:ends[1]], nil
}

// chunkText returns the text of a chunk.
func (w *worker) chunkText(chunk uint32) ([]byte, error) {
	cache := &w.cache
	slot := &cache.slots[chunk%cacheSlots]
	if slot.epoch != cache.epoch || slot.chunk != chunk || slot.start == slot.end {
		if err := w.load(slot, chunk, true); err != nil {
			return nil, err
		}
	}
	return cache.text[slot.start:slot.end], nil
}

// load decompresses a chunk and, since that is the expensive part, runs every term that may match in it.
func (w *worker) load(slot *cachedChunk, chunk uint32, keepText bool) error {
	if err := w.job.Context.Err(); err != nil {
		return err
	}
	cache := &w.cache
	c := w.file.candidates
	if len(cache.text) > maxCachedBytes || len(cache.spans)+len(cache.ends) > maxCachedBytes/16 {
		cache.reset()
	}
	start := len(cache.text)
	firstSpan := len(cache.spans)
	firstEnd := len(cache.ends)
	text, err := c.view.AppendChunk(cache.text, chunk)
	if err != nil {
		return err
	}
	w.stats.BytesRead += int64(len(text) - start)
	admit.Spend(w.job.Context, len(text)-start)
	cache.ends = append(cache.ends, firstSpan)
	for _, t := range c.program.terms {
		if t.kind == chunkTerm && c.chunks[t.index].has(chunk) {
			cache.spans = w.scanner(t).Find(cache.spans, text[start:])
			if len(cache.spans) == cache.ends[len(cache.ends)-1] {
				if err := w.recordMiss(c, t); err != nil {
					return err
				}
			}
		}
		cache.ends = append(cache.ends, len(cache.spans))
	}
	cache.text = text
	if !keepText && len(cache.spans) == firstSpan {
		cache.text = text[:start]
	}
	*slot = cachedChunk{
		epoch: cache.epoch, chunk: chunk, start: int32(start), end: int32(len(cache.text)), firstEnd: int32(firstEnd),
	}
	return nil
}
