package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRouterAndShardsThroughGossip(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	tine := func(args ...string) (status int, output string) {
		var out strings.Builder
		return run(t.Context(), args, &out, &out), out.String()
	}
	node := func(args ...string) []string {
		return append(args, "--store", at("store"), "--secret-file", at("secret"),
			"--listen", "127.0.0.1:0", "--gossip", "127.0.0.1:0")
	}
	must(t, os.CopyFS(at("repo"), os.DirFS("internal")))
	must(t, os.WriteFile(at("secret"), []byte(strings.Repeat("s", 32)), 0o600))
	if status, output := tine("index", "--store", at("store"), at("repo")); status != 0 {
		t.Fatal(output)
	}
	_, want := tine("search", "--store", at("store"), "func")

	a := startForTest(t, node("shard", "--name", "a", "--data", at("a"), "--replicas", "1")...)
	b := startForTest(t, node("shard", "--name", "b", "--data", at("b"), "--replicas", "1", "--join", a.Gossip)...)
	router := startForTest(t, node("router", "--name", "r", "--join", a.Gossip+", "+b.Gossip)...)
	_, err := startDaemon(node("shard", "--data", at("a"))...)
	if err == nil || !strings.Contains(err.Error(), "another shard is using it") {
		t.Errorf("a second shard on one directory: %v", err)
	}
	// Even with one replica, a shard that drains leaves nothing missing.
	for _, then := range []func(){a.stop, func() {}} {
		if status, got := tine("search", "--server", router.URL, "func"); status != 0 || got != want {
			t.Errorf("the cluster answers with status %d and\n%.500s", status, got)
		}
		then()
	}
	b.stop()
	if status, got := tine("search", "--server", router.URL, "func"); status != 2 || !strings.Contains(got, "slices") {
		t.Errorf("without shards the cluster answers with status %d and\n%.500s", status, got)
	}
}
