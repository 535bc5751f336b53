package graph

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
)

// maxRevertDepth bounds a chain of reverts of reverts.
const maxRevertDepth = 16

// A Change is all the known copies of one commit, with the commits that revert any of them.
type Change struct {
	graph *Graph
	// copies and reverts are in the order of their ids.
	copies  []ID
	reverts []revert
}

type revert struct {
	id ID
	// undone is the revert's own change, which further commits may revert.
	undone *Change
}

// NewChange finds the reverts of some copies in a set of commits.
func (g *Graph) NewChange(copies []ID, among *roaring.Bitmap) *Change {
	return g.newChange(copies, among, map[ID]*Change{}, 0)
}

func (g *Graph) newChange(copies []ID, among *roaring.Bitmap, known map[ID]*Change, depth int) *Change {
	c := &Change{graph: g, copies: slices.Compact(slices.Sorted(slices.Values(copies)))}
	if depth == maxRevertDepth {
		return c
	}
	for _, id := range g.revertsOf(c.copies, among) {
		if known[id] == nil {
			twins, _ := g.Copies(id, among)
			known[id] = g.newChange(twins, among, known, depth+1)
		}
		c.reverts = append(c.reverts, revert{id, known[id]})
	}
	return c
}

func (g *Graph) revertsOf(copies []ID, among *roaring.Bitmap) (reverts []ID) {
	g.mu.RLock()
	defer g.mu.RUnlock()
	for _, id := range copies {
		target := &g.nodes[id]
		names := target.ownNames()
		if target.links != nil && len(target.links.picks) == 1 {
			// A revert that was picked still names the commit that this one was picked from.
			names = append(names, target.links.picks...)
		}
		for _, own := range names {
			for other := range g.index.get(own.key(reverted)) {
				m := &g.nodes[other]
				if among.Contains(other) && m.links != nil && m.refersTo(target, m.links.reverts, own) &&
					(own.subject == 0 || !g.namesKnownCommit(m.links.reverts, among)) && !slices.Contains(copies, other) {
					reverts = append(reverts, other)
				}
			}
		}
	}
	slices.Sort(reverts)
	return slices.Compact(reverts)
}

// namesKnownCommit reports whether a revert says which commit it means, so that its subject need not be guessed from.
func (g *Graph) namesKnownCommit(names []name, among *roaring.Bitmap) bool {
	for _, n := range names {
		for id := range g.index.get(n.key(named)) {
			if n.subject == 0 && among.Contains(id) && slices.ContainsFunc(g.nodes[id].ownNames(), n.matches) {
				return true
			}
		}
	}
	return false
}

// A Status says what became of a change in one history.
type Status struct {
	Taken, Reverted bool
	// Copy is the one that is in force, or else the one that Revert undid.
	Copy, Revert ID
}

// In returns the status in the history of a tip. It prefers the copy with a hash.
func (c *Change) In(reach *roaring.Bitmap, hash string) (status Status) {
	var inForce []ID
	for _, r := range c.reverts {
		if reach.Contains(r.id) && !r.undone.isReverted(r.id, reach) {
			inForce = append(inForce, r.id)
		}
	}
	for _, id := range c.copies {
		if !reach.Contains(id) {
			continue
		}
		next := Status{Taken: true, Copy: id}
		if i := slices.IndexFunc(inForce, func(r ID) bool { return c.graph.follows(r, id) }); i >= 0 {
			next.Reverted = true
			next.Revert = inForce[i]
		}
		isBetter := status.Reverted && !next.Reverted || status.Reverted == next.Reverted && c.graph.Hash(id) == hash
		if !status.Taken || isBetter {
			status = next
		}
	}
	return status
}

// isReverted reports whether one copy of the change has been reverted for good.
func (c *Change) isReverted(id ID, reach *roaring.Bitmap) bool {
	return slices.ContainsFunc(c.reverts, func(r revert) bool {
		return reach.Contains(r.id) && c.graph.follows(r.id, id) && !r.undone.isReverted(r.id, reach)
	})
}

// follows reports whether a revert comes after a commit: as its descendant, or later on a branch that was merged.
func (g *Graph) follows(revert, commit ID) bool {
	if revert > commit && g.Reach(revert).Contains(commit) {
		return true
	}
	return g.committed(revert) > g.committed(commit) && !g.Reach(commit).Contains(revert)
}
