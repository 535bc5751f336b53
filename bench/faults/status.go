package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

// awaitStatus waits until the status of each router passes a check.
func (tb *testbed) awaitStatus(ctx context.Context, check func(*api.Status) error) (time.Duration, error) {
	return await(ctx, func() error {
		for _, router := range tb.routers {
			status, err := harness.Get[api.Status](ctx, router.URL, "status", nil)
			if err == nil {
				err = check(status)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", router.name, err)
			}
		}
		return nil
	})
}

// awaitConverged waits until every router sees exactly the expected nodes, serving the newest generation.
func (tb *testbed) awaitConverged(ctx context.Context) error {
	_, err := tb.awaitStatus(ctx, func(status *api.Status) error {
		if len(status.Nodes) != len(tb.shards)+len(tb.routers) {
			return fmt.Errorf("there are %d nodes", len(status.Nodes))
		}
		if status.Generation != status.Latest || status.StoreError != "" {
			return fmt.Errorf("generation %d of %d is served (%s)", status.Generation, status.Latest, status.StoreError)
		}
		for _, n := range status.Nodes {
			if n.State != api.NodeServing || n.Problem != "" {
				return fmt.Errorf("%s is %s (%s)", n.Name, n.State, n.Problem)
			}
		}
		return harness.CheckPlacement(status)
	})
	return err
}

// replicated checks that every slice is ready on at least that many shards.
func replicated(replicas int) func(*api.Status) error {
	return func(status *api.Status) error {
		for _, slice := range status.Slices {
			if len(slice.Nodes) < replicas {
				return fmt.Errorf("slice %d is on %v", slice.Slice, slice.Nodes)
			}
		}
		return nil
	}
}

// reportsProblem checks that a shard reports a problem that contains words.
func reportsProblem(n *node, words string) func(*api.Status) error {
	return func(status *api.Status) error {
		hasProblem := func(s api.NodeStatus) bool { return s.Name == n.name && strings.Contains(s.Problem, words) }
		if !slices.ContainsFunc(status.Nodes, hasProblem) {
			return fmt.Errorf("%s does not report %q", n.name, words)
		}
		return nil
	}
}

// notMember checks that a node is not a member.
func notMember(n *node) func(*api.Status) error {
	return func(status *api.Status) error {
		if slices.ContainsFunc(status.Nodes, func(s api.NodeStatus) bool { return s.Name == n.name }) {
			return fmt.Errorf("%s is a member", n.name)
		}
		return nil
	}
}
