package main

import (
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/cluster/monitor"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/router"
	"github.com/tine-search/tine/shard"
)

func newServe(shared *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve [flags] [SOURCE...]",
		Short: "Serve the store from one process, after indexing any sources",
		Long: `Serve the web pages and the HTTP API from one process.

Each SOURCE is first indexed as 'tine index' would. With --config, the file's repos are kept fresh as 'tine sync' would.
Whatever is committed to the store later is picked up within a second.`,
		Example: `  tine serve ~/src/llvm-18 ~/src/llvm-vendor
  tine serve --store /srv/tine --listen :7700 --tokens tokens.yaml`,
	}
	front := addFrontFlags(cmd.Flags())
	syncing := addSyncFlags(cmd.Flags(), 5*time.Minute)
	cmd.RunE = func(cmd *cobra.Command, sources []string) error {
		ctx := cmd.Context()
		registry := monitor.NewRegistry()
		s, err := shared.openLocalStore(registry)
		if err != nil {
			return err
		}
		listener, err := router.Listen(*front, shared.log)
		if err != nil {
			return err
		}
		defer listener.Close()
		indexed := ingest.NewMetrics(registry)
		if len(sources) > 0 {
			if err := indexSources(cmd, s, sources, source.Options{}, ingest.Change{Metrics: indexed}); err != nil {
				return err
			}
			// Indexing takes far more memory than serving, which would give it back only slowly.
			debug.FreeOSMemory()
		}
		node, err := shard.Start(ctx, shard.Config{Store: s.store, Files: s.files, Registerer: registry, Logger: shared.log})
		if err != nil {
			return err
		}
		defer node.Close()
		config := router.Config{Store: s.store, Peers: membership.SingleNode(node), Registry: registry, Logger: shared.log}
		if syncing.ConfigFile != "" || syncing.webhookFile != "" {
			var stop func()
			syncing.writeTo(s, registry, indexed)
			if config.Webhook, stop, err = syncing.start(ctx, shared.log); err != nil {
				return err
			}
			defer stop()
		}
		return listener.Serve(ctx, config)
	}
	return cmd
}
