package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/querycmd"
	"github.com/tine-search/tine/router"
)

func newMCP(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the tools for a coding agent on standard input and output",
		Long: `Run a Model Context Protocol server on standard input and output, backed by the store or by --server.
An agent that can use HTTP does not need this command: every server has the same tools at /mcp.`,
		Example: `  tine mcp
  TINE_TOKEN=$(cat token) tine mcp --server https://tine.example.com`,
		Args: cliargs.Range(0, 0),
	}
	runner := querycmd.NewBareRunner(cmd, opts)
	runner.AddMirrorFlag()
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		server, err := runner.Connect(cmd.Context())
		if err != nil {
			return err
		}
		defer server.Close()
		return router.ServeMCP(cmd.Context(), server.Client, io.NopCloser(cmd.InOrStdin()), cmd.OutOrStdout())
	}
	return cmd
}
