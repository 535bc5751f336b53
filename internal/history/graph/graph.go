// Package graph holds the commits of all repos in memory, to say which repos have a commit under any hash.
//
// Commits are numbered, parents first, and a repo is the bitmap of the commits that its tip reaches. Each commit is
// indexed under the keys by which a copy or a revert of it could be found.
package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/cespare/xxhash/v2"

	"github.com/tine-search/tine/internal/lru"
)

// MinPrefix is the length of the shortest abbreviation of a hash.
const MinPrefix = 7

const reachCacheBytes = 128 << 20

// An ID numbers a commit. It is greater than those of the commit's ancestors.
type ID = uint32

// A Commit is as git has it. Its times are in seconds since 1970.
type Commit struct {
	Hash                string
	Parents             []string
	Author, Email       string
	Authored, Committed int64
	Subject, Message    string
}

type node struct {
	hash    string
	parents []ID
	// clone, author, email and subject are hashes of texts.
	clone, author, email, subject uint64
	authored, committed           int64
	// revision is the commit's number in Subversion, or zero.
	revision uint32
	// links is nil unless the message names other commits.
	links *links
}

// A Graph is safe for concurrent use. It only grows.
type Graph struct {
	mu    sync.RWMutex
	nodes []node
	index index
	reach *lru.Cache[ID, *roaring.Bitmap]
}

// New returns an empty graph.
func New() *Graph {
	return &Graph{index: index{last: map[uint64]uint32{}}, reach: lru.New[ID, *roaring.Bitmap](reachCacheBytes)}
}

// IsPrefix reports whether a text could be a commit's hash, or the start of one.
func IsPrefix(text string) bool {
	return len(text) >= MinPrefix && len(text) <= 64 && strings.Trim(text, "0123456789abcdef") == ""
}

// IsHash reports whether a text is a whole SHA-1 or SHA-256 hash.
func IsHash(text string) bool { return (len(text) == 40 || len(text) == 64) && IsPrefix(text) }

// Len counts the commits.
func (g *Graph) Len() int {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return len(g.nodes)
}

// Add adds a commit after its parents, unless it is known. All complete repositories share the empty clone.
// Each shallow one has a name and commits of its own, since their ancestors differ.
func (g *Graph) Add(clone string, c *Commit) error {
	if _, isKnown := g.Find(clone, c.Hash); isKnown {
		return nil
	}
	n := node{
		hash: c.Hash, clone: xxhash.Sum64String(clone), author: xxhash.Sum64String(c.Author),
		email: xxhash.Sum64String(strings.ToLower(c.Email)), subject: subjectHash(c.Subject),
		authored: c.Authored, committed: c.Committed, revision: subversionRevision(c.Message), links: parseLinks(c),
	}
	for _, hash := range c.Parents {
		parent, found := g.Find(clone, hash)
		if !found {
			return fmt.Errorf("commit %s came before its parent", c.Hash)
		}
		n.parents = append(n.parents, parent)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	id := ID(len(g.nodes))
	g.nodes = append(g.nodes, n)
	for _, name := range n.ownNames() {
		g.index.add(name.key(named), id)
	}
	g.index.add(n.timeKey(), id)
	if n.links != nil {
		for _, name := range slices.Concat(n.links.picks, n.links.relands) {
			g.index.add(name.key(copied), id)
		}
		for _, name := range n.links.reverts {
			g.index.add(name.key(reverted), id)
		}
	}
	return nil
}

// Find returns a commit by its whole hash.
func (g *Graph) Find(clone, hash string) (ID, bool) {
	g.mu.RLock()
	defer g.mu.RUnlock()
	cloneHash := xxhash.Sum64String(clone)
	for id := range g.index.get(name{hash: hash}.key(named)) {
		if n := &g.nodes[id]; n.hash == hash && n.clone == cloneHash {
			return id, true
		}
	}
	return 0, false
}

// Lookup returns the commits of a set whose hash starts with a prefix. Clones can give several with one hash.
func (g *Graph) Lookup(prefix string, among *roaring.Bitmap) (found []ID) {
	g.mu.RLock()
	defer g.mu.RUnlock()
	for id := range g.index.get(name{hash: prefix}.key(named)) {
		if among.Contains(id) && strings.HasPrefix(g.nodes[id].hash, prefix) {
			found = append(found, id)
		}
	}
	return found
}

// Hash returns a commit's hash.
func (g *Graph) Hash(id ID) string {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return g.nodes[id].hash
}

// Original returns the first of some copies to be made. A tie goes to the one with a hash.
func (g *Graph) Original(copies []ID, hash string) string {
	g.mu.RLock()
	defer g.mu.RUnlock()
	rank := func(n *node) int64 {
		// A copy that was committed before it was authored comes from a slow clock.
		made := 2 * (n.authored + max(n.committed-n.authored, n.authored-n.committed))
		if n.hash != hash {
			made++
		}
		return made
	}
	return g.nodes[slices.MinFunc(copies, func(x, y ID) int {
		a := &g.nodes[x]
		b := &g.nodes[y]
		return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(a.hash, b.hash))
	})].hash
}

func (g *Graph) committed(id ID) int64 {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return g.nodes[id].committed
}

// Reach returns a commit and its ancestors. The caller must not change them.
func (g *Graph) Reach(tip ID) *roaring.Bitmap {
	if reach, ok := g.reach.Get(tip); ok {
		return reach
	}
	words := make([]uint64, tip/64+1)
	words[tip/64] = 1 << (tip % 64)
	g.mu.RLock()
	for id := int(tip); id >= 0; id-- {
		if words[id/64]&(1<<(id%64)) != 0 {
			for _, parent := range g.nodes[id].parents {
				words[parent/64] |= 1 << (parent % 64)
			}
		}
	}
	g.mu.RUnlock()
	reach := roaring.FromDense(words, true)
	reach.RunOptimize()
	return g.reach.GetOrAdd(tip, reach, int(reach.GetSizeInBytes())+256)
}
