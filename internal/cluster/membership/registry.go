package membership

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/memberlist"
)

// lostMemberTTL is how long rejoin keeps trying a node that vanished. It never gives up on a seed.
const lostMemberTTL = 24 * time.Hour

// A registry is memberlist's delegate. It keeps its own copy of the members, because memberlist's nodes point into
// state that memberlist changes. Its delegate methods run under memberlist's lock, so they must not call memberlist.
type registry struct {
	logger *slog.Logger

	mu      sync.Mutex
	self    Member
	entries map[string]entry
	// lost are the members that left without draining, by gossip address.
	lost    map[string]LostMember
	members []Member
	// roles are those that any member has ever had.
	roles   map[string]bool
	changed chan struct{}
}

type entry struct {
	Member
	gossipAddress string
}

func newRegistry(self Member, logger *slog.Logger) (*registry, error) {
	largest := self
	largest.Draining = true
	// memberlist panics on more.
	if size := len(encodeMember(largest)); size > memberlist.MetaMaxSize {
		return nil, fmt.Errorf("the node's zone and addresses take %d bytes, over the limit of %d",
			size, memberlist.MetaMaxSize)
	}
	const maxName = 255
	if len(self.Name) > maxName {
		return nil, fmt.Errorf("the node's name takes %d bytes, over the limit of %d", len(self.Name), maxName)
	}
	return &registry{
		logger:  logger,
		self:    self,
		entries: map[string]entry{},
		lost:    map[string]LostMember{},
		roles:   map[string]bool{},
		changed: make(chan struct{}),
	}, nil
}

func encodeMember(member Member) []byte {
	encoded, _ := json.Marshal(member)
	return encoded
}

func (r *registry) snapshot() ([]Member, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.members, r.changed
}

func (r *registry) addressOf(name string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.entries[name].gossipAddress
}

func (r *registry) drain() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.self.Draining = true
}

func (r *registry) lostMembers() []LostMember {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.expireLost()
	return slices.SortedFunc(maps.Values(r.lost), func(a, b LostMember) int { return strings.Compare(a.Name, b.Name) })
}

func (r *registry) expireLost() {
	maps.DeleteFunc(r.lost, func(_ string, gone LostMember) bool { return time.Since(gone.Since) > lostMemberTTL })
}

// absent returns the addresses of the seeds and the lost members, except those where there is a member now.
func (r *registry) absent(seeds []string) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.expireLost()
	addresses := slices.AppendSeq(slices.Clone(seeds), maps.Keys(r.lost))
	for _, present := range r.entries {
		addresses = slices.DeleteFunc(addresses, func(address string) bool { return address == present.gossipAddress })
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

func (r *registry) NodeMeta(int) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	return encodeMember(r.self)
}

func (*registry) NotifyMsg([]byte)                {}
func (*registry) GetBroadcasts(int, int) [][]byte { return nil }
func (*registry) LocalState(bool) []byte          { return nil }
func (*registry) MergeRemoteState([]byte, bool)   {}

func (r *registry) NotifyJoin(node *memberlist.Node) {
	r.logger.Info("a node joined", "node", node.Name, "gossip", node.Address())
	r.NotifyUpdate(node)
}

func (r *registry) NotifyUpdate(node *memberlist.Node) {
	member := Member{Name: node.Name}
	if err := json.Unmarshal(node.Meta, &member); err != nil {
		r.logger.Warn("ignoring a member that is not a Tine node", "node", node.Name, "error", err)
		return
	}
	member.Address = advertisedAddress(member.Address, node.Addr)
	member.Metrics = advertisedAddress(member.Metrics, node.Addr)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.entries[node.Name] = entry{member, node.Address()}
	r.roles[member.Role] = true
	maps.DeleteFunc(r.lost, func(address string, gone LostMember) bool {
		return address == node.Address() || gone.Name == node.Name
	})
	r.publish()
}

func (r *registry) NotifyLeave(node *memberlist.Node) {
	r.mu.Lock()
	defer r.mu.Unlock()
	last, known := r.entries[node.Name]
	if !known {
		return
	}
	// memberlist does not say whether a node left or failed.
	if last.Draining {
		r.logger.Info("a node left", "node", node.Name)
	} else {
		r.logger.Warn("a node is gone", "node", node.Name)
		r.lost[node.Address()] = LostMember{last.Member, time.Now()}
	}
	delete(r.entries, node.Name)
	r.publish()
}

func (r *registry) publish() {
	r.members = make([]Member, 0, len(r.entries))
	for _, present := range r.entries {
		r.members = append(r.members, present.Member)
	}
	slices.SortFunc(r.members, func(a, b Member) int { return strings.Compare(a.Name, b.Name) })
	close(r.changed)
	r.changed = make(chan struct{})
}

// advertisedAddress replaces an unspecified host, such as 0.0.0.0, with the node's gossip IP.
func advertisedAddress(address string, gossipIP net.IP) string {
	host, port, err := net.SplitHostPort(address)
	if err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		return net.JoinHostPort(gossipIP.String(), port)
	}
	return address
}
