package membership

import (
	"encoding/json"
	"fmt"
	"net"
	"slices"
	"sync/atomic"

	"github.com/hashicorp/memberlist"
)

// A conflictDetector is memberlist's conflict delegate. It records the address of another node with this one's name.
type conflictDetector struct {
	name    string
	address atomic.Pointer[net.UDPAddr]
}

func (d *conflictDetector) NotifyConflict(_, other *memberlist.Node) {
	var member Member
	// One that is draining is about to give the name up.
	if other.Name == d.name && json.Unmarshal(other.Meta, &member) == nil && !member.Draining {
		d.address.Store(&net.UDPAddr{IP: slices.Clone(other.Addr), Port: int(other.Port)})
	}
}

// check fails if the other node answers. If it does not, it is this node's previous process, not yet declared dead.
func (d *conflictDetector) check(list *memberlist.Memberlist) error {
	if address := d.address.Load(); address != nil {
		// A ping names its target, so a different node that now has the address does not answer.
		if _, err := list.Ping(d.name, address); err == nil {
			return fmt.Errorf("the node that gossips at %s is called %q already; give this one another --name", address, d.name)
		}
	}
	return nil
}
