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
	maxPageBlocks   = 48
	maxStreamBlocks = 384
	// blocksPerChunk is how many blocks of words, with their lists, cost as much as reading a chunk.
	blocksPerChunk = 3
)

// unknownCount stands for a set that was too costly to find, and so may have any chunk.
const unknownCount = -1

// chunksByWords returns the chunks that have a plan's words, and their count. The set is valid until the next call.
func (w *worker) chunksByWords(content *segment.Content, plan *chunkPlan) (ids posting.Set, count int, err error) {
	e := wordEvaluation{worker: w, dictionary: content.Words, size: content.Chunks()}
	if count, err = e.evaluate(&plan.words, 0, w.maxBlocks); err != nil || count == unknownCount {
		return nil, count, err
	}
	if folds, has := content.Words.ASCIIFolds(); has && plan.asciiFolds {
		if count == 0 {
			clear(e.set(0))
		}
		err = w.finder.AddChunks(e.set(0), content.Words, folds)
		count = e.set(0).Count()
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
	found, err := e.finder.Words(e.dictionary, pattern, blocks)
	if len(found) == 0 {
		return 0, err
	}
	set := e.set(depth)
	clear(set)
	for _, neighbours := range found {
		if err := e.finder.AddChunks(set, e.dictionary, neighbours); err != nil {
			return 0, err
		}
	}
	return set.Count(), nil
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
