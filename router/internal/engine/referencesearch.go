package engine

import (
	"context"
	"iter"

	"github.com/tine-search/tine/internal/cluster/wire"
)

const (
	// maxBatch bounds the entries that are fetched together.
	maxBatch = 256
	// minStep is the fewest of them that are classified before checking whether a page is full.
	minStep = 12
	// maxEntryLines bounds the lines of one file that are fetched for a page, unless it shows more. A batch that has
	// as many is full.
	maxEntryLines = 50_000
	// minFetch is the fewest entries to ask for. Describing a few too many costs less than another request.
	minFetch = 8
)

// A referenceSearch finds the references to a subject. It takes candidates in order, and classifies them in batches.
type referenceSearch struct {
	candidates *candidateSearch
	classifier classifier
	// after is the last key that an earlier page showed, or nil.
	after *wire.Position
	// batchSize starts as the number of entries that are wanted, and grows while most turn out not to be references.
	batchSize int
	// pageSize is the number that are wanted, and found how many there have been.
	pageSize, found int

	// maxClassified, unless zero, stops the search after the step in which more lines than this have been classified.
	maxClassified int
	// stoppedAt is then the key to resume after.
	stoppedAt *wire.Key
	// isExhausted says that the last batch has been fetched.
	isExhausted bool
}

// newReferenceSearch starts a search for the uses that are wanted.
// In options, Files is how many entries the caller expects to take, and Lines bounds the lines of each.
func (s *subject) newReferenceSearch(options wire.SearchRequest, wanted lineFilter) *referenceSearch {
	search := &referenceSearch{
		classifier: classifier{subject: s, wanted: wanted, maxLines: options.Lines},
		after:      options.After,
		batchSize:  min(options.Files, maxBatch),
		pageSize:   max(options.Files, 1),
	}
	options.Lines = search.classifier.firstRoundLines()
	search.candidates = s.newCandidateSearch(options)
	return search
}

// files yields, in order, the entries that refer to the subject. Without a bound on lines, a long one comes in parts.
func (s *referenceSearch) files(ctx context.Context) iter.Seq2[*fileReferences, error] {
	return func(yield func(*fileReferences, error) bool) {
		for batch, err := range s.batches(ctx) {
			if err != nil {
				yield(nil, err)
				return
			}
			found, isDone := s.classifyBatch(ctx, batch, yield)
			if isDone {
				return
			}
			s.batchSize = min(max(s.batchSize-found, s.batchSize/4, 1)*2, maxBatch)
		}
	}
}

// classifyBatch yields the references in a batch, and counts them.
func (s *referenceSearch) classifyBatch(
	ctx context.Context, batch []*wire.Entry, yield func(*fileReferences, error) bool,
) (count int, isDone bool) {
	rest, err := s.classifier.screen(ctx, batch)
	if err != nil {
		yield(nil, err)
		return 0, true
	}
	for len(rest) > 0 {
		step := rest[:s.stepLength(rest)]
		rest = rest[len(step):]
		found, err := s.classifier.classify(ctx, step)
		if err != nil {
			yield(nil, err)
			return count, true
		}
		count += len(found)
		s.found += len(found)
		for _, f := range found {
			isNew := s.after == nil || s.after.Key.Compare(&f.key) < 0
			if isNew && !yield(f, nil) {
				return count, true
			}
		}
		last := step[len(step)-1].entry
		hasMore := !s.isExhausted || len(rest) > 0
		if hasMore && s.maxClassified > 0 && s.classifier.work() > s.maxClassified {
			s.stoppedAt = new(keyAfterFile(last.Key))
			return count, true
		}
	}
	return count, false
}

// keyAfterFile returns a key that no entry of the same file comes after, since no repo's name sorts after its own.
func keyAfterFile(key wire.Key) wire.Key {
	key.Repo = "\xff"
	return key
}

// stepLength says how many of some candidates to classify next: as many as would just fill the page if all referred.
func (s *referenceSearch) stepLength(candidates []*candidate) int {
	if s.classifier.maxLines == 0 {
		return len(candidates)
	}
	wanted := max(s.pageSize-s.found%s.pageSize, minStep)
	for i, file := range candidates {
		if len(file.pending) > 0 {
			if wanted--; wanted < 0 {
				return i
			}
		}
	}
	return len(candidates)
}

// batches yields the candidates, batchSize at a time.
func (s *referenceSearch) batches(ctx context.Context) iter.Seq2[[]*wire.Entry, error] {
	return func(yield func([]*wire.Entry, error) bool) {
		var batch []*wire.Entry
		lines := 0
		isStream := s.classifier.maxLines == 0
		entries := s.wholeEntries(ctx, func() int {
			// A page may end with this batch, so the shards should describe little beyond it.
			return max(s.batchSize-len(batch), minFetch)
		})
		if isStream {
			entries = s.candidates.entries(ctx, func() int { return s.candidates.request.Files }, true)
		}
		for entry, err := range entries {
			if err != nil {
				yield(nil, err)
				return
			}
			batch = append(batch, entry)
			if lines += len(entry.Lines); len(batch) >= s.batchSize || lines >= maxEntryLines {
				if !yield(batch, nil) {
					return
				}
				batch = nil
				lines = 0
			}
		}
		if s.isExhausted = true; len(batch) > 0 {
			yield(batch, nil)
		}
	}
}

// wholeEntries yields the candidates with the parts of each joined. One that is cut short has MoreLines.
func (s *referenceSearch) wholeEntries(ctx context.Context, files func() int) iter.Seq2[*wire.Entry, error] {
	limit := max(maxEntryLines, s.classifier.firstRoundLines()) * (1 + 2*s.candidates.request.Context)
	return func(yield func(*wire.Entry, error) bool) {
		for isCut := true; isCut; {
			isCut = false
			var whole *wire.Entry
			for part, err := range s.candidates.entries(ctx, files, false) {
				if err != nil {
					yield(nil, err)
					return
				}
				if whole == nil {
					whole = part
				} else {
					whole.Lines = append(whole.Lines, part.Lines...)
					whole.MoreLines = part.MoreLines
				}
				if isCut = len(whole.Lines) > limit; isCut {
					whole.Lines = whole.Lines[:limit]
					whole.MoreLines = true
				} else if whole.MoreLines {
					continue
				}
				if !yield(whole, nil) {
					return
				}
				if isCut {
					s.candidates.request.After = &wire.Position{Key: keyAfterFile(whole.Key)}
					break
				}
				whole = nil
			}
		}
	}
}
