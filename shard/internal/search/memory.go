package search

import (
	"bytes"
	"slices"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/table"
	"github.com/tine-search/tine/shard/internal/job"
)

// Most work takes memory for one chunk. These bound the rest, to about 100 MB each.
const (
	// maxMultilineMatches bounds the matches of a multi-line term in one file, and the lines that they are on.
	maxMultilineMatches = 2_000_000
	// maxDelimiters bounds the quotes and slashes of a text that is split into code, comments and strings at once.
	maxDelimiters = 8_000_000
)

func tooLarge(row *table.Row, purpose string) error {
	return api.Errorf(api.OverLimit, "%q is too large %s; leave it out with -path:", row.Path, purpose)
}

// reserve waits for the memory that the worker needs next. It first frees what the last large file took.
func (w *worker) reserve(bytes int) error {
	if w.memory.Held() {
		w.freeMemory()
	}
	return w.memory.Resize(w.job.Context, bytes)
}

func (w *worker) freeMemory() {
	w.cache.reset()
	w.cache.shrink()
	w.regions = nil
	w.file.locations = nil
	w.memory.Release()
}

// reserveToMatch waits for the memory that matching a program in a blob takes.
func (w *worker) reserveToMatch(p *program, blob *segment.Blob) error {
	const bytesPerMatch = 50
	bytes := job.LongLineBytes(blob)
	for _, t := range p.terms {
		if t.kind == multilineTerm {
			return w.reserve(bytes + int(blob.Size) + bytesPerMatch*min(int(blob.Lines), maxMultilineMatches))
		}
	}
	return w.reserve(bytes)
}

// findRegions sets w.regions to the comments and strings of some of the worker's file.
func (w *worker) findRegions(state symbol.State, text []byte) error {
	w.regions = w.regions[:0]
	if len(text) > maxDelimiters {
		delimiters := 0
		for _, delimiter := range []byte("\"'`/") {
			delimiters += bytes.Count(text, []byte{delimiter})
		}
		if delimiters > maxDelimiters {
			return tooLarge(w.file.row, "to tell code from strings: it passes the limit of 8,000,000 quotes and slashes")
		}
		// Growing by steps would take twice the memory.
		w.regions = slices.Grow(w.regions, delimiters/2+1)
	}
	w.regions = lang.Regions(w.regions, w.file.blob.Syntax, state, text)
	return nil
}
