package engine

import (
	"context"
	"iter"
	"slices"

	"github.com/tine-search/tine/internal/cluster/wire"
)

const (
	// maxBatch bounds the entries that are fetched together.
	maxBatch = 256
	// pageStep is how many of them are classified before checking whether a page is full.
	pageStep = 24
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

	// maxClassified, unless zero, stops the search after the step in which more lines than this have been classified.
	maxClassified int
	// stoppedAt is then the key to resume after.
	stoppedAt *wire.Key
}

// newReferenceSearch starts a search for the uses that are wanted.
// In options, Files is how many entries the caller expects to take, and Lines bounds the lines of each.
func (s *subject) newReferenceSearch(options wire.SearchRequest, wanted lineFilter) *referenceSearch {
	search := &referenceSearch{
		classifier: classifier{subject: s, wanted: wanted, maxLines: options.Lines},
		after:      options.After,
		batchSize:  min(options.Files, maxBatch),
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
	step := pageStep
	if s.classifier.maxLines == 0 {
		step = maxBatch
	}
	for entries := range slices.Chunk(batch, step) {
		found, err := s.classifier.classify(ctx, entries)
		if err != nil {
			yield(nil, err)
			return count, true
		}
		count += len(found)
		for _, f := range found {
			isNew := s.after == nil || s.after.Key.Compare(&f.key) < 0
			if isNew && !yield(f, nil) {
				return count, true
			}
		}
		last := entries[len(entries)-1]
		hasMore := len(batch) >= s.batchSize || last != batch[len(batch)-1]
		if hasMore && s.maxClassified > 0 && s.classifier.work() > s.maxClassified {
			s.stoppedAt = new(last.Key)
			// No repo's name sorts after this one, so the next page starts after the file.
			s.stoppedAt.Repo = "\xff"
			return count, true
		}
	}
	return count, false
}

// batches yields the candidates, batchSize at a time. With a bound on lines, it joins the parts of a long entry.
func (s *referenceSearch) batches(ctx context.Context) iter.Seq2[[]*wire.Entry, error] {
	return func(yield func([]*wire.Entry, error) bool) {
		var batch []*wire.Entry
		isStream := s.classifier.maxLines == 0
		files := func() int {
			if isStream {
				return s.candidates.request.Files
			}
			// A page may end with this batch, so the shards should describe little beyond it.
			return max(s.batchSize-len(batch), minFetch)
		}
		for entry, err := range s.candidates.entries(ctx, files, isStream) {
			if err != nil {
				yield(nil, err)
				return
			}
			if last := len(batch) - 1; !isStream && last >= 0 && batch[last].Key == entry.Key {
				batch[last].Lines = slices.Concat(batch[last].Lines, entry.Lines)
				batch[last].MoreLines = entry.MoreLines
			} else {
				batch = append(batch, entry)
			}
			if len(batch) >= s.batchSize && (isStream || !entry.MoreLines) {
				if !yield(batch, nil) {
					return
				}
				batch = batch[:0]
			}
		}
		if len(batch) > 0 {
			yield(batch, nil)
		}
	}
}
