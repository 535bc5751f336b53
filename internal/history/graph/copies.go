package graph

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
)

// maxCandidates bounds the commits that are compared with one for sharing only its subject or its time.
const maxCandidates = 16

// A Candidate may be a copy of a commit. Only their changes can tell.
type Candidate struct {
	ID ID
	// SameAuthorship says that the author and the time agree, and not the subject. Otherwise it is the reverse.
	SameAuthorship bool
}

// Copies returns the commits of a set that are a commit's change under the same or another hash: they name it, it
// names them, both name a third, or they have its author, time and subject. It also returns the uncertain ones.
func (g *Graph) Copies(id ID, among *roaring.Bitmap) (copies []ID, candidates []Candidate) {
	g.mu.RLock()
	defer g.mu.RUnlock()
	n := &g.nodes[id]
	copies = g.certainCopies(n, among)
	add := func(key uint64, sameAuthorship bool, fits func(*node) bool) {
		room := maxCandidates
		for other := range g.index.get(key) {
			m := &g.nodes[other]
			if among.Contains(other) && len(m.parents) < 2 && fits(m) && !slices.Contains(copies, other) {
				candidates = append(candidates, Candidate{other, sameAuthorship})
				if room--; room == 0 {
					return
				}
			}
		}
	}
	if len(n.parents) < 2 {
		add(n.timeKey(), true, n.sameAuthorship)
		add(name{subject: n.subject}.key(named), false, func(m *node) bool { return n.subject == m.subject })
	}
	return copies, candidates
}

// Two imports of one Subversion history can spell an author's name or address differently.
func (n *node) sameAuthorship(m *node) bool {
	return n.authored == m.authored && (n.email == m.email || n.author == m.author || n.sameRevision(m))
}

func (n *node) sameRevision(m *node) bool { return n.revision != 0 && n.revision == m.revision }

// WithTheirCopies adds the copies of some copies, as a pick of a pick may name only the pick.
// It does not follow a commit that picks several, which need have nothing to do with each other.
func (g *Graph) WithTheirCopies(copies []ID, among *roaring.Bitmap) []ID {
	g.mu.RLock()
	defer g.mu.RUnlock()
	all := slices.Clone(copies)
	for _, id := range copies {
		if n := &g.nodes[id]; n.links == nil || len(n.links.picks) < 2 {
			all = append(all, g.certainCopies(n, among)...)
		}
	}
	return all
}

func (g *Graph) certainCopies(n *node, among *roaring.Bitmap) (copies []ID) {
	add := func(key uint64, fits func(*node) bool) {
		for other := range g.index.get(key) {
			if among.Contains(other) && fits(&g.nodes[other]) && !slices.Contains(copies, other) {
				copies = append(copies, other)
			}
		}
	}
	add(name{hash: n.hash}.key(named), func(m *node) bool { return m.hash == n.hash })
	add(n.timeKey(), func(m *node) bool {
		return n.sameAuthorship(m) && (n.subject != 0 && n.subject == m.subject || n.sameRevision(m))
	})
	for _, own := range n.ownNames() {
		add(own.key(copied), func(m *node) bool {
			return m.links != nil && (m.refersTo(n, m.links.picks, own) || m.refersTo(n, m.links.relands, own))
		})
	}
	if n.links == nil {
		return copies
	}
	for _, source := range n.links.picks {
		add(source.key(named), func(m *node) bool { return slices.ContainsFunc(m.ownNames(), source.matches) })
		add(source.key(copied), func(m *node) bool {
			return m.links != nil && slices.ContainsFunc(m.links.picks, source.matches)
		})
	}
	return copies
}

// refersTo reports whether one of the names in n's message means a target, by one of the target's own.
// A message cannot mean a commit that was written later, though its subject may be the same.
func (n *node) refersTo(target *node, names []name, own name) bool {
	return slices.ContainsFunc(names, own.matches) && (own.subject == 0 || target.authored <= n.authored)
}
