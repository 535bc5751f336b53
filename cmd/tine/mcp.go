package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/router"
)

func newMCP(shared *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the tools for a coding agent on standard input and output",
		Long: `Speak the Model Context Protocol on standard input and output, with answers from the store or from --server.
A client that can use HTTP needs no such process: every server has the same tools at /mcp.`,
		Example: `  tine mcp
  TINE_TOKEN=$(cat token) tine mcp --server https://tine.example.com`,
		Args: takes(0, 0),
	}
	ask := addServerFlags(cmd, shared)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		server, err := ask.connect(cmd.Context())
		if err != nil {
			return err
		}
		defer server.Close()
		return router.ServeMCP(cmd.Context(), server.Client, io.NopCloser(cmd.InOrStdin()), cmd.OutOrStdout())
	}
	return cmd
}
