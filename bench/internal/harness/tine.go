package harness

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

// Tine is a tine binary, with a temporary directory for its servers' logs and data.
type Tine struct {
	Path string
	Dir  string
}

// NewTine uses the binary at path, or builds one from this checkout if path is empty.
// It makes its temporary directory under parent.
func NewTine(ctx context.Context, path, parent string) (*Tine, error) {
	dir, err := os.MkdirTemp(parent, "tine-bench-")
	if err != nil {
		return nil, err
	}
	t := &Tine{Path: path, Dir: dir}
	if path == "" {
		t.Path = filepath.Join(dir, "tine")
		build := exec.CommandContext(ctx, "go", "build", "-o", t.Path, "github.com/tine-search/tine/cmd/tine")
		if _, err := Measure(build); err != nil {
			t.Close()
			return nil, err
		}
	}
	return t, nil
}

// Close removes the directory. Stop the servers first.
func (t *Tine) Close() { _ = os.RemoveAll(t.Dir) }

// Command prepares a subcommand, without the user's TINE_ environment variables.
func (t *Tine) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, t.Path, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "TINE_") })
	return cmd
}

// Start runs a server subcommand with --listen set to address, and does not wait for it. It logs to name.log.
func (t *Tine) Start(ctx context.Context, name, address string, args ...string) (*Process, error) {
	cmd := t.Command(ctx, slices.Concat(args, []string{"--listen", address})...)
	return Start(cmd, address, filepath.Join(t.Dir, name+".log"))
}

// Serve runs tine serve on a store, and waits until it is ready.
func (t *Tine) Serve(ctx context.Context, store string, args ...string) (*Process, error) {
	addresses, err := FreeAddresses(1)
	if err != nil {
		return nil, err
	}
	server, err := t.Start(ctx, "serve", addresses[0], append([]string{"serve", "--store", store}, args...)...)
	if err != nil {
		return nil, err
	}
	if err := server.AwaitReady(ctx); err != nil {
		server.Kill()
		return nil, err
	}
	return server, nil
}

// A Cluster is a router and its shards, each a process.
type Cluster struct {
	Router *Process
	Shards []*Process
}

// Cluster runs shards and a router on a store, and waits until every slice is where it belongs.
func (t *Tine) Cluster(ctx context.Context, store string, shards, replicas int) (_ *Cluster, err error) {
	addresses, err := FreeAddresses(2 * (shards + 1))
	if err != nil {
		return nil, err
	}
	listen := addresses[:shards+1]
	gossip := addresses[shards+1:]
	c := &Cluster{}
	defer func() {
		if err != nil {
			c.Kill()
		}
	}()
	seeds := strings.Join(gossip[:shards], ",")
	for i := range shards {
		name := "shard-" + strconv.Itoa(i)
		shard, err := t.Start(ctx, name, listen[i], "shard", "--store", store, "--name", name,
			"--data", filepath.Join(t.Dir, name),
			"--gossip", gossip[i], "--join", seeds, "--replicas", strconv.Itoa(replicas))
		if err != nil {
			return nil, err
		}
		c.Shards = append(c.Shards, shard)
		if err := shard.AwaitReady(ctx); err != nil {
			return nil, err
		}
	}
	c.Router, err = t.Start(ctx, "router", listen[shards],
		"router", "--store", store, "--gossip", gossip[shards], "--join", seeds)
	if err != nil {
		return nil, err
	}
	return c, c.Router.Await(ctx, c.checkConverged)
}

// checkConverged fails until the router sees every shard, and each shard holds only the slices assigned to it.
func (c *Cluster) checkConverged(ctx context.Context) error {
	status, err := Get[api.Status](ctx, c.Router.URL, "status", nil)
	if err != nil {
		return err
	}
	shards := slices.DeleteFunc(status.Nodes, func(node api.NodeStatus) bool { return node.Role != "shard" })
	if !status.Ready || len(shards) != len(c.Shards) {
		return fmt.Errorf("the router sees %d shards, and misses the slices %v", len(shards), status.Missing)
	}
	return CheckPlacement(status)
}

// CheckPlacement fails unless each slice is on exactly the shards that should have it.
func CheckPlacement(status *api.Status) error {
	for _, slice := range status.Slices {
		if !slices.Equal(slice.Nodes, slice.Wanted) {
			return fmt.Errorf("slice %d is on %v, and belongs on %v", slice.Slice, slice.Nodes, slice.Wanted)
		}
	}
	return nil
}

// Nodes are the router and then the shards.
func (c *Cluster) Nodes() []*Process { return append([]*Process{c.Router}, c.Shards...) }

// Kill ends all of the cluster's processes.
func (c *Cluster) Kill() {
	if c.Router != nil {
		c.Router.Kill()
	}
	for _, shard := range c.Shards {
		shard.Kill()
	}
}
