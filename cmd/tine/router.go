package main

import (
	"github.com/spf13/cobra"

	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/cluster/monitor"
	"github.com/tine-search/tine/router"
)

func newRouter(shared *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "router --join ADDRESS,... [flags]",
		Short: "Serve the web pages and the HTTP API from a cluster's shards",
		Long: `Join a cluster, and answer each question by asking its shards.

A router keeps nothing on disk. Run as many as you like.`,
		Example: `  tine router --gossip 127.0.0.1:7950 --join 127.0.0.1:7951
  tine router --store s3://code/tine --listen :7700 --tokens /etc/tine/tokens.yaml --gossip :7946 \
    --join shards.example.com:7946 --secret-file /etc/tine/secret`,
		Args: takes(0, 0),
	}
	member := addMemberFlags(cmd.Flags())
	front := addFrontFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		registry := monitor.NewRegistry()
		joining, err := member.config()
		if err != nil {
			return err
		}
		s, err := shared.openStore(registry)
		if err != nil {
			return err
		}
		listener, err := router.Listen(*front, shared.log)
		if err != nil {
			return err
		}
		defer listener.Close()
		joining.Self.Role, joining.Self.Address, joining.Self.Metrics = membership.RoleRouter, listener.Address(), listener.MetricsAddress()
		joining.Registerer = registry
		joining.Logger = shared.log
		gossip, err := membership.Join(cmd.Context(), joining)
		if err != nil {
			return err
		}
		defer gossip.Close()
		defer gossip.Drain()
		return listener.Serve(cmd.Context(), router.Config{Store: s, Peers: gossip, Registry: registry, Logger: shared.log})
	}
	return cmd
}
