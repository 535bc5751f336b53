package main

import (
	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/indexreport"
	"github.com/tine-search/tine/internal/indexer/ingest"
)

func newRemove(opts *global.Options) *cobra.Command {
	var mirrorDir string
	cmd := &cobra.Command{
		Use:   "remove NAME...",
		Short: "Take repos out of the store",
		Long: `Commit a generation without the named repos.

Their content stays on disk, unreachable, until 'tine compact' and then 'tine gc' reclaim it.`,
		Example: `  tine remove llvm-13 debian-13`,
		Args:    cliargs.Range(1, -1),
		RunE: func(cmd *cobra.Command, names []string) error {
			s, files, err := opts.OpenExistingStore(cmd.Context())
			if err != nil {
				return err
			}
			summary, err := ingest.Run(cmd.Context(), s, files, ingest.Change{Remove: names})
			if err != nil {
				return err
			}
			if registry := (global.LocalStore{Store: s}).HistoryRegistry(mirrorDir); registry != nil {
				if err := registry.Update(cmd.Context(), nil, nil, names); err != nil {
					opts.Log.Warn("the removed repos' commits stay in the mirror", "error", err)
				}
			}
			return indexreport.Write(cmd.OutOrStdout(), summary)
		},
	}
	global.AddMirrorFlag(cmd.Flags(), &mirrorDir)
	return cmd
}
