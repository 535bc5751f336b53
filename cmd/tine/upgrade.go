package main

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/indexcmd"
	"github.com/tine-search/tine/cmd/tine/internal/indexreport"
	"github.com/tine-search/tine/internal/indexer/maintenance"
)

func newUpgrade(opts *global.Options) *cobra.Command {
	var compaction maintenance.CompactOptions
	cmd := &cobra.Command{
		Use:   "upgrade",
		Short: "Rewrite the store in the current format",
		Long: `Rewrite every slice of a store that an older tine made, and commit the result as one generation.
From then on older versions refuse the store, so replace every shard, router and writer first.

It needs no sources, and can run alongside queries and indexers. If it is interrupted, the store stays as it was.
It needs room for a second copy of the store. A store in the current format is left as it is.`,
		Example: `  tine upgrade
  tine upgrade && tine gc --retain 0`,
		Args: cliargs.Range(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, files, err := opts.OpenExistingStore(cmd.Context())
			if err != nil {
				return err
			}
			debug.SetGCPercent(indexcmd.GCPercent)
			bar := indexreport.NewBar(cmd.ErrOrStderr(), "upgrading", "slices")
			compaction.Progress = bar.Set
			summary, err := maintenance.Upgrade(cmd.Context(), s, files, compaction)
			bar.Close()
			if err != nil {
				return err
			}
			return indexreport.WriteUpgraded(cmd.OutOrStdout(), summary)
		},
	}
	indexcmd.AddJobsFlag(cmd, &compaction.Jobs)
	return cmd
}
