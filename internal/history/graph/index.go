package graph

import (
	"iter"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// An index maps keys to commits. Its entries are linked lists in one slice, as most keys have only one.
// Keys are hashes, so a caller checks what it finds.
type index struct {
	// last and previous count entries from 1.
	last    map[uint64]uint32
	entries []indexEntry
}

type indexEntry struct {
	id       ID
	previous uint32
}

func (x *index) add(key uint64, id ID) {
	x.entries = append(x.entries, indexEntry{id, x.last[key]})
	x.last[key] = uint32(len(x.entries))
}

// get gives the newest first.
func (x *index) get(key uint64) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for at := x.last[key]; at != 0 && yield(x.entries[at-1].id); {
			at = x.entries[at-1].previous
		}
	}
}

// A name is how a message refers to a commit. One field is set.
type name struct {
	// hash may be abbreviated.
	hash     string
	revision uint32
	subject  uint64
}

// A relation says what a commit that is indexed under a name has to do with it.
type relation uint64

const (
	named relation = iota + 1
	copied
	reverted
	authoredAt
)

// key spreads the relation over all bits, so that it is not confused with a small number.
func (r relation) key(value uint64) uint64 { return value ^ uint64(r)*0x9e3779b97f4a7c15 }

func (n name) key(r relation) uint64 {
	return r.key(xxhash.Sum64String(n.hash[:min(len(n.hash), MinPrefix)]) ^ uint64(n.revision) ^ n.subject)
}

func (n name) matches(other name) bool {
	if n.hash != "" && other.hash != "" {
		return strings.HasPrefix(n.hash, other.hash) || strings.HasPrefix(other.hash, n.hash)
	}
	return n == other
}

func (n *node) timeKey() uint64 { return authoredAt.key(uint64(n.authored)) }

func (n *node) ownNames() []name {
	names := []name{{hash: n.hash}}
	if n.subject != 0 {
		names = append(names, name{subject: n.subject})
	}
	if n.revision != 0 {
		names = append(names, name{revision: n.revision})
	}
	return names
}
