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

// A world is a store, a cluster on it, and a single process to compare the cluster with.
type world struct {
	settings
	tine   *harness.Tine
	random *mathrand.Rand

	// store is what writers and the single process use, and view the same store as the cluster reaches it.
	store, view string
	s3Server    *s3test.Server
	// indexers hold, by repo, the arguments that index it.
	indexers map[string][]string
	words    []string
	edits    int

	single          *harness.Process
	shards, routers []*node
	everyNode       []*node
	port            int

	questions []string
	oracle    *oracle

	// These belong to the fault under way. owed is how many answers the run still has to compare.
	load  *load
	notes []string
	owed  int
}

// A node is a shard or a router, which can be started again and again.
type node struct {
	*harness.Process
	name, role     string
	listen, gossip string
	secretFile     string
	far            bool
}

func (w *world) path(elements ...string) string {
	return filepath.Join(append([]string{w.tine.Dir}, elements...)...)
}

func (w *world) start(ctx context.Context) (err error) {
	if err := w.makeStore(ctx); err != nil {
		return err
	}
	if err := w.indexTrees(ctx); err != nil {
		return err
	}
	if w.single, err = w.tine.Serve(ctx, w.store); err != nil {
		return err
	}
	w.oracle = &oracle{server: w.single.URL}
	if err := errors.Join(w.drawQuestions(ctx), os.WriteFile(w.path("secret"), []byte(newSecret()), 0o600)); err != nil {
		return err
	}
	// In a long run the first shard and the first router are on the far side. The routers start before any seed.
	w.shards = []*node{w.newNode("shard", w.long), w.newNode("shard", false), w.newNode("shard", false)}
	w.routers = []*node{w.newNode("router", w.long), w.newNode("router", false)}
	for _, n := range slices.Concat(w.routers, w.shards) {
		if err := w.launch(ctx, n); err != nil {
			return err
		}
	}
	return w.settle(ctx)
}

func newSecret() string { return rand.Text() + rand.Text() + "\n" }

func (w *world) makeStore(ctx context.Context) (err error) {
	w.store, w.view = w.path("store"), w.path("view")
	if err := os.Mkdir(w.store, 0o700); err != nil {
		return err
	}
	if !w.s3 {
		return os.Symlink(w.store, w.view)
	}
	if w.s3Server, err = s3test.Start(ctx, w.store); err != nil {
		return err
	}
	w.store = "s3://" + s3test.Bucket + "/faults"
	w.view = w.store
	// The commands keep their copies of objects there.
	w.s3Server.Environment["XDG_CACHE_HOME"] = w.path("cache")
	for name, value := range w.s3Server.Environment {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}

func (w *world) close() {
	for _, n := range w.everyNode {
		if n.Process != nil {
			n.Kill()
		}
	}
	if w.single != nil {
		w.single.Kill()
	}
	if w.s3Server != nil {
		w.s3Server.Close()
	}
}

func (w *world) newNode(role string, far bool) *node {
	clusterHost := "127.0.0.1"
	clientHost := "127.0.0.1"
	switch {
	case far && role == "router":
		clusterHost = farHost
		clientHost = farClientHost
	case far:
		clusterHost = farHost
		clientHost = farHost
	case w.long && role == "shard":
		clusterHost = nearHost
		clientHost = nearHost
	case w.long:
		clusterHost = nearHost
	}
	n := &node{
		name: role + "-" + strconv.Itoa(len(w.everyNode)), role: role, far: far, secretFile: w.path("secret"),
		listen: net.JoinHostPort(clientHost, w.freePort()), gossip: net.JoinHostPort(clusterHost, w.freePort()),
	}
	w.everyNode = append(w.everyNode, n)
	return n
}

// freePort stays below the ports that the system hands out, so that a node finds its own free when it comes back.
func (w *world) freePort() string {
	if w.port == 0 {
		w.port = 20_000 + (os.Getpid()*4+int(w.seed%4))%200*50
	}
	for range 1000 {
		w.port++
		if listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(w.port)); err == nil {
			_ = listener.Close()
			break
		}
	}
	return strconv.Itoa(w.port)
}

// launch starts a node and waits until it answers.
func (w *world) launch(ctx context.Context, n *node, extra ...string) (err error) {
	var seeds []string
	for _, seed := range w.shards[:3] {
		seeds = append(seeds, seed.gossip)
	}
	args := []string{
		n.role, "--store", w.view, "--name", n.name, "--listen", n.listen, "--gossip", n.gossip,
		"--join", strings.Join(seeds, ","), "--secret-file", n.secretFile,
	}
	if n.role == "shard" {
		args = append(args, "--data", w.path(n.name))
	} else if n.far {
		args = append(args, "--anonymous")
	}
	cmd := w.tine.Command(ctx, append(args, extra...)...)
	if n.far {
		if err := enterNamespace(cmd, w.far); err != nil {
			return err
		}
	}
	if n.Process, err = harness.Start(cmd, n.listen, w.path(n.name+".log")); err != nil {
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
func (w *world) restart(ctx context.Context, n *node, extra ...string) error {
	n.Stop()
	if err := w.launch(ctx, n, extra...); err != nil {
		return err
	}
	return n.AwaitReady(ctx)
}

func (w *world) anyShard() *node { return w.shards[w.random.IntN(len(w.shards))] }

// command runs a command on the store to its end, and returns what it printed.
func (w *world) command(ctx context.Context, args ...string) (string, error) {
	output, err := w.tine.Command(ctx, append(args, "--store", w.store)...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("tine %s: %w\n%s", args[0], err, output)
	}
	return string(output), err
}
