package catalog

import (
	"math"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/posting"
)

// A repoIndex finds a generation's repos by id, so that a request costs what it names and not what the store has.
type repoIndex struct {
	ids *roaring.Bitmap
	// positions has, by id, the repo's place in Generation.Repos, or absent.
	positions []uint32
	// names are in the order of Generation.Repos.
	names []string
}

const absent = math.MaxUint32

// repoIndex builds the index when it is first needed. The generation's repos must not change after that.
func (g *Generation) repoIndex() *repoIndex {
	if index := g.index.Load(); index != nil {
		return index
	}
	index := &repoIndex{ids: roaring.New(), names: make([]string, len(g.Repos))}
	for i := range g.Repos {
		index.ids.Add(g.Repos[i].ID)
		index.names[i] = g.Repos[i].Name
	}
	index.ids.RunOptimize()
	if len(g.Repos) > 0 {
		index.positions = slices.Repeat([]uint32{absent}, int(index.ids.Maximum())+1)
	}
	for i := range g.Repos {
		index.positions[g.Repos[i].ID] = uint32(i)
	}
	g.index.Store(index)
	return index
}

// positionsOf returns those of the ids from start up to end.
func (x *repoIndex) positionsOf(start uint32, end uint64) []uint32 {
	size := uint64(len(x.positions))
	return x.positions[min(uint64(start), size):min(end, size)]
}

// RepoIDs returns the ids of all repos. The bitmap is shared: do not change it.
func (g *Generation) RepoIDs() *roaring.Bitmap { return g.repoIndex().ids }

// RepoNames returns the sorted names of the repos that have some ids.
func (g *Generation) RepoNames(ids *roaring.Bitmap) []string {
	index := g.repoIndex()
	names := make([]string, 0, ids.GetCardinality())
	chosen := posting.NewSet(len(index.names))
	for start, end := range ids.Ranges() {
		for _, position := range index.positionsOf(start, end) {
			if position != absent {
				chosen.Add(int(position))
			}
		}
	}
	for position := range chosen.All() {
		names = append(names, index.names[position])
	}
	return names
}

// FirstRepoName returns the first of RepoNames, or "".
func (g *Generation) FirstRepoName(ids *roaring.Bitmap) string {
	index := g.repoIndex()
	first := uint32(absent)
	for start, end := range ids.Ranges() {
		for _, position := range index.positionsOf(start, end) {
			first = min(first, position)
		}
	}
	if first == absent {
		return ""
	}
	return index.names[first]
}
