//go:build integration

package web_test

import (
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/cluster/clustertest"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/shard"
)

func TestBrowserClusterPageShowsLostNodes(t *testing.T) {
	t.Parallel()
	peers := new(clustertest.Peers)
	s := serve(t, toyForks(), setup{peers: func(node *shard.Node) membership.Peers {
		for _, name := range []string{"a", "b", "c"} {
			peers.Put(name, 2, false)
			peers.SetShard(name, node)
		}
		return peers
	}})
	b := openTab(t, s)
	expect := func(shards, lost string) {
		t.Helper()
		// The router learns of a change a moment later.
		b.await(`fetch("/api/v1/status").then((r) => r.json()).then((s) => window.shards = s.nodes.length) && window.shards`, shards)
		b.reload()
		b.await(texts(".lost-node b"), lost)
		if summary := b.value(texts("main > p.muted")); !strings.Contains(summary, "2 replicas wanted") {
			t.Errorf("with %s shards the page says %q", shards, summary)
		}
	}
	b.open("/cluster")
	expect("3", "")
	peers.Remove("a")
	expect("2", "a")
	peers.Remove("b")
	peers.Remove("c")
	expect("0", "a|b|c")
	b.await(texts("main > .row .tag"), "4 slices not served|3 nodes lost")
	peers.Put("b", 2, false)
	expect("1", "a|c")
}
