package membership

import (
	"cmp"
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
	ranked := make([]int, len(p.shards))
	for i := range ranked {
		ranked[i] = i
	}
	slices.SortFunc(ranked, func(a, b int) int {
		return cmp.Compare(score(p.hashes[b], slice), score(p.hashes[a], slice))
	})
	var owners, zones, skipped []string
	for _, i := range ranked {
		shard := &p.shards[i]
		if shard.Zone != "" && slices.Contains(zones, shard.Zone) {
			skipped = append(skipped, shard.Name)
			continue
		}
		owners = append(owners, shard.Name)
		zones = append(zones, shard.Zone)
		if len(owners) == p.replicas {
			return owners
		}
	}
	return append(owners, skipped[:min(len(skipped), p.replicas-len(owners))]...)
}

// score is the slice's step of a SplitMix64 sequence seeded by the shard. Changing it would move every slice.
func score(shard uint64, slice int) uint64 {
	x := shard + uint64(slice+1)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
