package wire

import (
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
)

// A CountRequest asks how many files and lines match in each repo.
type CountRequest struct {
	Question
	// Grouped asks for Groups instead of Repos. It needs ProtocolForks.
	Grouped bool `cbor:"Grouped,omitempty"`
}

// A CountReply has a count for each repo id with any file that passes the filters.
type CountReply struct {
	Repos  map[uint32]Count `cbor:"Repos"`
	Groups []CountGroup     `cbor:"Groups,omitempty"`
}

// A CountGroup is the repos that each have the same count. In one shard's slices, most forks do.
type CountGroup struct {
	Repos *roaring.Bitmap `cbor:"Repos"`
	Count Count           `cbor:"Count"`
}

// Count is one repo's share of a query's answer.
type Count struct {
	Searched int `cbor:"Searched"`
	Files    int `cbor:"Files"`
	Lines    int `cbor:"Lines"`
}

// Plus adds two counts.
func (c Count) Plus(more Count) Count {
	return Count{Searched: c.Searched + more.Searched, Files: c.Files + more.Files, Lines: c.Lines + more.Lines}
}

func (c Count) minus(less Count) Count {
	return Count{Searched: c.Searched - less.Searched, Files: c.Files - less.Files, Lines: c.Lines - less.Lines}
}

// A CountSum adds up counts by repo, at a cost for each run of consecutive ids rather than for each repo.
// It maps an id to how much that repo's count differs from that of the id before.
type CountSum map[uint64]Count

// Add adds a count to each of some repos.
func (s CountSum) Add(repos *roaring.Bitmap, count Count) {
	for first, end := range repos.Ranges() {
		s.addRun(uint64(first), end, count)
	}
}

func (s CountSum) addRun(first, end uint64, count Count) {
	s[first] = s[first].Plus(count)
	s[end] = s[end].minus(count)
}

// AddReply adds a reply in either form.
func (s CountSum) AddReply(reply *CountReply) {
	for id, count := range reply.Repos {
		s.addRun(uint64(id), uint64(id)+1, count)
	}
	for _, group := range reply.Groups {
		s.Add(group.Repos, group.Count)
	}
}

// eachRun visits, in order, half-open runs of ids that have the same count, unless it is zero.
func (s CountSum) eachRun(visit func(first, end uint64, count Count)) {
	var (
		first uint64
		count Count
	)
	for _, id := range slices.Sorted(maps.Keys(s)) {
		if s[id] == (Count{}) {
			continue
		}
		if count != (Count{}) {
			visit(first, id, count)
		}
		first = id
		count = count.Plus(s[id])
	}
}

// ByRepo returns the counts that are not zero.
func (s CountSum) ByRepo() map[uint32]Count {
	counts := make(map[uint32]Count)
	s.eachRun(func(first, end uint64, count Count) {
		for id := first; id < end; id++ {
			counts[uint32(id)] = count
		}
	})
	return counts
}

// Groups returns the counts that are not zero, each once.
func (s CountSum) Groups() (groups []CountGroup) {
	reposWith := make(map[Count]*roaring.Bitmap)
	s.eachRun(func(first, end uint64, count Count) {
		if reposWith[count] == nil {
			reposWith[count] = roaring.New()
			groups = append(groups, CountGroup{Repos: reposWith[count], Count: count})
		}
		// AddRange takes time for each run that the bitmap already has, so it suits only the few that are long.
		const longRun = 64
		if end-first >= longRun {
			reposWith[count].AddRange(first, end)
			return
		}
		for id := first; id < end; id++ {
			reposWith[count].Add(uint32(id))
		}
	})
	for _, group := range groups {
		group.Repos.RunOptimize()
	}
	return groups
}
