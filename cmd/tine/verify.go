package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/indexreport"
	"github.com/tine-search/tine/internal/indexer/maintenance"
)

func newVerify(opts *global.Options) *cobra.Command {
	var everyGeneration bool
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check every object of the store against the catalog",
		Long: `Read every object of the newest generation, and compare it with its hash in the catalog.

List the damaged objects and the repos to index again. The objects are also marked in the store,
so that the next 'tine index', 'tine sync' or 'tine compact' rewrites their slices.`,
		Example: `  tine verify
  tine verify --all --store s3://code-search/tine`,
		Args: cliargs.Range(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, files, err := opts.OpenExistingStore(cmd.Context())
			if err != nil {
				return err
			}
			report, err := maintenance.Verify(cmd.Context(), s, files, everyGeneration)
			if report == nil || err != nil && report.OK() {
				return err
			}
			if !report.OK() {
				err = errors.Join(errors.New("the store is damaged"), err)
			}
			return errors.Join(indexreport.WriteVerified(cmd.OutOrStdout(), report), err)
		},
	}
	cmd.Flags().BoolVar(&everyGeneration, "all", false, "check every generation that is retained, not only the newest")
	return cmd
}
