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

func newCompact(opts *global.Options) *cobra.Command {
	var compaction maintenance.CompactOptions
	cmd := &cobra.Command{
		Use:   "compact",
		Short: "Rewrite the store as a fresh index would write it",
		Long: `Rewrite each slice that has content no repo uses, many small segments,
or symbols from an older version of tine. Commit the result as one generation.

It needs no sources, and can run alongside queries and indexers. The old objects stay until 'tine gc'.
'tine sync' and 'tine serve' compact the most wasteful slices by themselves.`,
		Example: `  tine compact
  tine compact --slices 128`,
		Args: cliargs.Range(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, files, err := opts.OpenExistingStore(cmd.Context())
			if err != nil {
				return err
			}
			debug.SetGCPercent(indexcmd.GCPercent)
			bar := indexreport.NewBar(cmd.ErrOrStderr(), "compacting", "slices")
			compaction.Progress = bar.Set
			summary, err := maintenance.Compact(cmd.Context(), s, files, compaction)
			bar.Close()
			if err != nil {
				return err
			}
			return indexreport.WriteCompacted(cmd.OutOrStdout(), summary)
		},
	}
	cmd.Flags().IntVar(&compaction.Slices, "slices", 0,
		"split the store into this `number` of slices (default: as it is)")
	indexcmd.AddJobsFlag(cmd, &compaction.Jobs)
	return cmd
}
