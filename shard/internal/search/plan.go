package search

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/words"
	"github.com/tine-search/tine/posting"
	"github.com/tine-search/tine/shard/internal/match"
)

// The cost of each step in one segment, in nanoseconds with cold CPU caches. Only the ratios matter.
const (
	chunkCost = 3000
	// gramsCost is that of finding a piece's blocks of words, blockCost that of each, and idCost that of each chunk's id.
	gramsCost = 2000
	blockCost = 700
	idCost    = 3
	// trigramsCost is that of the few lists that a plan of trigrams usually reads.
	trigramsCost = 9000
)

// A chunkPlan finds the chunks in which a term may match, in the best way that a segment allows.
type chunkPlan struct {
	// words serves with a dictionary of words, and between has the trigrams that it does not cover.
	words   wordPlan
	between posting.Plan
	// asciiFolds says that the term can also match where words have no s or k.
	asciiFolds bool
	// trigramsFirst says that the term is in so many words that they serve only to refine.
	trigramsFirst bool
	// identifiers serves in format 1, for a term that matches only whole identifiers.
	identifiers posting.Plan
	// trigrams serves in all other cases. It is worked out when it is first needed.
	trigrams func() (posting.Plan, error)
}

// A wordPlan is a match.WordPlan, with what a sample says of it.
type wordPlan struct {
	pattern *words.Pattern
	parts   []wordPlan
	anyOf   bool
	// cost is that of evaluating it in one segment.
	cost int
	// keeps is the share of the chunks that it leaves of those that the parts before it admit.
	keeps float64
}

func newWordPlan(from match.WordPlan) wordPlan {
	plan := wordPlan{pattern: from.Pattern, anyOf: from.AnyOf}
	for _, part := range from.Parts {
		plan.parts = append(plan.parts, newWordPlan(part))
	}
	return plan
}

func (p *wordPlan) admitsAll() bool { return p.pattern == nil && len(p.parts) == 0 }

// thoroughCost is the cost of evaluating every part, whether it pays or not.
func (p *wordPlan) thoroughCost() (cost int) {
	for i := range p.parts {
		cost += p.parts[i].thoroughCost()
	}
	return max(cost, p.cost)
}

// An effort says how much work on posting lists a request can repay.
type effort struct {
	// reads is about how many matching chunks of a segment will be read.
	reads int
	// maxBlocks bounds the blocks of words that one look-up scans.
	maxBlocks int
}

var (
	// thorough reads every list, and complete those that pay if every candidate is read.
	thorough = effort{reads: math.MaxInt32, maxBlocks: math.MaxInt}
	complete = effort{reads: math.MaxInt32, maxBlocks: 2048}
)

// effortFor returns the effort for a reply of some chunks, which come from some slices.
func effortFor(chunks, slices int) effort {
	reads := chunks/max(slices, 1) + 1
	return effort{reads: reads, maxBlocks: min(64+reads*chunkCost/blockCost, complete.maxBlocks)}
}

func (w *worker) setEffort(e effort) {
	w.effort = e
	w.evaluator.Thorough = e == thorough
	// The evaluator counts false positives among what is wanted.
	w.evaluator.Wanted = min(2*e.reads, posting.MaxIDs)
}

// saving is the cost of the false positives that go if count candidates shrink to a share of them.
func (e effort) saving(count int, keeps float64) int {
	removed := float64(count) * (1 - keeps)
	return int(chunkCost * min(removed, removed*float64(e.reads)/max(float64(count)*keeps, 1)))
}

// pays reports whether a part of a plan is worth evaluating, if those before it admit count chunks.
func (e effort) pays(part *wordPlan, count int) bool {
	return e == thorough || e.saving(count, part.keeps) > part.cost
}

// orderPlans decides how to find each term, once for all slices, with the largest segment as the sample.
func (j *searchJob) orderPlans(p *program, e effort) error {
	p.effort = e
	var s sample
	for _, view := range j.views {
		for _, segment := range view.Segments {
			if s.Content == nil || segment.Content.Chunks() > s.Chunks() {
				s = sample{Content: segment.Content, view: view, job: j}
			}
		}
	}
	for _, t := range p.terms {
		if t.matcher == nil || s.Content == nil {
			continue
		}
		t.plan.trigrams = sync.OnceValues(func() (plan posting.Plan, err error) {
			err = s.read(func(w *worker) (err error) {
				plan, err = w.evaluator.Arrange(s.Trigrams, t.matcher.Plan())
				return err
			})
			return plan, err
		})
		if s.Words != nil && !t.plan.words.admitsAll() {
			if err := s.read(func(w *worker) error { return w.planWords(s.Content, &t.plan, e) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// A sample is the segment that stands for all in planning.
type sample struct {
	*segment.Content
	view *View
	job  *searchJob
}

// read runs do on a worker of its own, and blames the sample for any error.
func (s *sample) read(do func(*worker) error) error {
	w := newWorker(s.job)
	defer w.release()
	return s.view.Guard(func() error { return s.Damage(do(w)) })
}

func (w *worker) planWords(sample *segment.Content, plan *chunkPlan, limit effort) (err error) {
	w.setEffort(limit)
	if plan.between, err = w.evaluator.Arrange(sample.Trigrams, plan.between); err != nil {
		return err
	}
	e := w.wordsOf(sample)
	count, err := e.estimate(&plan.words, 0)
	plan.trigramsFirst = count == unknownCount
	if err != nil || plan.trigramsFirst || plan.words.cost <= trigramsCost {
		return err
	}
	trigrams, err := plan.trigrams()
	if err != nil {
		return err
	}
	admitted, err := w.evaluator.Evaluate(sample.Trigrams, trigrams)
	candidates := max(admitted.Count(), count, 1)
	plan.trigramsFirst = plan.words.cost > trigramsCost+limit.saving(candidates, float64(count)/float64(candidates))
	return err
}

// estimate is evaluate on the sample. It fills in the plan's costs, and puts its grams and parts in the best order.
func (e *wordEvaluation) estimate(plan *wordPlan, depth int) (count int, err error) {
	switch {
	case plan.pattern != nil:
		if *plan.pattern, err = e.finder.Arrange(e.dictionary, *plan.pattern); err != nil {
			return 0, err
		}
		count, blocks, err := e.find(plan.pattern, depth)
		plan.cost = gramsCost + blocks*blockCost + count*idCost
		return count, err
	case plan.anyOf:
		count, err = e.unite(plan.parts, depth, e.estimate)
		for i := range plan.parts {
			plan.cost += plan.parts[i].cost
		}
		return count, err
	}
	return e.estimateAll(plan, depth)
}

func (e *wordEvaluation) estimateAll(plan *wordPlan, depth int) (count int, err error) {
	type result struct {
		wordPlan
		count, depth int
	}
	results := make([]result, len(plan.parts))
	for i := range results {
		r := &results[i]
		*r = result{wordPlan: plan.parts[i], depth: depth + 1 + i}
		if r.count, err = e.estimate(&r.wordPlan, r.depth); err != nil {
			return 0, err
		}
	}
	admitted := func(r result) int {
		if r.count == unknownCount {
			return e.size
		}
		return r.count
	}
	slices.SortStableFunc(results, func(a, b result) int {
		return cmp.Compare(a.cost+admitted(a)*chunkCost, b.cost+admitted(b)*chunkCost)
	})
	count = results[0].count
	copy(e.set(depth), e.set(results[0].depth))
	plan.cost = results[0].cost
	plan.parts[0] = results[0].wordPlan
	for i, r := range results[1:] {
		// Words of one phrase go together. The sample shows how far, unless it has too few of them.
		r.keeps = math.Sqrt(float64(admitted(r)) / float64(e.size))
		if count > 0 && r.count > 0 {
			both := e.set(r.depth).Intersect(e.set(depth))
			r.keeps = (float64(both) + r.keeps) / float64(count+1)
			r.count = both
		}
		if count > 0 && e.effort.pays(&r.wordPlan, count) {
			count = e.intersect(depth, count, r.depth, r.count)
			plan.cost += r.cost
		}
		plan.parts[i+1] = r.wordPlan
	}
	return count, nil
}
