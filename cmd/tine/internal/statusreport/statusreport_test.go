package statusreport

import (
	"strings"
	"testing"
	"time"

	"github.com/tine-search/tine/internal/api"
)

func TestUnhealthyCluster(t *testing.T) {
	both := []string{"a", "b"}
	status := &api.Status{
		Generation: 6, Latest: 7, Replicas: 2, Missing: []int{3}, StoreError: "timed out",
		Nodes: []api.NodeStatus{
			{
				Name: "a", Role: "shard", Address: "10.0.0.1:7701", Zone: "east", State: "draining",
				Slices: []int{0, 1, 2, 4},
			},
			{
				Name: "b", Role: "shard", Address: "10.0.0.2:7701", State: "serving",
				Slices: []int{2}, Problem: "disk \x1b[2Jfull",
			},
			{Name: "r", Role: "router", Address: "10.0.0.3:7700", State: "serving"},
		},
		LostNodes: []api.LostNode{
			{Name: "c", Role: "shard", Address: "10.0.0.4:7701", Since: time.Date(2026, 3, 1, 9, 30, 0, 0, time.UTC)},
		},
		Slices: []api.SliceStatus{
			{Slice: 0, Bytes: 1e6, Nodes: both[:1], Wanted: both},
			{Slice: 1, Bytes: 1e6, Nodes: both[:1], Wanted: both, Lost: []string{"vendor"}},
			{Slice: 2, Bytes: 2e6, Nodes: both, Wanted: both[1:]},
			{Slice: 3, Bytes: 1e6, Wanted: both},
			{Slice: 4, Bytes: 1e6, Nodes: both[:1], Wanted: both},
		},
	}
	const want = `NOT READY: generation 6, 1 of 5 slices missing

NODE  ROLE    ADDRESS        ZONE  STATE     SIZE    SLICES
a     shard   10.0.0.1:7701  east  draining  5.0 MB  4
b     shard   10.0.0.2:7701  -     serving   2.0 MB  1
r     router  10.0.0.3:7700  -     serving   -       -

missing slices: 3
slices short of replicas: 0-1, 4
slices being handed over: 2
slices that lack files of vendor (index again): 1
generation 7 is committed, but not yet ready
the router cannot read the store: timed out
c: lost at 2026-03-01T09:30:00Z; it was a shard at 10.0.0.4:7701
b: disk \x1b[2Jfull
`
	var got strings.Builder
	if err := Write(&got, status); err != nil || got.String() != want {
		t.Errorf("got (%v)\n%s", err, &got)
	}
}
