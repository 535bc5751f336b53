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

// rememberLost is how long a node that vanished is still looked for. Seeds are looked for always.
const rememberLost = 24 * time.Hour

// A roster is memberlist's delegate. It copies members out, as memberlist's own point into state that it changes.
// Its methods run under memberlist's lock and must not call back.
type roster struct {
	logger *slog.Logger

	mu      sync.Mutex
	self    Member
	entries map[string]entry
	// lost are the members that went without draining, by gossip address.
	lost    map[string]loss
	members []Member
	changed chan struct{}
}

type entry struct {
	Member
	gossipAddress string
}

type loss struct {
	name string
	at   time.Time
}

func newRoster(self Member, logger *slog.Logger) (*roster, error) {
	largest := self
	largest.Draining = true
	// memberlist panics on more.
	if size := len(encodeMember(largest)); size > memberlist.MetaMaxSize {
		return nil, fmt.Errorf("the node's zone and addresses take %d bytes, over the limit of %d", size, memberlist.MetaMaxSize)
	}
	const maxName = 255
	if len(self.Name) > maxName {
		return nil, fmt.Errorf("the node's name takes %d bytes, over the limit of %d", len(self.Name), maxName)
	}
	return &roster{
		logger: logger, self: self, entries: map[string]entry{}, lost: map[string]loss{}, changed: make(chan struct{}),
	}, nil
}

func encodeMember(member Member) []byte {
	encoded, _ := json.Marshal(member)
	return encoded
}

func (r *roster) snapshot() ([]Member, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.members, r.changed
}

func (r *roster) addressOf(name string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.entries[name].gossipAddress
}

func (r *roster) drain() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.self.Draining = true
}

// absent returns those of the seeds' and the lost members' addresses at which there is no member.
func (r *roster) absent(seeds []string) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.lost, func(_ string, gone loss) bool { return time.Since(gone.at) > rememberLost })
	addresses := slices.AppendSeq(slices.Clone(seeds), maps.Keys(r.lost))
	for _, present := range r.entries {
		addresses = slices.DeleteFunc(addresses, func(address string) bool { return address == present.gossipAddress })
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

func (r *roster) NodeMeta(int) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	return encodeMember(r.self)
}

func (*roster) NotifyMsg([]byte)                {}
func (*roster) GetBroadcasts(int, int) [][]byte { return nil }
func (*roster) LocalState(bool) []byte          { return nil }
func (*roster) MergeRemoteState([]byte, bool)   {}

func (r *roster) NotifyJoin(node *memberlist.Node) {
	r.logger.Info("a node joined", "node", node.Name, "gossip", node.Address())
	r.NotifyUpdate(node)
}

func (r *roster) NotifyUpdate(node *memberlist.Node) {
	member := Member{Name: node.Name}
	if err := json.Unmarshal(node.Meta, &member); err != nil {
		r.logger.Warn("ignoring a member that is not a Tine node", "node", node.Name, "error", err)
		return
	}
	member.Address, member.Metrics = reachable(member.Address, node.Addr), reachable(member.Metrics, node.Addr)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.entries[node.Name] = entry{member, node.Address()}
	maps.DeleteFunc(r.lost, func(address string, gone loss) bool { return address == node.Address() || gone.name == node.Name })
	r.publish()
}

func (r *roster) NotifyLeave(node *memberlist.Node) {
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
		r.lost[node.Address()] = loss{node.Name, time.Now()}
	}
	delete(r.entries, node.Name)
	r.publish()
}

func (r *roster) publish() {
	r.members = make([]Member, 0, len(r.entries))
	for _, present := range r.entries {
		r.members = append(r.members, present.Member)
	}
	slices.SortFunc(r.members, func(a, b Member) int { return strings.Compare(a.Name, b.Name) })
	close(r.changed)
	r.changed = make(chan struct{})
}

// reachable puts a node's gossip address in the place of "all interfaces".
func reachable(address string, gossiping net.IP) string {
	host, port, err := net.SplitHostPort(address)
	if err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		return net.JoinHostPort(gossiping.String(), port)
	}
	return address
}
