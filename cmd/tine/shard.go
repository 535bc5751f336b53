package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/envflag"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/internal/cluster/monitor"
	"github.com/tine-search/tine/shard"
)

func newShard(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "shard --data DIR [flags]",
		Short: "Serve some of a cluster's slices",
		Long: `Join a cluster, copy this node's share of the store's slices into --data, and answer routers.

On SIGTERM the shard waits until others have taken its slices over, and then leaves.`,
		Example: `  tine shard --data /var/cache/tine/a --listen 127.0.0.1:7701 --gossip 127.0.0.1:7951
  tine shard --store s3://code/tine --data /var/cache/tine --listen :7701 --gossip :7946 \
    --join shards.example.com:7946 --secret-file /etc/tine/secret --zone rack-2`,
		Args: cliargs.Range(0, 0),
	}
	var daemon shard.Daemon
	flags := cmd.Flags()
	flags.StringVar(&daemon.Data, "data", "",
		"the `directory` for copies of slices; it may be wiped while the shard is stopped")
	flags.StringVar(&daemon.Listen, "listen", "127.0.0.1:7700",
		"the `address` for routers' calls, /healthz, /readyz and /metrics")
	flags.StringVar(&daemon.MetricsListen, "metrics-listen", "",
		"serve /metrics, with /debug/pprof/, on this `address` instead")
	flags.IntVar(&daemon.Replicas, "replicas", 2, "the `number` of shards that hold each slice")
	flags.DurationVar(&daemon.DrainTimeout, "drain-timeout", 20*time.Second,
		"how long to wait on SIGTERM for others to take the slices over")
	flags.DurationVar(&daemon.ScrubEvery, "scrub-every", 6*time.Hour,
		"how often to check all copies against their hashes, or 0 for never")
	peerFlags := addGossipFlags(flags)
	flags.StringVar(&peerFlags.Self.Zone, "zone", "",
		"the node's failure `zone`; a slice's replicas go to different ones")
	envflag.Bind(flags)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		daemon.Registry = monitor.NewRegistry()
		daemon.Logger = opts.Log
		if daemon.Gossip, err = peerFlags.config(); err != nil {
			return err
		}
		if daemon.Store, err = opts.OpenStore(daemon.Registry); err != nil {
			return err
		}
		return daemon.Run(cmd.Context())
	}
	return cmd
}
