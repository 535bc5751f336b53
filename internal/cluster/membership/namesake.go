package membership

import (
	"encoding/json"
	"fmt"
	"net"
	"slices"
	"sync/atomic"

	"github.com/hashicorp/memberlist"
)

// A namesake is memberlist's conflict delegate. It notes where the cluster knows another node of this one's name.
type namesake struct {
	name    string
	address atomic.Pointer[net.UDPAddr]
}

func (n *namesake) NotifyConflict(_, other *memberlist.Node) {
	var member Member
	// One that is draining is about to give the name up.
	if other.Name == n.name && json.Unmarshal(other.Meta, &member) == nil && !member.Draining {
		n.address.Store(&net.UDPAddr{IP: slices.Clone(other.Addr), Port: int(other.Port)})
	}
}

// check fails if the namesake answers. One that does not is this node's last process, not yet given up.
func (n *namesake) check(list *memberlist.Memberlist) error {
	if address := n.address.Load(); address != nil {
		// Only a node of the name answers, not another that has its address now.
		if _, err := list.Ping(n.name, address); err == nil {
			return fmt.Errorf("the node that gossips at %s is called %q already; give this one another --name", address, n.name)
		}
	}
	return nil
}
