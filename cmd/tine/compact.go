package main

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/indexreport"
	"github.com/tine-search/tine/internal/indexer/ingest"
)

func newCompact(shared *options) *cobra.Command {
	var how ingest.Compaction
	cmd := &cobra.Command{
		Use:   "compact",
		Short: "Rewrite the store as a fresh index would write it",
		Long: `Rewrite each slice that holds content which no repo has any more, many small segments,
or symbols from an older version of tine, and commit the result as one generation.

It needs no sources, and is safe beside queries and indexers. The old objects stay until 'tine gc'.`,
		Example: `  tine compact
  tine compact --slices 128`,
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, files, err := shared.openExistingStore(cmd.Context())
			if err != nil {
				return err
			}
			debug.SetGCPercent(writingGCPercent)
			bar := indexreport.NewBar(cmd.ErrOrStderr(), "compacting", "slices")
			how.Progress = bar.Set
			summary, err := ingest.Compact(cmd.Context(), s, files, how)
			bar.Close()
			if err != nil {
				return err
			}
			return indexreport.WriteCompacted(cmd.OutOrStdout(), summary)
		},
	}
	cmd.Flags().IntVar(&how.Slices, "slices", 0, "cut the store into this `number` of slices (default: as it is)")
	addJobsFlag(cmd, &how.Jobs)
	return cmd
}
