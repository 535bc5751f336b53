//go:build integration

package upgrade

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

// releaseCommit is the oldest release that may share a cluster and a store with this checkout.
const releaseCommit = "6fd28723092db6ea8a955b7991590770e086b754"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// buildRelease builds the release from the history of this clone.
func buildRelease(t *testing.T) *harness.Tine {
	var archive bytes.Buffer
	export := exec.CommandContext(t.Context(), "git", "archive", "--format=zip", releaseCommit)
	export.Dir = filepath.Join("..", "..")
	export.Stdout = &archive
	if _, err := harness.Measure(export); err != nil {
		t.Fatalf("this test needs commit %.7s; in a shallow clone, run 'git fetch --unshallow'\n%v", releaseCommit, err)
	}
	files, err := zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	check(t, err)
	source := t.TempDir()
	check(t, os.CopyFS(source, files))

	binary := filepath.Join(t.TempDir(), "tine-release")
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", binary, "./cmd/tine")
	build.Dir = source
	_, err = harness.Measure(build)
	check(t, err)
	return &harness.Tine{Path: binary, Dir: t.TempDir()}
}

func buildCheckout(t *testing.T) *harness.Tine {
	tine, err := harness.NewTine(t.Context(), "", t.TempDir())
	check(t, err)
	return tine
}

// run runs a subcommand on a store.
func run(t *testing.T, tine *harness.Tine, store string, args ...string) {
	t.Helper()
	_, err := harness.Measure(tine.Command(t.Context(), append(args, "--store", store)...))
	check(t, err)
}

// serve runs one process on a store until the test ends, and returns its URL.
func serve(t *testing.T, tine *harness.Tine, store string) string {
	t.Helper()
	server, err := tine.Serve(t.Context(), store)
	check(t, err)
	t.Cleanup(server.Kill)
	return server.URL
}

// A cluster is nodes of either version on loopback. Each slice has one replica, so every answer needs every shard.
type cluster struct {
	t      *testing.T
	store  string
	seeds  []string
	shards int
}

func (c *cluster) start(tine *harness.Tine, role string, args ...string) *harness.Process {
	c.t.Helper()
	addresses, err := harness.FreeAddresses(2)
	check(c.t, err)
	name := fmt.Sprint(role, "-", len(c.seeds))
	args = append([]string{
		role, "--store", c.store, "--name", name, "--gossip", addresses[1], "--join", strings.Join(c.seeds, ","),
	}, args...)
	node, err := tine.Start(c.t.Context(), name, addresses[0], args...)
	check(c.t, err)
	c.t.Cleanup(node.Kill)
	c.seeds = append(c.seeds, addresses[1])
	return node
}

func (c *cluster) addShard(tine *harness.Tine) {
	c.t.Helper()
	check(c.t, c.start(tine, "shard", "--data", c.t.TempDir(), "--replicas", "1").AwaitReady(c.t.Context()))
	c.shards++
}

// addRouter returns the router's URL, once it sees every shard holding its share of the slices.
func (c *cluster) addRouter(tine *harness.Tine) string {
	c.t.Helper()
	router := c.start(tine, "router")
	check(c.t, router.Await(c.t.Context(), func(ctx context.Context) error {
		status, err := harness.Get[api.Status](ctx, router.URL, "status", nil)
		if err != nil {
			return err
		}
		holders := map[string]bool{}
		for _, slice := range status.Slices {
			for _, node := range slice.Nodes {
				holders[node] = true
			}
		}
		if !status.Ready || len(holders) != c.shards {
			return fmt.Errorf("%d of %d shards hold slices, and %v are missing", len(holders), c.shards, status.Missing)
		}
		return harness.CheckPlacement(status)
	}))
	return router.URL
}
