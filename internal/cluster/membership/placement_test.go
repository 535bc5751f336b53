package membership

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func shards(count, zones int) []Member {
	members := make([]Member, count)
	for i := range members {
		members[i] = Member{Name: fmt.Sprintf("shard-%d", i), Role: RoleShard, Replicas: 2}
		if zones > 0 {
			members[i].Zone = fmt.Sprint(i % zones)
		}
	}
	return members
}

func TestPlacementOnAHundredNodes(t *testing.T) {
	const nodes, sliceCount, replicas = 100, 4096, 2
	for _, zones := range []int{0, 4} {
		members := shards(nodes+1, zones)
		before := NewPlacement(members[:nodes])
		grown := NewPlacement(members)
		shrunk := NewPlacement(members[1:nodes])
		zoneOf := map[string]string{}
		load := map[string]int{}
		for _, member := range members {
			zoneOf[member.Name] = member.Zone
		}
		gained := 0
		for slice := range sliceCount {
			owners := before.Owners(slice)
			if len(owners) != replicas || owners[0] == owners[1] || zones > 0 && zoneOf[owners[0]] == zoneOf[owners[1]] {
				t.Fatalf("%d zones: slice %d is on %v", zones, slice, owners)
			}
			for _, owner := range owners {
				load[owner]++
				if owner != members[0].Name && !slices.Contains(shrunk.Owners(slice), owner) {
					t.Errorf("%d zones: slice %d left %s when another node went", zones, slice, owner)
				}
			}
			for _, owner := range grown.Owners(slice) {
				if owner == members[nodes].Name {
					gained++
				} else if !slices.Contains(owners, owner) {
					t.Errorf("%d zones: slice %d moved to %s when another node came", zones, slice, owner)
				}
			}
		}
		// Loads are binomial, so four standard deviations bound a fair hash.
		mean := float64(sliceCount*replicas) / nodes
		lowest := gained
		highest := gained
		for _, member := range members[:nodes] {
			lowest = min(lowest, load[member.Name])
			highest = max(highest, load[member.Name])
		}
		t.Logf("%d zones: from %d to %d replicas a node, mean %.1f; a new node takes %d",
			zones, lowest, highest, mean, gained)
		if spread := 4 * math.Sqrt(mean); float64(lowest) < mean-spread || float64(highest) > mean+spread {
			t.Errorf("%d zones: the loads are not balanced", zones)
		}
	}
}

func TestPlacementWithTooFewZonesOrShards(t *testing.T) {
	draining := shards(2, 0)
	draining[0].Draining = true
	mixed := shards(4, 0)
	mixed[2].Replicas = 3
	for name, c := range map[string]struct {
		members []Member
		want    int
	}{
		"one zone":          {shards(3, 1), 2},
		"one shard":         {shards(1, 0), 1},
		"only a router":     {[]Member{{Name: "r", Role: RoleRouter}}, 0},
		"one draining":      {draining, 1},
		"replicas disagree": {mixed, 3},
	} {
		if owners := NewPlacement(c.members).Owners(7); len(owners) != c.want {
			t.Errorf("%s: the owners are %v, want %d", name, owners, c.want)
		}
	}
}

// Nodes of two versions must agree during a rolling upgrade.
func TestPlacementNeverChanges(t *testing.T) {
	placement := NewPlacement(shards(5, 0))
	got := fmt.Sprint(placement.Owners(0), placement.Owners(1), placement.Owners(31))
	if want := "[shard-1 shard-4] [shard-4 shard-3] [shard-0 shard-4]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
