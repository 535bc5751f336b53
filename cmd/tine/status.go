package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/querycmd"
	"github.com/tine-search/tine/cmd/tine/internal/statusreport"
	"github.com/tine-search/tine/internal/api"
)

func newStatus(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status [flags]",
		Short: "Show the nodes, their slices and what is missing",
		Long: `Show a cluster as the router at --server sees it.
Without a server, open every slice of the store and report on that.

The exit status is 0 if every slice is served, and 2 if not.`,
		Example: `  tine status --server http://127.0.0.1:7700
  tine status --server http://127.0.0.1:7700 --json`,
		Args: cliargs.Range(0, 0),
	}
	runner := querycmd.NewBareRunner(cmd, opts)
	runner.LoadAllSlices = true
	cmd.Flags().BoolVar(&runner.JSON, "json", false,
		"print the answer as the HTTP API gives it, with the nodes of each slice")
	at := &api.At{}
	runner.AddRequestFlags(at)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		server, err := runner.Connect(cmd.Context())
		if err != nil {
			return err
		}
		defer server.Close()
		status, err := server.Status(cmd.Context(), at)
		if err != nil {
			return querycmd.WithHint(err)
		}
		if runner.JSON {
			err = querycmd.PrintJSON(cmd.OutOrStdout(), status)
		} else {
			err = statusreport.Write(cmd.OutOrStdout(), status)
		}
		if err == nil && !status.Ready {
			return errors.New("not every slice is served")
		}
		return err
	}
	return cmd
}
