package main

import (
	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/indexreport"
	"github.com/tine-search/tine/internal/indexer/maintenance"
)

func newGC(opts *global.Options) *cobra.Command {
	retention := maintenance.DefaultRetention
	cmd := &cobra.Command{
		Use:   "gc",
		Short: "Delete what only old generations need",
		Long: `Retire the generations that were superseded longer ago than --retain, and delete the objects
that only they use. A request with a cursor from a retired generation gets the status 410.

It can run alongside queries and indexers, though a running indexer may have to upload again.
'tine sync' and 'tine serve' collect garbage by themselves.`,
		Example: `  tine gc
  tine compact && tine gc --retain 0`,
		Args: cliargs.Range(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, _, err := opts.OpenExistingStore(cmd.Context())
			if err != nil {
				return err
			}
			summary, err := maintenance.GC(cmd.Context(), s, retention)
			if err != nil {
				return err
			}
			return indexreport.WriteCollected(cmd.OutOrStdout(), summary)
		},
	}
	cmd.Flags().DurationVar(&retention, "retain", retention, "keep a generation for this `time` after it is superseded")
	return cmd
}
