package search

import (
	"sync/atomic"

	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/posting"
)

// missesToRefine is the number of false positives that cost about as much as reading all of a term's lists.
const missesToRefine = 6

// A chunkSet is the chunks of a slice in which a term may match. At first it comes from a few lists, which is enough
// for most terms. If it turns out to have many false positives, it is refined with the other lists.
type chunkSet struct {
	known, all bool
	some       posting.Set
	misses     atomic.Int32
	refined    atomic.Pointer[chunkSet]
}

func (s *chunkSet) has(chunk uint32) bool {
	if !s.some.Has(int(chunk)) {
		return s.all
	}
	refined := s.refined.Load()
	return refined == nil || refined.some.Has(int(chunk))
}

func (w *worker) chunksOf(c *candidates, t *term) (chunks *chunkSet, err error) {
	chunks = &c.chunks[t.index]
	switch {
	case chunks.known:
	case t.words.AdmitsAll():
		err = w.findChunks(chunks, c.view, t.trigrams, trigramsOf)
	default:
		err = w.findChunks(chunks, c.view, t.words, identifiersOf)
	}
	return chunks, err
}

// recordMiss counts a candidate chunk that did not match a term, and refines the candidates after a few.
func (w *worker) recordMiss(c *candidates, t *term) error {
	chunks := &c.chunks[t.index]
	if chunks.all || !t.words.AdmitsAll() {
		return nil
	}
	if chunks.misses.Add(1) != missesToRefine || chunks.some.Count() < 2*missesToRefine {
		return nil
	}
	refined := new(chunkSet)
	w.evaluator.Wanted = 0
	w.evaluator.Thorough = true
	if err := w.findChunks(refined, c.view, t.trigrams, trigramsOf); err != nil {
		return err
	}
	chunks.refined.Store(refined)
	return nil
}

// A dictionary picks one of a segment's sets of posting lists.
type dictionary func(*segment.Content) *posting.Keys

func trigramsOf(c *segment.Content) *posting.Keys    { return c.Trigrams }
func identifiersOf(c *segment.Content) *posting.Keys { return c.Identifiers }

// findChunks fills a new set by evaluating a plan in each of the slice's segments.
func (w *worker) findChunks(chunks *chunkSet, view *View, plan posting.Plan, keysOf dictionary) error {
	chunks.known = true
	chunks.all = plan.AdmitsAll()
	if chunks.all {
		return nil
	}
	defer func(before int) { w.stats.ListsRead += int64(w.evaluator.ListsRead - before) }(w.evaluator.ListsRead)
	for _, s := range view.Segments {
		ids, err := w.evaluator.Evaluate(keysOf(s.Content), plan)
		if err != nil {
			return s.Content.Damage(err)
		}
		if ids != nil {
			if chunks.some == nil {
				chunks.some = w.job.sets.empty(view.Chunks())
			}
			chunks.some.UniteAt(ids, s.Content.FirstChunk)
		}
	}
	return nil
}
