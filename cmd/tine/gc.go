package main

import (
	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/indexreport"
	"github.com/tine-search/tine/internal/indexer/maintenance"
)

func newGC(shared *options) *cobra.Command {
	retention := maintenance.DefaultRetention
	cmd := &cobra.Command{
		Use:   "gc",
		Short: "Delete what only old generations need",
		Long: `Retire the generations that were superseded longer ago than --retain, and delete the objects
that no other generation names. A cursor of a retired generation is answered with 410.

It is safe beside queries and indexers, though one that is running may have to upload again.`,
		Example: `  tine gc
  tine compact && tine gc --retain 0`,
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, _, err := shared.openExistingStore(cmd.Context())
			if err != nil {
				return err
			}
			summary, err := maintenance.Run(cmd.Context(), s, retention)
			if err != nil {
				return err
			}
			return indexreport.WriteCollected(cmd.OutOrStdout(), summary)
		},
	}
	cmd.Flags().DurationVar(&retention, "retain", retention, "keep a generation for this `time` after it is superseded")
	return cmd
}
