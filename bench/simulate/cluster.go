package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http/httptest"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/clustertest"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/router"
	"github.com/tine-search/tine/shard"
)

const replicas = 2

// A cluster is a router and its shards. Its members are fixed, so there is no gossip.
type cluster struct {
	// url is the router's.
	url    string
	store  store.Store
	shards []*simulatedShard
	// wireBytes counts both directions between the router and the shards.
	wireBytes atomic.Int64
	// cores lets as many shards work as the machine has cores. If all did, their heartbeats would be late.
	cores *semaphore.Weighted
	stops []func()
}

// A simulatedShard is a node that can be slowed down, and that can keep the calls that it gets.
type simulatedShard struct {
	*shard.Node
	cores *semaphore.Weighted
	delay atomic.Int64

	mu        sync.Mutex
	recording bool
	calls     []*wire.Request
}

func (s *simulatedShard) Ask(ctx context.Context, request *wire.Request) (*wire.Reply, error) {
	s.mu.Lock()
	if s.recording {
		s.calls = append(s.calls, request)
	}
	s.mu.Unlock()
	if delay := s.delay.Load(); delay > 0 {
		select {
		case <-time.After(time.Duration(delay)):
		case <-ctx.Done():
		}
	}
	if err := s.cores.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.cores.Release(1)
	return s.Node.Ask(ctx, request)
}

// record starts or stops keeping calls, and returns those so far.
func (s *simulatedShard) record(recording bool) []*wire.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	calls := s.calls
	s.recording = recording
	s.calls = nil
	return calls
}

// withCluster runs use on a cluster that has all its slices ready.
func (s *simulation) withCluster(ctx context.Context, shards, forks int, use func(*cluster) error) (err error) {
	c := &cluster{cores: semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0)))}
	defer func() {
		for _, stop := range slices.Backward(c.stops) {
			stop()
		}
	}()
	if c.store, err = s.openStore(ctx, forks); err != nil {
		return err
	}
	peers := new(clustertest.Peers)
	for i := range shards {
		peers.Put(fmt.Sprint("shard-", i), replicas, false)
	}
	members, _ := peers.Members()
	for _, member := range members {
		if err := c.startShard(ctx, peers, member.Name); err != nil {
			return err
		}
	}
	r, err := router.Start(ctx, router.Config{Store: c.store, Peers: peers})
	if err != nil {
		return err
	}
	front := httptest.NewServer(r)
	c.url = front.URL
	c.stops = append(c.stops, r.Close, front.Close)
	if err := c.awaitPlacement(ctx); err != nil {
		return err
	}
	return use(c)
}

func (c *cluster) startShard(ctx context.Context, peers *clustertest.Peers, name string) error {
	files, _ := store.InPlace(c.store)
	node, err := shard.Start(ctx, shard.Config{Store: c.store, Files: files, Peers: peers, Name: name})
	if err != nil {
		return err
	}
	simulated := &simulatedShard{Node: node, cores: c.cores}
	calls := wire.NewServer(simulated, nil, slog.New(slog.DiscardHandler))
	server := httptest.NewUnstartedServer(calls)
	server.Listener = countingListener{server.Listener, &c.wireBytes}
	server.Start()
	client := wire.NewClient(server.Listener.Addr().String(), nil)
	peers.SetShard(name, client)
	c.shards = append(c.shards, simulated)
	c.stops = append(c.stops, node.Close, server.Close, calls.Close, client.Close)
	return nil
}

func (c *cluster) awaitPlacement(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	for {
		status, err := harness.Get[api.Status](ctx, c.url, "status", nil)
		if err != nil || harness.CheckPlacement(status) == nil {
			return err
		}
		time.Sleep(wire.Heartbeat)
	}
}

type countingListener struct {
	net.Listener
	bytes *atomic.Int64
}

func (l countingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return countingConn{conn, l.bytes}, err
}

type countingConn struct {
	net.Conn
	bytes *atomic.Int64
}

func (c countingConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	c.bytes.Add(int64(n))
	return n, err
}

func (c countingConn) Write(p []byte) (int, error) {
	c.bytes.Add(int64(len(p)))
	return c.Conn.Write(p)
}
