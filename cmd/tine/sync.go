package main

import (
	"errors"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/indexcmd"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/storage/catalog"
)

func newSync(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sync --config FILE [flags]",
		Short: "Sync the store with the repos listed in a config file",
		Long: `Fetch and index what has changed in each repo of FILE, and remove the repos that have left it.
A repo that fails keeps its last good state. With --interval or --webhook-listen, keep running.

  repos:
    - url: https://github.com/llvm/llvm-project.git
      name: llvm
      branches: [main, "release/*"]
      link: https://github.com/llvm/llvm-project/blob/{revision}/{path}#L{line}
    - path: ~/src/llvm-vendor
      overlays: [gen=~/src/llvm-vendor/build]`,
		Example: `  tine sync --config tine.yaml
  tine sync --config tine.yaml --interval 5m --metrics-listen 127.0.0.1:7703`,
		Args: cliargs.Range(0, 0),
	}
	flags := cmd.Flags()
	metrics := indexcmd.AddMetricsFlags(flags)
	webhookListen := flags.String("webhook-listen", "", "serve /webhook on this `address`")
	s := indexcmd.AddSyncFlags(flags, 0)
	flags.IntVar(&s.Slices, "slices", catalog.DefaultSlices, "the `number` of slices, if the store is new")
	indexcmd.AddJobsFlag(cmd, &s.Jobs)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if (*webhookListen != "") != s.HasWebhook() {
			return errors.New("--webhook-listen and --webhook-secret-file need each other")
		}
		return metrics.Observe(opts.Log, func(registerer prometheus.Registerer) error {
			into, err := opts.OpenLocalStore(registerer)
			if err != nil {
				return err
			}
			s.SetStore(into, registerer, ingest.NewMetrics(registerer))
			if !s.IsContinuous() {
				return s.RunOnce(cmd)
			}
			return s.RunUntilDone(cmd.Context(), *webhookListen, opts.Log)
		})
	}
	return cmd
}
