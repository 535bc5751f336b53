package membership

import (
	"slices"

	"github.com/cespare/xxhash/v2"
)

// A Placement gives slices to shards by rendezvous hashing. Nodes that see the same members agree on it
// without communicating, and when a shard joins or leaves only its own replicas move.
type Placement struct {
	shards   []Member
	hashes   []uint64
	replicas int
}

// NewPlacement makes the placement for some members. If they differ on the number of replicas, the highest wins.
func NewPlacement(members []Member) *Placement {
	p := &Placement{replicas: 1}
	for _, member := range members {
		if member.Role == RoleShard && !member.Draining {
			p.shards = append(p.shards, member)
			p.hashes = append(p.hashes, xxhash.Sum64String(member.Name))
			p.replicas = max(p.replicas, member.Replicas)
		}
	}
	return p
}

// Replicas is how many shards each slice should be on, given enough of them.
func (p *Placement) Replicas() int { return p.replicas }

// Owners names the shards that should hold a slice, the preferred one first.
// No two are in one zone while another zone is left out.
func (p *Placement) Owners(slice int) []string {
	// A cluster has few replicas and may have many shards, so a pass for each replica beats a sort.
	chosen := make([]*Member, 0, min(p.replicas, len(p.shards)))
	owners := make([]string, 0, cap(chosen))
	sharesZone := func(shard *Member) bool {
		return shard.Zone != "" && slices.ContainsFunc(chosen, func(other *Member) bool { return other.Zone == shard.Zone })
	}
	for len(chosen) < cap(chosen) {
		next := p.best(slice, func(shard *Member) bool { return !slices.Contains(chosen, shard) && !sharesZone(shard) })
		if next == nil {
			next = p.best(slice, func(shard *Member) bool { return !slices.Contains(chosen, shard) })
		}
		chosen = append(chosen, next)
		owners = append(owners, next.Name)
	}
	return owners
}

// best returns the eligible shard with the highest score for a slice, or nil.
func (p *Placement) best(slice int, eligible func(*Member) bool) (best *Member) {
	var highest uint64
	for i, hash := range p.hashes {
		if s := score(hash, slice); (best == nil || s > highest) && eligible(&p.shards[i]) {
			best = &p.shards[i]
			highest = s
		}
	}
	return best
}

// score is the slice's step of a SplitMix64 sequence seeded by the shard. Changing it would move every slice.
func score(shard uint64, slice int) uint64 {
	x := shard + uint64(slice+1)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
