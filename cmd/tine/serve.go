package main

import (
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/indexcmd"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/cluster/monitor"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/router"
	"github.com/tine-search/tine/shard"
)

func newServe(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve [flags] [SOURCE...]",
		Short: "Serve the store from one process, after indexing any sources",
		Long: `Serve the web pages and the HTTP API from one process.

Each SOURCE is first indexed, as by 'tine index'.
With --config, the repos in that file are kept up to date, as by 'tine sync'.
Whatever is committed to the store later is picked up within a second.
The store is compacted, and its garbage collected, as needed. One that nothing writes to is left as it is.`,
		Example: `  tine serve ~/src/llvm-18 ~/src/llvm-vendor
  tine serve --store /srv/tine --listen :7700 --tokens tokens.yaml`,
	}
	front := addHTTPFlags(cmd.Flags())
	syncer := indexcmd.AddSyncFlags(cmd.Flags(), 5*time.Minute)
	maintenance := indexcmd.AddMaintenanceFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, sources []string) error {
		ctx := cmd.Context()
		registry := monitor.NewRegistry()
		s, err := opts.OpenLocalStore(registry)
		if err != nil {
			return err
		}
		listener, err := router.Listen(*front, opts.Log)
		if err != nil {
			return err
		}
		defer listener.Close()
		indexed := ingest.NewMetrics(registry)
		if len(sources) > 0 {
			err := indexcmd.Index(cmd, s, sources, source.Options{CacheDir: syncer.CacheDir}, ingest.Change{Metrics: indexed})
			if err != nil {
				return err
			}
			// Indexing takes far more memory than serving, which would give it back only slowly.
			debug.FreeOSMemory()
		}
		node, err := shard.Start(ctx, shard.Config{Store: s.Store, Files: s.Files, Registerer: registry, Logger: opts.Log})
		if err != nil {
			return err
		}
		defer node.Close()
		config := router.Config{Store: s.Store, Peers: membership.SingleNode(node), Registry: registry, Logger: opts.Log}
		var stopHistory func()
		config.History, stopHistory = s.StartHistory(ctx, syncer.CacheDir, registry, opts.Log)
		defer stopHistory()
		if syncer.ConfigFile != "" || syncer.HasWebhook() {
			var stop func()
			syncer.SetStore(s, registry, indexed)
			if config.Webhook, stop, err = syncer.Start(ctx, opts.Log); err != nil {
				return err
			}
			defer stop()
		}
		maintenance.SetStore(s, registry, opts.Log)
		stopMaintenance := maintenance.Start(ctx, len(sources) == 0 && syncer.ConfigFile == "")
		defer stopMaintenance()
		return listener.Serve(ctx, config)
	}
	return cmd
}
