package search

import (
	"sync/atomic"

	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/posting"
)

// missesToRefine is the number of false positives that cost about as much as reading all of a term's trigram lists.
const missesToRefine = 8

// A chunkSet is the chunks of a slice in which a term may match. At first it comes from the lists that are cheap to
// read, which is enough for most terms. If it turns out to have many false positives, it is refined with the others.
type chunkSet struct {
	known, all bool
	some       posting.Set
	// refineAt is the number of misses at which refining pays. It is zero if no list was left out.
	refineAt int32
	misses   atomic.Int32
	refined  atomic.Pointer[chunkSet]
}

func (s *chunkSet) has(chunk uint32) bool {
	if !s.all && !s.some.Has(int(chunk)) {
		return false
	}
	refined := s.refined.Load()
	return refined == nil || refined.all || refined.some.Has(int(chunk))
}

func (w *worker) chunksOf(c *candidates, t *term) (chunks *chunkSet, err error) {
	chunks = &c.chunks[t.index]
	if !chunks.known {
		err = w.findChunks(chunks, c.view, &t.plan)
	}
	return chunks, err
}

// recordMiss counts a candidate chunk that did not match a term, and refines the candidates after enough of them.
func (w *worker) recordMiss(c *candidates, t *term) error {
	chunks := &c.chunks[t.index]
	if chunks.misses.Add(1) != chunks.refineAt || !chunks.all && chunks.some.Count() < 2*int(chunks.refineAt) {
		return nil
	}
	refined := new(chunkSet)
	w.setEffort(thorough)
	if err := w.findChunks(refined, c.view, &t.plan); err != nil {
		return err
	}
	chunks.refined.Store(refined)
	return nil
}

// findChunks fills a new set by evaluating a plan in each of the slice's segments.
func (w *worker) findChunks(chunks *chunkSet, view *View, plan *chunkPlan) error {
	chunks.known = true
	if plan.words.admitsAll() && plan.identifiers.AdmitsAll() {
		trigrams, err := plan.trigrams()
		chunks.all = trigrams.AdmitsAll()
		if err != nil || chunks.all {
			return err
		}
	}
	listsRead := func() int64 { return int64(w.evaluator.ListsRead + w.finder.ListsRead()) }
	defer func(before int64) { w.stats.ListsRead += listsRead() - before }(listsRead())
	for _, s := range view.Segments {
		ids, exact, err := w.chunksIn(s.Content, plan)
		if err != nil {
			return s.Content.Damage(err)
		}
		if ids == nil {
			continue
		}
		if chunks.some == nil {
			chunks.some = w.job.sets.empty(view.Chunks())
		}
		chunks.some.UniteAt(ids, s.Content.FirstChunk)
		if !exact {
			chunks.refineAt = int32(missesToRefine + plan.words.thoroughCost()/chunkCost)
		}
	}
	return nil
}

// chunksIn returns the chunks of a segment that a plan admits, or nil, and whether no other list could narrow them.
// The set is valid until the next call.
func (w *worker) chunksIn(content *segment.Content, plan *chunkPlan) (ids posting.Set, exact bool, err error) {
	if content.Identifiers != nil && !plan.identifiers.AdmitsAll() {
		ids, err = w.evaluator.Evaluate(content.Identifiers, plan.identifiers)
		return ids, true, err
	}
	if content.Words != nil && !plan.words.admitsAll() && (!plan.trigramsFirst || w.effort == thorough) {
		ids, count, err := w.chunksByWords(content, plan)
		switch {
		case err != nil || count == 0:
			return nil, true, err
		case count != unknownCount:
			return w.narrow(content, plan, ids, count)
		}
	}
	trigrams, err := plan.trigrams()
	if err != nil {
		return nil, false, err
	}
	ids, err = w.evaluator.Evaluate(content.Trigrams, trigrams)
	return ids, false, err
}

// narrow applies the trigrams that the words leave out to the chunks that the words admit.
func (w *worker) narrow(
	content *segment.Content, plan *chunkPlan, ids posting.Set, count int,
) (_ posting.Set, exact bool, err error) {
	if plan.between.AdmitsAll() {
		return ids, plan.words.pattern != nil, nil
	}
	if count, err = w.evaluator.Narrow(ids, count, content.Trigrams, plan.between); count == 0 {
		return nil, true, err
	}
	return ids, false, err
}
