// Package ingest indexes source trees into a store.
//
// Run lists the files of each tree (repos.go) and groups them by slice (slice.go). It reads the files that the store
// lacks (files.go), and has package writer upload them and commit a new generation.
package ingest

import (
	"github.com/tine-search/tine/internal/indexer/source"
)

// A Change is what one run does to a store. It is committed whole or not at all.
type Change struct {
	// Put adds repos, or replaces those of the same names. The caller closes the trees.
	Put []*source.Tree
	// Links holds, by name, the templates that lead to the code hosts of the repos in Put.
	Links map[string]string
	// Owners holds, by name, what is recorded as the owners of the repos in Put.
	Owners map[string]string
	// Ctags asks Universal Ctags for the symbols of the repos in Put, in the languages that no scanner here outlines.
	Ctags bool
	// Remove names repos, which must exist.
	Remove []string
	// DeferMerge leaves the merging of small segments to a run that comes next, so that they are rewritten only once.
	DeferMerge bool

	// Slices is the number of slices, if this run creates the store. Zero takes the default.
	Slices int
	// ChunkSize is the mean size of a new chunk. Zero takes the default.
	ChunkSize int
	// Jobs is how many slices are written at once, with up to about 300 MB each. Zero takes the default.
	Jobs int
	// Progress, if set, is called from any goroutine with the number of files that are done.
	Progress func(done, total int)
	// Metrics, if set, count the run.
	Metrics *Metrics
}

// A Summary says what a run did.
type Summary struct {
	// Generation is the store's newest after the run. Committed says whether the run made it.
	Generation uint64
	Committed  bool
	// Repos are those of Put, in the same order.
	Repos []RepoSummary
	Work
}

// Work counts what a run read and wrote.
type Work struct {
	// FilesRead and BytesRead came from the sources.
	FilesRead, BytesRead int64
	// BytesNew is the text that the store had no chunks for.
	BytesNew int64
	// BytesWritten is the size of the new objects.
	BytesWritten int64
}

func (w *Work) add(more Work) {
	w.FilesRead += more.FilesRead
	w.BytesRead += more.BytesRead
	w.BytesNew += more.BytesNew
	w.BytesWritten += more.BytesWritten
}

// A RepoSummary describes one repo of a run.
type RepoSummary struct {
	Name string
	// Unchanged says that the store already had the repo in this state. Then Skipped may be left empty.
	Unchanged bool
	// Files counts the skipped ones too, and Bytes does not.
	Files   int
	Bytes   int64
	Skipped map[source.Skip]int
	// CRLineEnds lists the indexed files that have lines ending in CR alone, in no particular order.
	CRLineEnds []string
}
