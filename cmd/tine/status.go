package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/statusreport"
	"github.com/tine-search/tine/internal/api"
)

func newStatus(shared *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status [flags]",
		Short: "Show the nodes, their slices and what is missing",
		Long: `Show a cluster as the router at --server sees it. Without a server, open every slice of the store and report on that.

The exit status is 0 if every slice is served, and 2 if not.`,
		Example: `  tine status --server http://127.0.0.1:7700
  tine status --server http://127.0.0.1:7700 --json`,
		Args: takes(0, 0),
	}
	ask := addServerFlags(cmd, shared)
	ask.everySlice = true
	cmd.Flags().BoolVar(&ask.json, "json", false, "print the answer as the HTTP API gives it, with the nodes of each slice")
	at := &api.At{}
	ask.addParameterFlags(at)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		server, err := ask.connect(cmd.Context())
		if err != nil {
			return err
		}
		defer server.Close()
		status, err := server.Status(cmd.Context(), at)
		if err != nil {
			return withAdvice(err)
		}
		if ask.json {
			err = printJSON(cmd.OutOrStdout(), status)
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
