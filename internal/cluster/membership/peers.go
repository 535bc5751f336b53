// Package membership tracks a cluster's nodes by gossip, authenticates them with a shared secret, and assigns slices
// to shards by rendezvous hashing.
package membership

import (
	"time"

	"github.com/tine-search/tine/internal/cluster/wire"
)

// The roles of a member.
const (
	RoleShard  = "shard"
	RoleRouter = "router"
	// RoleHistory is a tine sync that answers history requests. The first release ignores it, as it does a router.
	RoleHistory = "history"
)

// A Member is what a node gossips about itself.
type Member struct {
	Name string `json:"-"`
	Role string `json:"role"`
	// Address is the host and port of a node's calls or a router's API, and Metrics those of its /metrics.
	Address string `json:"address"`
	Metrics string `json:"metrics,omitempty"`
	Zone    string `json:"zone,omitempty"`
	// Replicas is how many shards this one wants each slice on.
	Replicas int `json:"replicas,omitempty"`
	// Draining says that the node is about to leave. It still answers, but is given no slice.
	Draining bool `json:"draining,omitempty"`
	// InProcess marks the shard of SingleNode, which has no network to fail.
	InProcess bool `json:"-"`
}

// A LostMember left without draining, and has not come back.
type LostMember struct {
	Member
	Since time.Time
}

// Peers are the nodes of a cluster, this one included.
type Peers interface {
	// Members returns a read-only list of the nodes, sorted by name, and a channel that closes when they change.
	Members() (members []Member, changed <-chan struct{})
	// Lost returns the nodes that were lost within the last day, sorted by name.
	Lost() []LostMember
	// Dial returns a way to call a shard. It connects only when used.
	Dial(member Member) Connection
}

// A Connection is a client of one shard.
type Connection interface {
	wire.Shard
	Close()
}

// SingleNode is the cluster of one shard in this process.
func SingleNode(shard wire.Shard) Peers { return singleNode{shard} }

type singleNode struct{ wire.Shard }

func (singleNode) Members() ([]Member, <-chan struct{}) {
	return []Member{{Name: "local", Role: RoleShard, Replicas: 1, InProcess: true}}, nil
}

func (singleNode) Lost() []LostMember { return nil }

func (s singleNode) Dial(Member) Connection { return s }

func (singleNode) Close() {}
