package shard

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/store"
)

// Watch implements wire.Shard.
func (n *Node) Watch(ctx context.Context, request *wire.WatchRequest) (*wire.Inventory, error) {
	ctx, cancel := context.WithTimeout(ctx, wire.Heartbeat)
	defer cancel()
	_ = n.waitUntil(ctx, func() bool { return n.version != request.KnownVersion })

	n.mu.Lock()
	defer n.mu.Unlock()
	if g := n.generations[request.PinnedGeneration]; g != nil && request.PinnedGeneration != 0 {
		g.lastUsed = time.Now()
	}
	inventory := &wire.Inventory{Version: n.version, Problem: n.problem(), Protocol: wire.Protocol}
	if n.version != request.KnownVersion {
		for number, g := range n.generations {
			inventory.Generations = append(inventory.Generations, wire.OpenGeneration{
				Generation: number, Stamp: g.generation.Stamp(), Slices: g.ready(),
			})
		}
	}
	return inventory, nil
}

// problem describes why the node cannot open all its slices of the newest generation. It is empty if all is well.
func (n *Node) problem() string {
	var problems []string
	if err := n.follower.Err(); err != nil {
		problems = append(problems, "cannot read the store: "+err.Error())
	}
	failed := slices.DeleteFunc(slices.Sorted(maps.Keys(n.latest.replicas)), func(index int) bool {
		err := n.latest.replicas[index].err
		return err == nil || errors.Is(err, errCollected)
	})
	if len(failed) > 0 {
		err := n.latest.replicas[failed[0]].err
		problem := fmt.Sprintf("cannot open slice %d", failed[0])
		if len(failed) > 1 {
			problem += fmt.Sprintf(" and %d more", len(failed)-1)
		}
		problem += fmt.Sprintf(" of generation %d: %v", n.latest.generation.Number, err)
		if errors.Is(err, store.ErrMismatch) || errors.Is(err, fs.ErrNotExist) {
			problem += " (run tine verify)"
		}
		problems = append(problems, problem)
	}
	return strings.Join(problems, "; ")
}
