package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/indexreport"
	"github.com/tine-search/tine/internal/indexer/ingest"
)

func newVerify(shared *options) *cobra.Command {
	var everyGeneration bool
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check every object of the store against the catalog",
		Long: `Read all that the newest generation names, and compare it with the catalog's hashes.

Damaged objects are named, with the repos to index again, and marked in the store,
so that the next 'tine index', 'tine sync' or 'tine compact' rewrites their slices.`,
		Example: `  tine verify
  tine verify --all --store s3://code-search/tine`,
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, files, err := shared.openExistingStore(cmd.Context())
			if err != nil {
				return err
			}
			report, err := ingest.Verify(cmd.Context(), s, files, everyGeneration)
			if report == nil || err != nil && report.Whole() {
				return err
			}
			if !report.Whole() {
				err = errors.Join(errors.New("the store is damaged"), err)
			}
			return errors.Join(indexreport.WriteVerified(cmd.OutOrStdout(), report), err)
		},
	}
	cmd.Flags().BoolVar(&everyGeneration, "all", false, "check every generation that is retained, not only the newest")
	return cmd
}
