package search

import (
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/words"
	"github.com/tine-search/tine/posting"
)

// unknownCount stands for a set that was too costly to find, and so may have any chunk.
const unknownCount = -1

// chunksByWords returns the chunks that have a plan's words, and their count. The set is valid until the next call.
func (w *worker) chunksByWords(content *segment.Content, plan *chunkPlan) (ids posting.Set, count int, err error) {
	e := w.wordsOf(content)
	if count, err = e.evaluate(&plan.words, 0); err != nil || count == unknownCount {
		return nil, count, err
	}
	if plan.asciiFolds && content.Words.HasASCIIFolds() {
		count, err = e.addASCIIFolds(content, plan, count)
	}
	return e.set(0), count, err
}

// A wordEvaluation runs a plan of words in one segment.
type wordEvaluation struct {
	*worker
	dictionary *words.Dictionary
	size       int
}

func (w *worker) wordsOf(content *segment.Content) wordEvaluation {
	return wordEvaluation{worker: w, dictionary: content.Words, size: content.Chunks()}
}

// set returns the room for the result at a depth of the plan.
func (e *wordEvaluation) set(depth int) posting.Set {
	for len(e.wordSets) <= depth {
		e.wordSets = append(e.wordSets, posting.NewSet(posting.MaxIDs))
	}
	return e.wordSets[depth][:(e.size+63)/64]
}

// evaluate returns how many chunks a plan admits. If there are any, they are in the set of the given depth.
func (e *wordEvaluation) evaluate(plan *wordPlan, depth int) (count int, err error) {
	switch {
	case plan.pattern != nil:
		count, _, err = e.find(plan.pattern, depth)
		return count, err
	case plan.anyOf:
		return e.unite(plan.parts, depth, e.evaluate)
	}
	count = unknownCount
	for i := 0; i < len(plan.parts) && count != 0 && err == nil; i++ {
		part := &plan.parts[i]
		switch {
		case count == unknownCount:
			count, err = e.evaluate(part, depth)
		case e.effort.pays(part, count):
			var others int
			others, err = e.evaluate(part, depth+1)
			count = e.intersect(depth, count, depth+1, others)
		}
	}
	return count, err
}

// intersect narrows the set at one depth by that at another, and returns its new count.
func (e *wordEvaluation) intersect(depth, count, otherDepth, others int) int {
	switch others {
	case 0:
		return 0
	case unknownCount:
		return count
	}
	return e.set(depth).Intersect(e.set(otherDepth))
}

func (e *wordEvaluation) unite(parts []wordPlan, depth int, evaluate func(*wordPlan, int) (int, error)) (int, error) {
	clear(e.set(depth))
	for i := range parts {
		count, err := evaluate(&parts[i], depth+1)
		if err != nil || count == unknownCount {
			return unknownCount, err
		}
		if count > 0 {
			e.set(depth).Unite(e.set(depth + 1))
		}
	}
	return e.set(depth).Count(), nil
}

// find is evaluate for a pattern. It also counts the blocks of words that may have it.
func (e *wordEvaluation) find(pattern *words.Pattern, depth int) (count, blockCount int, err error) {
	blocks, err := e.finder.Blocks(e.dictionary, pattern)
	if blocks == nil {
		return 0, 0, err
	}
	blockCount = blocks.Count()
	if blockCount > e.effort.maxBlocks {
		return unknownCount, blockCount, nil
	}
	set := e.set(depth)
	clear(set)
	err = e.finder.AddChunks(set, e.dictionary, pattern, blocks)
	return set.Count(), blockCount, err
}

// addASCIIFolds adds to the result, which has count chunks, those that may match where a word has no s or k.
// The prefilter cannot read those, so it pays to rule them out with every trigram.
func (e *wordEvaluation) addASCIIFolds(content *segment.Content, plan *chunkPlan, count int) (int, error) {
	if count == 0 {
		clear(e.set(0))
	}
	folds := e.set(1)
	clear(folds)
	if err := e.finder.AddASCIIFolds(folds, e.dictionary); err != nil {
		return 0, err
	}
	trigrams, err := plan.trigrams()
	if err != nil {
		return 0, err
	}
	defer e.setEffort(e.effort)
	e.setEffort(thorough)
	_, err = e.evaluator.Narrow(folds, folds.Count(), content.Trigrams, trigrams)
	e.set(0).Unite(folds)
	return e.set(0).Count(), err
}
