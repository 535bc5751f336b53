package shard

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sys/unix"

	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/cluster/monitor"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// A Daemon is a shard that is a member of a cluster. Most fields correspond to the flag of the same name.
type Daemon struct {
	Store         store.Store
	Data          string
	Listen        string
	MetricsListen string
	Replicas      int
	DrainTimeout  time.Duration
	ScrubEvery    time.Duration
	// Gossip's Self needs only its name and zone.
	Gossip   membership.Config
	Registry *prometheus.Registry
	Logger   *slog.Logger
}

// Run serves until the context ends, then hands off the node's slices and leaves the cluster.
func (d *Daemon) Run(ctx context.Context) error {
	if err := d.validate(); err != nil {
		return err
	}
	listener, err := membership.Listen("--listen", d.Listen, d.Gossip.Secrets)
	if err != nil {
		return err
	}
	defer listener.Close()
	metricsListener := listener
	if d.MetricsListen != "" {
		if metricsListener, err = membership.Listen("--metrics-listen", d.MetricsListen, d.Gossip.Secrets); err != nil {
			return err
		}
		defer metricsListener.Close()
	}
	lock, err := lockData(d.Data)
	if err != nil {
		return err
	}
	defer lock.Close()

	gossipConfig := d.Gossip
	gossipConfig.Self.Role = membership.RoleShard
	gossipConfig.Self.Replicas = d.Replicas
	gossipConfig.Self.Address = listener.Addr().String()
	gossipConfig.Self.Metrics = metricsListener.Addr().String()
	gossipConfig.Registerer = d.Registry
	gossipConfig.Logger = d.Logger
	// A node that cannot read the store must fail before it joins, or the others would wait for it to take slices.
	if _, err := catalog.Latest(ctx, d.Store); err != nil {
		return err
	}
	gossip, err := membership.Join(ctx, gossipConfig)
	if err != nil {
		return err
	}
	defer gossip.Close()
	node, err := Start(ctx, Config{
		Store:      d.Store,
		Files:      store.NewCache(d.Store, filepath.Join(d.Data, "cache")),
		Peers:      gossip,
		Name:       gossip.Name(),
		Registerer: d.Registry,
		Logger:     d.Logger,
		scrubEvery: d.ScrubEvery,
	})
	if err != nil {
		return err
	}
	defer node.Close()

	calls := wire.NewServer(node, gossip.Trust(), d.Logger)
	defer calls.Close()
	routes := healthRoutes(ctx, node)
	routes.Handle("GET "+wire.Path, calls)
	failed := make(chan error, 2)
	if metricsListener == listener {
		routes.Handle("GET /metrics", monitor.Handler(d.Registry, false))
	} else {
		defer d.serve(metricsListener, monitor.Handler(d.Registry, true), failed).Close()
	}
	defer d.serve(listener, routes, failed).Close()
	d.Logger.Info("serving", "name", gossip.Name(), "listen", listener.Addr().String(), "gossip", gossip.Address())

	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	d.drain(context.WithoutCancel(ctx), gossip, node)
	return nil
}

func (d *Daemon) validate() error {
	switch {
	case d.Data == "":
		return errors.New("--data must name a directory for the shard's copies of its slices")
	case d.Replicas < 1:
		return fmt.Errorf("--replicas is %d, and must be at least 1", d.Replicas)
	case d.DrainTimeout < 0 || d.ScrubEvery < 0:
		return errors.New("--drain-timeout and --scrub-every cannot be negative")
	}
	return nil
}

// drain waits, up to DrainTimeout, for other shards to take over this one's slices.
func (d *Daemon) drain(ctx context.Context, gossip *membership.Gossip, node *Node) {
	d.Logger.Info("draining", "timeout", d.DrainTimeout)
	ctx, cancel := context.WithTimeout(ctx, d.DrainTimeout)
	defer cancel()
	gossip.Drain()
	if node.drain(ctx) != nil {
		d.Logger.Warn("leaving before other shards have all of this one's slices")
		return
	}
	// Routers watch the new owners themselves, and learn of their slices within a heartbeat.
	sleep(ctx, wire.Heartbeat)
}

func healthRoutes(running context.Context, node *Node) *http.ServeMux {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	routes.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		switch {
		case running.Err() != nil:
			http.Error(w, "draining", http.StatusServiceUnavailable)
		case !node.ready():
			http.Error(w, "not all of this shard's slices are open", http.StatusServiceUnavailable)
		default:
			fmt.Fprintln(w, "ok")
		}
	})
	return routes
}

func (d *Daemon) serve(listener net.Listener, handler http.Handler, failed chan<- error) *http.Server {
	server := &http.Server{
		Handler:     handler,
		ReadTimeout: 10 * time.Second,
		IdleTimeout: 2 * time.Minute,
		ErrorLog:    slog.NewLogLogger(d.Logger.Handler(), slog.LevelWarn),
	}
	go func() { failed <- server.Serve(listener) }()
	return server
}

// lockData keeps a second shard out of the directory, as each would delete the other's files.
func lockData(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("--data: %w", err)
	}
	lock, err := os.Open(dir)
	if err != nil {
		return nil, fmt.Errorf("--data: %w", err)
	}
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		_ = lock.Close()
		if errors.Is(err, unix.EWOULDBLOCK) {
			err = errors.New("another shard is using it")
		}
		return nil, fmt.Errorf("--data %s: %w", dir, err)
	}
	return lock, nil
}
