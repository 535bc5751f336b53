package api

import "time"

// Status describes a cluster as one router sees it.
type Status struct {
	Generation   uint64        `json:"generation" doc:"The generation that queries are answered from." example:"7"`
	Latest       uint64        `json:"latest" doc:"The newest generation in the store." example:"7"`
	Replicas     int           `json:"replicas" doc:"How many shards each slice should be on. It is 0 if the router knows of no shard."`
	Ready        bool          `json:"ready" doc:"Whether every slice is served."`
	Missing      []int         `json:"missing" doc:"The slices that no node serves."`
	Nodes        []NodeStatus  `json:"nodes"`
	LostNodes    []LostNode    `json:"lost_nodes,omitempty" doc:"The nodes that this router saw fail within the last day, and that have not come back."`
	Slices       []SliceStatus `json:"slices"`
	StoreError   string        `json:"store_error,omitempty" doc:"Why the router cannot read the store."`
	SyncProblems []SyncProblem `json:"sync_problems,omitempty" doc:"What keeps repos from being synced, apart from the errors in /repos."`
}

// The values of SyncProblem.Kind.
const (
	SyncConfig    = "config"
	SyncDiscovery = "discovery"
)

// A SyncProblem is a mistake in a sync file, or a failure to discover repositories on a code host.
type SyncProblem struct {
	Kind   string `json:"kind" enum:"config,discovery"`
	Source string `json:"source,omitempty" doc:"The organisation or the forks. Only a token for all repos gets it."`
	Detail string `json:"detail,omitempty" doc:"The cause, and what to do. Only a token for all repos gets it."`
}

// Summary describes the problem without its Detail.
func (p SyncProblem) Summary() string {
	switch {
	case p.Kind == SyncConfig:
		return "The sync file has a mistake, so changes to it do not apply"
	case p.Source == "":
		return "A code host cannot be listed, so some repos may be out of date"
	}
	return "Discovery of " + p.Source
}

// The values of NodeStatus.State.
const (
	NodeServing     = "serving"
	NodeDraining    = "draining"
	NodeUnreachable = "unreachable"
)

// NodeStatus describes one node.
type NodeStatus struct {
	Name    string `json:"name"`
	Role    string `json:"role"`
	Address string `json:"address"`
	Zone    string `json:"zone,omitempty"`
	State   string `json:"state" doc:"serving, draining or unreachable." example:"serving"`
	Slices  []int  `json:"slices" doc:"The slices that it has ready."`
	Problem string `json:"problem,omitempty" doc:"What the node says is wrong, such as a full disk."`
}

// A LostNode left the cluster without draining.
type LostNode struct {
	Name    string    `json:"name"`
	Role    string    `json:"role"`
	Address string    `json:"address"`
	Zone    string    `json:"zone,omitempty"`
	Since   time.Time `json:"since" doc:"When the router learned that it was gone."`
}

// SliceStatus says where a slice is.
type SliceStatus struct {
	Slice  int      `json:"slice"`
	Bytes  int64    `json:"bytes"`
	Nodes  []string `json:"nodes" doc:"The nodes that have it ready."`
	Wanted []string `json:"wanted" doc:"The nodes that should have it."`
	Lost   []string `json:"lost,omitempty" doc:"The repos that lost files in this slice. Queries on them are incomplete until they are indexed again."`
}
