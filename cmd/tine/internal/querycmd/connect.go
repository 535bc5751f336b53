package querycmd

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/tine-search/tine/cmd/tine/internal/envflag"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/history"
	"github.com/tine-search/tine/router"
	"github.com/tine-search/tine/shard"
)

// A Conn is a client of a remote server, or of a router and a shard in this process.
type Conn struct {
	*client.Client
	stop func()
}

// Close closes the client, and stops any router and shard that were started for it.
func (c *Conn) Close() {
	c.Client.Close()
	c.stop()
}

// Connect connects to --server, or starts a router and a shard on --store.
// If both are set, the one on the command line wins over the one from a variable.
func (r *Runner) Connect(ctx context.Context) (*Conn, error) {
	flags := r.cmd.Flags()
	if r.server.Server != "" && envflag.OnCommandLine(flags, "server") && envflag.OnCommandLine(flags, "store") {
		return nil, errors.New("give --server or --store, not both")
	}
	if r.server.Server != "" && !envflag.OnCommandLine(flags, "store") {
		server, err := client.New(r.server)
		return &Conn{server, func() {}}, err
	}
	s, err := r.opts.OpenLocalStore(nil)
	if err != nil {
		return nil, err
	}
	// A failure reaches the user as the command's error, and need not be logged too.
	logger := slog.New(slog.DiscardHandler)
	if flags.Changed("log-level") {
		logger = r.opts.Log
	}
	node, err := shard.Start(ctx, shard.Config{Store: s.Store, Files: s.Files, Lazy: !r.LoadAllSlices, Logger: logger})
	if err != nil {
		return nil, err
	}
	config := router.Config{Store: s.Store, Peers: membership.SingleNode(node), Logger: logger}
	if r.mirrorDir != nil {
		if registry := s.HistoryRegistry(*r.mirrorDir); registry != nil {
			config.History = history.NewService(history.Config{Registry: registry, Logger: logger})
		}
	}
	local, err := router.Start(ctx, config)
	if err != nil {
		node.Close()
		return nil, err
	}
	server := &Conn{client.InProcess(local), func() { local.Close(); node.Close() }}
	if status, err := server.Status(ctx, &api.At{}); err == nil && status.Latest == 0 {
		server.Close()
		return nil, fmt.Errorf("the store %s is empty: run 'tine index', or give --store or --server", s.Store)
	}
	return server, nil
}
