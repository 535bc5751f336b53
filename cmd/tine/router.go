package main

import (
	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/cluster/monitor"
	"github.com/tine-search/tine/internal/history"
	"github.com/tine-search/tine/router"
)

func newRouter(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "router --join ADDRESS,... [flags]",
		Short: "Serve the web pages and the HTTP API from a cluster's shards",
		Long: `Join a cluster, and serve each request by querying its shards.

A router keeps nothing on disk. Run as many as you like.`,
		Example: `  tine router --gossip 127.0.0.1:7950 --join 127.0.0.1:7951
  tine router --store s3://code/tine --listen :7700 --tokens /etc/tine/tokens.yaml --gossip :7946 \
    --join shards.example.com:7946 --secret-file /etc/tine/secret`,
		Args: cliargs.Range(0, 0),
	}
	peerFlags := addGossipFlags(cmd.Flags())
	front := addHTTPFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		registry := monitor.NewRegistry()
		gossipConfig, err := peerFlags.config()
		if err != nil {
			return err
		}
		s, err := opts.OpenStore(registry)
		if err != nil {
			return err
		}
		listener, err := router.Listen(*front, opts.Log)
		if err != nil {
			return err
		}
		defer listener.Close()
		gossipConfig.Self.Role = membership.RoleRouter
		gossipConfig.Self.Address = listener.Address()
		gossipConfig.Self.Metrics = listener.MetricsAddress()
		gossipConfig.Registerer = registry
		gossipConfig.Logger = opts.Log
		gossip, err := membership.Join(cmd.Context(), gossipConfig)
		if err != nil {
			return err
		}
		defer gossip.Close()
		defer gossip.Drain()
		config := router.Config{Store: s, Peers: gossip, Registry: registry, Logger: opts.Log}
		config.History = history.NewClient(gossip, opts.Log)
		return listener.Serve(cmd.Context(), config)
	}
	return cmd
}
