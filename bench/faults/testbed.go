package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/storage/store/s3test"
)

// A testbed is a store, a cluster on it, and a tine serve process that gives the expected answers.
type testbed struct {
	settings
	tine   *harness.Tine
	random *mathrand.Rand

	// Writers and tine serve use store. The cluster uses clusterStore, a link to it that a fault can remove.
	store, clusterStore string
	s3Server            *s3test.Server
	// indexers hold, by repo, the arguments that index it.
	indexers map[string][]string
	words    []string
	edits    int

	reference       *harness.Process
	shards, routers []*node
	allNodes        []*node
	port            int

	// targets are the requests that clients send, each a path with its query string.
	targets []string
	oracle  *oracle

	// These belong to the fault under way. remaining is how many answers the run still has to compare.
	load      *load
	notes     []string
	remaining int
}

// A node is a shard or a router, which can be started again and again.
type node struct {
	*harness.Process
	name, role     string
	listen, gossip string
	secretFile     string
	far            bool
}

func (tb *testbed) path(elements ...string) string {
	return filepath.Join(append([]string{tb.tine.Dir}, elements...)...)
}

func (tb *testbed) start(ctx context.Context) (err error) {
	if err := tb.makeStore(ctx); err != nil {
		return err
	}
	if err := tb.indexTrees(ctx); err != nil {
		return err
	}
	// It maintains the store throughout, and must still have the generation that a router cut off from the store serves.
	if tb.reference, err = tb.tine.Serve(ctx, tb.store, "--retain", "2m"); err != nil {
		return err
	}
	tb.oracle = &oracle{server: tb.reference.URL}
	if err := tb.generateRequests(ctx); err != nil {
		return err
	}
	if err := os.WriteFile(tb.path("secret"), []byte(newSecret()), 0o600); err != nil {
		return err
	}
	// In a long run the first shard and the first router are on the far side. The routers start before any seed.
	tb.shards = []*node{tb.newNode("shard", tb.long), tb.newNode("shard", false), tb.newNode("shard", false)}
	tb.routers = []*node{tb.newNode("router", tb.long), tb.newNode("router", false)}
	for _, n := range slices.Concat(tb.routers, tb.shards) {
		if err := tb.startNode(ctx, n); err != nil {
			return err
		}
	}
	return tb.awaitConverged(ctx)
}

func newSecret() string { return rand.Text() + rand.Text() + "\n" }

func (tb *testbed) makeStore(ctx context.Context) (err error) {
	tb.store = tb.path("store")
	tb.clusterStore = tb.path("view")
	if err := os.Mkdir(tb.store, 0o700); err != nil {
		return err
	}
	if !tb.s3 {
		return os.Symlink(tb.store, tb.clusterStore)
	}
	if tb.s3Server, err = s3test.Start(ctx, tb.store); err != nil {
		return err
	}
	tb.store = "s3://" + s3test.Bucket + "/faults"
	tb.clusterStore = tb.store
	// The commands keep their copies of objects there.
	tb.s3Server.Environment["XDG_CACHE_HOME"] = tb.path("cache")
	for name, value := range tb.s3Server.Environment {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}

func (tb *testbed) close() {
	for _, n := range tb.allNodes {
		if n.Process != nil {
			n.Kill()
		}
	}
	if tb.reference != nil {
		tb.reference.Kill()
	}
	if tb.s3Server != nil {
		tb.s3Server.Close()
	}
}

func (tb *testbed) newNode(role string, far bool) *node {
	clusterHost := "127.0.0.1"
	clientHost := "127.0.0.1"
	switch {
	case far && role == "router":
		clusterHost = farHost
		clientHost = farClientHost
	case far:
		clusterHost = farHost
		clientHost = farHost
	case tb.long && role == "shard":
		clusterHost = nearHost
		clientHost = nearHost
	case tb.long:
		clusterHost = nearHost
	}
	n := &node{
		name: role + "-" + strconv.Itoa(len(tb.allNodes)), role: role, far: far, secretFile: tb.path("secret"),
		listen: net.JoinHostPort(clientHost, tb.freePort()), gossip: net.JoinHostPort(clusterHost, tb.freePort()),
	}
	tb.allNodes = append(tb.allNodes, n)
	return n
}

// freePort stays below the ephemeral range, so that a node's port is still free when it restarts.
func (tb *testbed) freePort() string {
	if tb.port == 0 {
		tb.port = 20_000 + (os.Getpid()*4+int(tb.seed%4))%200*50
	}
	for range 1000 {
		tb.port++
		if listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(tb.port)); err == nil {
			_ = listener.Close()
			break
		}
	}
	return strconv.Itoa(tb.port)
}

// startNode starts a node and waits until it answers.
func (tb *testbed) startNode(ctx context.Context, n *node, extra ...string) (err error) {
	var seeds []string
	for _, seed := range tb.shards[:3] {
		seeds = append(seeds, seed.gossip)
	}
	args := []string{
		n.role, "--store", tb.clusterStore, "--name", n.name, "--listen", n.listen, "--gossip", n.gossip,
		"--join", strings.Join(seeds, ","), "--secret-file", n.secretFile,
	}
	if n.role == "shard" {
		args = append(args, "--data", tb.path(n.name))
	} else if n.far {
		args = append(args, "--anonymous")
	}
	cmd := tb.tine.Command(ctx, append(args, extra...)...)
	if n.far {
		if err := enterNamespace(cmd, tb.far); err != nil {
			return err
		}
	}
	if n.Process, err = harness.Start(cmd, n.listen, tb.path(n.name+".log")); err != nil {
		return err
	}
	return n.Await(ctx, func(ctx context.Context) error {
		body, err := harness.Open(ctx, http.MethodGet, n.URL+"/healthz", nil)
		if err != nil {
			return err
		}
		return body.Close()
	})
}

// restart stops a shard as an operator would, and starts it again.
func (tb *testbed) restart(ctx context.Context, n *node, extra ...string) error {
	n.Stop()
	if err := tb.startNode(ctx, n, extra...); err != nil {
		return err
	}
	return n.AwaitReady(ctx)
}

func (tb *testbed) randomShard() *node { return tb.shards[tb.random.IntN(len(tb.shards))] }

// command runs a command on the store to its end, and returns what it printed.
func (tb *testbed) command(ctx context.Context, args ...string) (string, error) {
	output, err := tb.tine.Command(ctx, append(args, "--store", tb.store)...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("tine %s: %w\n%s", args[0], err, output)
	}
	return string(output), err
}
