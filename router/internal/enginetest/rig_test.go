package enginetest

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/router/internal/engine"
	"github.com/tine-search/tine/router/internal/fanout"
	"github.com/tine-search/tine/shard"
)

// TestMain sets defaults for the property tests. Flags on the command line override them.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.checks": "25", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// tb is what *testing.T and *rapid.T both have.
type tb interface {
	rapid.TB
	Cleanup(func())
	Context() context.Context
}

func check(t tb, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// A layout is all that must make no difference to an answer. A zero field takes the product's default.
type layout struct {
	slices, chunkSize int
	// nodes is how many shards the router calls over loopback. With none, it calls one directly.
	nodes int
}

// A rig is a store, and once it serves, the shards and the engine over it.
type rig struct {
	*engine.Engine
	t tb
	layout
	store store.Store
	files store.Files
	fleet *fanout.Coordinator
	// at names the generation that was committed last.
	at api.At
	// hidden names a repo that the caller's token does not allow.
	hidden string
	// stops each end one node.
	stops []func()
}

func newRig(t tb, l layout) *rig {
	t.Helper()
	dir, err := os.MkdirTemp("", "tine-engine-") // A rapid.T has no TempDir.
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(dir)) })
	r := &rig{t: t, layout: l}
	r.store, err = store.Open(dir)
	check(t, err)
	r.files, _ = store.InPlace(r.store)
	return r
}

// serveFiles serves one repo, named "r".
func serveFiles(t tb, files map[string]string) *rig {
	t.Helper()
	return newRig(t, layout{slices: 2}).put(repos{"r": files}).serve()
}

func (r *rig) put(put repos) *rig {
	r.t.Helper()
	var change ingest.Change
	for _, name := range put.names() {
		change.Put = append(change.Put, source.Memory(name, put[name]))
	}
	return r.apply(change)
}

func (r *rig) apply(change ingest.Change) *rig {
	r.t.Helper()
	change.Slices = r.slices
	change.ChunkSize = r.chunkSize
	summary, err := ingest.Run(r.t.Context(), r.store, r.files, change)
	check(r.t, err)
	r.at.MinGeneration = summary.Generation
	return r
}

func (r *rig) serve() *rig {
	r.t.Helper()
	var peers membership.Peers
	if r.nodes == 0 {
		peers = membership.SingleNode(r.startNode(shard.Config{}))
	} else {
		peers = r.startNodes()
	}
	fleet, err := fanout.Start(r.t.Context(), fanout.Config{Store: r.store, Peers: peers})
	check(r.t, err)
	r.t.Cleanup(fleet.Close)
	r.Engine = engine.New(fleet)
	r.fleet = fleet
	return r
}

func (r *rig) startNode(config shard.Config) *shard.Node {
	config.Store = r.store
	config.Files = r.files
	node, err := shard.Start(r.t.Context(), config)
	check(r.t, err)
	r.t.Cleanup(node.Close)
	return node
}

func (r *rig) startNodes() fixedPeers {
	peers := make(fixedPeers, r.nodes)
	servers := make([]*httptest.Server, r.nodes)
	for i := range peers {
		servers[i] = httptest.NewUnstartedServer(nil)
		peers[i] = membership.Member{
			Name: fmt.Sprint("node-", i), Role: membership.RoleShard, Address: servers[i].Listener.Addr().String(), Replicas: 1,
		}
	}
	for i, server := range servers {
		node := r.startNode(shard.Config{Peers: peers, Name: peers[i].Name})
		handler := wire.NewServer(node, nil, slog.New(slog.DiscardHandler))
		server.Config.Handler = handler
		server.Start()
		stop := func() {
			node.Close()
			handler.Close()
			server.Close()
		}
		r.stops = append(r.stops, stop)
		r.t.Cleanup(stop)
	}
	return peers
}

// fixedPeers is a cluster whose members never change, as if gossip had not yet noticed a death.
type fixedPeers []membership.Member

func (fixedPeers) Lost() []membership.LostMember { return nil }

func (p fixedPeers) Members() ([]membership.Member, <-chan struct{}) { return p, nil }

func (fixedPeers) Dial(member membership.Member) membership.Connection {
	return wire.NewClient(member.Address, nil)
}

func (r *rig) context() context.Context {
	if r.hidden == "" {
		return r.t.Context()
	}
	return api.WithScope(r.t.Context(), func(repo string) bool { return repo != r.hidden })
}

// pages follows the cursors to the last page.
func (r *rig) pages(request api.SearchRequest) (pages []*api.Page) {
	r.t.Helper()
	const maxPages = 1000
	for request.At = r.at; len(pages) < maxPages; {
		page, err := r.Search(r.context(), &request)
		if err != nil || !page.Complete {
			r.t.Fatalf("%+v: got %+v, %v", request, page, err)
		}
		pages = append(pages, page)
		request.Cursor = page.Next
		if page.Next == "" {
			return pages
		}
	}
	r.t.Fatalf("%+v: the pages do not end", request)
	return nil
}

// stream returns every entry, with the parts of a long one joined.
func (r *rig) stream(request api.SearchRequest) (entries []api.File) {
	r.t.Helper()
	request.At = r.at
	end, err := r.StreamSearch(r.context(), &request, func(f *api.File) error {
		if last := len(entries) - 1; last >= 0 && entries[last].MoreLines {
			entries[last].Lines = append(entries[last].Lines, f.Lines...)
			entries[last].MoreLines = f.MoreLines
		} else {
			entries = append(entries, clone(r.t, f))
		}
		return nil
	})
	if err != nil || !end.Complete {
		r.t.Fatalf("%+v: got %+v, %v", request, end, err)
	}
	return entries
}
