//go:build integration

package upgrade

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
)

// testHistoryMember adds a sync that serves history to released shards and a released router.
func (u *upgrade) testHistoryMember(t *testing.T) {
	source := sourcetest.Bare(t, "source")
	commit := sourcetest.Commit(t, source, "main", "", map[string]string{"a.c": "int kept;\n"})
	dir := sourcetest.Write(t, t.TempDir(), map[string]string{
		"tine.yaml": fmt.Sprintf("repos: [{path: %q, history: true}]\n", source),
	})
	sync := []string{"sync", "--config", dir + "/tine.yaml", "--mirror-dir", dir + "/cache", "--slices", "8"}
	c := &cluster{t: t, store: t.TempDir()}
	// The release makes the store, so that it has a format that both versions read.
	run(t, u.release, c.store, "index", "--slices", "8", "--name", "first", u.trees["vendor"])
	run(t, u.release, c.store, "remove", "first")
	run(t, u.checkout, c.store, sync...)
	c.addShard(u.release)
	c.addShard(u.release)
	command := u.checkout.Command(t.Context(), append(sync, "--store", c.store, "--history-listen", "127.0.0.1:0",
		"--gossip", "127.0.0.1:0", "--join", c.seeds[0])...)
	member, err := harness.Start(command, "", filepath.Join(dir, "sync.log"))
	check(t, err)
	t.Cleanup(member.Kill)

	routers := []string{c.addRouter(u.release), c.addRouter(u.checkout)}
	for _, router := range routers {
		check(t, member.Await(t.Context(), func(ctx context.Context) error {
			status, err := harness.Get[api.Status](ctx, router, "status", nil)
			if err != nil {
				return err
			}
			if !slices.ContainsFunc(status.Nodes, func(node api.NodeStatus) bool { return node.Role == "history" }) {
				return fmt.Errorf("the nodes are %v", status.Nodes)
			}
			return harness.CheckPlacement(status)
		}))
		page, err := harness.Get[api.Page](t.Context(), router, "search", url.Values{"q": {"kept"}})
		if err != nil || !page.Complete || len(page.Files) != 1 {
			t.Errorf("got %+v, %v", page, err)
		}
	}
	blame, err := harness.Get[api.Blame](t.Context(), routers[1], "blame", url.Values{"repo": {"source"}, "path": {"a.c"}})
	if err != nil || len(blame.Ranges) != 1 || blame.Ranges[0].Commit != commit {
		t.Errorf("got %+v, %v", blame, err)
	}
}
