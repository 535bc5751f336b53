package wire_test

import (
	"encoding/json"
	"testing"

	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/golden"
)

// What a node gossips about itself also passes between versions.
func TestGoldenGossipMetadata(t *testing.T) {
	members := []membership.Member{
		{Role: membership.RoleShard, Address: "127.0.0.1:7701", Metrics: "127.0.0.1:7702", Zone: "a", Replicas: 2},
		{Role: membership.RoleRouter, Address: "127.0.0.1:7700", Draining: true},
	}
	for _, member := range members {
		encoded, err := json.Marshal(member)
		if err != nil {
			t.Fatal(err)
		}
		var received membership.Member
		err = json.Unmarshal(golden.Check(t, "gossip-"+member.Role, encoded), &received)
		if err != nil || received != member {
			t.Errorf("got %+v, %v", received, err)
		}
	}
	for _, problem := range golden.FieldProblems("json", members) {
		t.Error(problem)
	}
}
