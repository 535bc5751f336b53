package search

import (
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/words"
	"github.com/tine-search/tine/posting"
	"github.com/tine-search/tine/shard/internal/match"
)

// Text that is in very many words, such as "Type", costs more to look up than its false positives do to read.
// These bound the blocks of words that are scanned for one piece in one segment, until there have been many misses.
const (
	maxPageBlocks   = 16
	maxStreamBlocks = 384
	// blocksPerChunk is how many blocks of words, with their lists, cost as much as reading a chunk.
	blocksPerChunk = 2
)

// unknownCount stands for a set that was too costly to find, and so may have any chunk.
const unknownCount = -1

// chunksByWords returns the chunks that have a plan's words, and their count. The set is valid until the next call.
func (w *worker) chunksByWords(content *segment.Content, plan *chunkPlan) (ids posting.Set, count int, err error) {
	e := wordEvaluation{worker: w, dictionary: content.Words, size: content.Chunks()}
	if count, err = e.evaluate(&plan.words, 0, w.maxBlocks); err != nil || count == unknownCount {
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

// set returns the room for the result at a depth of the plan.
func (e *wordEvaluation) set(depth int) posting.Set {
	for len(e.wordSets) <= depth {
		e.wordSets = append(e.wordSets, posting.NewSet(posting.MaxIDs))
	}
	return e.wordSets[depth][:(e.size+63)/64]
}

// evaluate returns how many chunks a plan admits. If there are any, they are in the set of the given depth.
func (e *wordEvaluation) evaluate(plan *match.WordPlan, depth, maxBlocks int) (count int, err error) {
	switch {
	case plan.Pattern != nil:
		return e.find(plan.Pattern, depth, maxBlocks)
	case plan.AnyOf:
		return e.unite(plan.Parts, depth, maxBlocks)
	}
	count = unknownCount
	for i := 0; i < len(plan.Parts) && count != 0 && err == nil; i++ {
		if count == unknownCount {
			count, err = e.evaluate(&plan.Parts[i], depth, maxBlocks)
			continue
		}
		if !e.evaluator.Thorough {
			// Looking a piece up costs more than reading a chunk or two.
			if count <= 2 {
				break
			}
			maxBlocks = min(maxBlocks, count*blocksPerChunk)
		}
		var others int
		if others, err = e.evaluate(&plan.Parts[i], depth+1, maxBlocks); others == 0 {
			return 0, err
		}
		if others != unknownCount {
			count = e.set(depth).Intersect(e.set(depth + 1))
		}
	}
	return count, err
}

func (e *wordEvaluation) unite(parts []match.WordPlan, depth, maxBlocks int) (int, error) {
	clear(e.set(depth))
	for i := range parts {
		count, err := e.evaluate(&parts[i], depth+1, maxBlocks)
		if err != nil || count == unknownCount {
			return unknownCount, err
		}
		if count > 0 {
			e.set(depth).Unite(e.set(depth + 1))
		}
	}
	return e.set(depth).Count(), nil
}

func (e *wordEvaluation) find(pattern *words.Pattern, depth, maxBlocks int) (int, error) {
	blocks, err := e.finder.Blocks(e.dictionary, pattern)
	if blocks == nil {
		return 0, err
	}
	if count := blocks.Count(); count > maxBlocks {
		e.skippedBlocks += count
		return unknownCount, nil
	}
	set := e.set(depth)
	clear(set)
	err = e.finder.AddChunks(set, e.dictionary, pattern, blocks)
	return set.Count(), err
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
	defer func(thorough bool) { e.evaluator.Thorough = thorough }(e.evaluator.Thorough)
	e.evaluator.Thorough = true
	_, err = e.evaluator.Narrow(folds, folds.Count(), content.Trigrams, trigrams)
	e.set(0).Unite(folds)
	return e.set(0).Count(), err
}

// arrangeWords orders the grams of each of a plan's patterns.
func (w *worker) arrangeWords(sample *words.Dictionary, plan *match.WordPlan) (err error) {
	if plan.Pattern != nil {
		*plan.Pattern, err = w.finder.Arrange(sample, *plan.Pattern)
	}
	for i := 0; i < len(plan.Parts) && err == nil; i++ {
		err = w.arrangeWords(sample, &plan.Parts[i])
	}
	return err
}
