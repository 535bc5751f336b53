package main

import (
	"context"
	"errors"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/envflag"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/indexcmd"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/storage/catalog"
)

func newSync(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sync --config FILE [flags]",
		Short: "Sync the store with the repos that a config file lists or discovers",
		Long: `Fetch and index what has changed in each repo of FILE, and remove the repos that have left it.
A repo that fails keeps its last good state. With --interval or --webhook-listen, keep running.
The store is compacted, and its garbage collected, as needed.
With --history-listen, also join a cluster, and answer its routers for the repos that have history: true.

  repos:
    - url: https://github.com/llvm/llvm-project.git
      name: llvm
      branches: [main, "release/*"]
      history: true
    - path: ~/src/llvm-vendor
      overlays: [gen=~/src/llvm-vendor/build]
  discover:
    - github: https://github.com      # or gitlab, or gitea
      org: example                    # or forks_of: llvm/llvm-project
      token_file: github.token
      include: ["llvm-*", "private/llvm-*"]
      skip: ["*-old"]`,
		Example: `  tine sync --config tine.yaml --dry-run
  tine sync --config tine.yaml
  tine sync --config tine.yaml --interval 5m --metrics-listen 127.0.0.1:7703`,
		Args: cliargs.Range(0, 0),
	}
	flags := cmd.Flags()
	metrics := indexcmd.AddMetricsFlags(flags)
	dryRun := flags.Bool("dry-run", false, "show what one sync would add, update and remove, and change nothing")
	webhookListen := flags.String("webhook-listen", "", "serve /webhook on this `address`")
	historyListen := flags.String("history-listen", "",
		"join a cluster, and answer its routers' history requests on this `address`")
	peerFlags := addGossipFlags(flags)
	s := indexcmd.AddSyncFlags(flags, 0)
	maintenance := indexcmd.AddMaintenanceFlags(flags)
	flags.IntVar(&s.Slices, "slices", catalog.DefaultSlices, "the `number` of slices, if the store is new")
	indexcmd.AddJobsFlag(cmd, &s.Jobs)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *dryRun {
			of, err := opts.OpenStore(nil)
			if err != nil {
				return err
			}
			return s.DryRun(cmd, of)
		}
		if (*webhookListen != "") != s.HasWebhook() {
			return errors.New("--webhook-listen and --webhook-secret-file need each other")
		}
		if *historyListen == "" && envflag.OnCommandLine(flags, "join") {
			return errors.New("sync joins a cluster only to serve history; give --history-listen too")
		}
		return metrics.Observe(opts.Log, func(registerer prometheus.Registerer) error {
			into, err := opts.OpenLocalStore(registerer)
			if err != nil {
				return err
			}
			s.SetStore(into, registerer, ingest.NewMetrics(registerer))
			maintenance.SetStore(into, registerer, opts.Log)
			run := func(ctx context.Context) error {
				stop := maintenance.Start(ctx, false)
				defer stop()
				return s.RunUntilDone(ctx, *webhookListen, opts.Log)
			}
			switch {
			case *historyListen != "":
				gossip, err := peerFlags.config()
				if err != nil {
					return err
				}
				gossip.Registerer = registerer
				gossip.Logger = opts.Log
				return s.RunWithHistory(cmd.Context(), into, *historyListen, gossip, run)
			case s.IsContinuous():
				return run(cmd.Context())
			}
			return s.RunOnce(cmd, maintenance)
		})
	}
	return cmd
}
