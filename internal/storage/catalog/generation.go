// Package catalog reads and commits the numbered generations of a store.
package catalog

import (
	"hash/fnv"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tine-search/tine/internal/storage/format"
	"github.com/tine-search/tine/internal/storage/store"
)

// A Generation is one committed state of a store. It is never changed once committed.
type Generation struct {
	// header is that of the stored generation that this is, or was copied from.
	header format.Header
	layers []*layer
	// previous has the objects of the generation that this was copied from, until it is committed.
	previous []store.Object
	index    atomic.Pointer[repoIndex]

	Format int `json:"format"`
	// Number counts from 1. Zero is the empty state of a store that has no commit yet.
	Number uint64 `json:"number"`
	// Epoch is raised by gc. New objects are named after the epoch that their writer saw.
	Epoch       uint64    `json:"epoch"`
	CommittedAt time.Time `json:"committed_at"`
	NextRepoID  uint32    `json:"next_repo_id"`
	// DroppedBytes is the size of all objects that commits have stopped naming, from format 2 on.
	// The difference between two generations is what it costs to retain the older one and those in between.
	DroppedBytes int64 `json:"-"`
	// Repos are sorted by name.
	Repos  []Repo  `json:"repos"`
	Slices []Slice `json:"slices"`
}

// A Repo is a named tree.
type Repo struct {
	ID          uint32    `json:"id"`
	Name        string    `json:"name"`
	Revision    string    `json:"revision,omitempty"`
	Fingerprint string    `json:"fingerprint,omitempty"`
	IndexedAt   time.Time `json:"indexed_at"`
	// Files counts the skipped ones too.
	Files   int   `json:"files"`
	Skipped int   `json:"skipped"`
	Bytes   int64 `json:"bytes"`
	// Link is a template for a file's address on its code host.
	Link string `json:"link,omitempty"`
	// LinkRoot is the folder that is the root on the code host. Unlinked has the folders that the host lacks, with a
	// NUL between them. Each ends in a slash. Format 1 has neither.
	LinkRoot string `json:"link_root,omitempty"`
	Unlinked string `json:"unlinked,omitempty"`
	// Owner names the sync configuration that keeps the repo. It is empty for one indexed by hand.
	Owner string `json:"owner,omitempty"`
}

// UnlinkedFolders splits Unlinked.
func (r *Repo) UnlinkedFolders() []string {
	if r.Unlinked == "" {
		return nil
	}
	return strings.Split(r.Unlinked, "\x00")
}

// A Slice lists the objects that hold one share of all repos' files.
type Slice struct {
	// Lineage changes whenever the slice's blobs and chunks are numbered anew.
	Lineage  uint64    `json:"lineage"`
	Segments []Segment `json:"segments"`
	// Tables are a checkpoint and then its deltas.
	Tables []store.Object `json:"tables"`
	// Lost lists the repos that lack files here because an object was damaged. Indexing them again clears it.
	Lost []uint32 `json:"lost,omitempty"`
	// Waste estimates the bytes that a compaction would save. Format 1 does not have it.
	Waste int64 `json:"waste,omitempty"`
}

// Equal reports whether two slices are in the same state.
func (s *Slice) Equal(other Slice) bool {
	return s.Lineage == other.Lineage && s.Waste == other.Waste && slices.Equal(s.Segments, other.Segments) &&
		slices.Equal(s.Tables, other.Tables) && slices.Equal(s.Lost, other.Lost)
}

// A Segment is stored content and the outlines of its blobs.
type Segment struct {
	Content  store.Object `json:"content"`
	Outlines store.Object `json:"outlines"`
	// Scanner is the symbol.Version that wrote the outlines.
	Scanner int `json:"scanner"`
}

// Objects lists all that the slice names.
func (s *Slice) Objects() []store.Object {
	objects := slices.Clone(s.Tables)
	for _, segment := range s.Segments {
		objects = append(objects, segment.Content, segment.Outlines)
	}
	return objects
}

// Objects lists all that the generation names.
func (g *Generation) Objects() (objects []store.Object) {
	for i := range g.Slices {
		objects = append(objects, g.Slices[i].Objects()...)
	}
	return append(objects, g.Layers()...)
}

// ObjectNames is the set of the names of Objects.
func (g *Generation) ObjectNames() map[string]bool {
	names := make(map[string]bool)
	for _, object := range g.Objects() {
		names[object.Name] = true
	}
	return names
}

// Repo finds a repo by name, or returns nil.
func (g *Generation) Repo(name string) *Repo { return findRepo(g.Repos, name) }

func findRepo(repos []Repo, name string) *Repo {
	i, found := slices.BinarySearchFunc(repos, name, func(r Repo, name string) int {
		return strings.Compare(r.Name, name)
	})
	if !found {
		return nil
	}
	return &repos[i]
}

// SliceOf returns which of count slices holds a path: the top bits of a hash of its base name.
func SliceOf(filePath string, count int) int {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(path.Base(filePath)))
	// FNV's top bits hardly depend on the last bytes until they are mixed once more.
	mixed := hash.Sum64()
	mixed = (mixed ^ mixed>>32) * 0x9e3779b97f4a7c15
	return int((mixed >> 32) * uint64(count) >> 32)
}
