package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/querycmd"
	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
)

func newCat(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cat REPO:PATH[:FROM-TO]",
		Short: "Print a file, or some of its lines",
		Long: `Print a file as it was indexed, or some of its lines: FROM-TO, FROM- to the end, or one line.
Only those lines are read, however large the file.`,
		Example: `  tine cat llvm-14:llvm/lib/IR/Value.cpp
  tine cat llvm-14:gen/lib/Target/X86/X86GenDAGISel.inc:231660-231700`,
		Args: cliargs.Range(1, 1),
	}
	request := &api.FileRequest{}
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddRequestFlags(request, "repo", "path")
	cmd.ValidArgsFunction = runner.CompleteArgs(querycmd.CompleteFiles)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := cliargs.ParseFile(args[0], &request.Repo, &request.Path, &request.From, &request.To); err != nil {
			return err
		}
		return runner.Run(func(ctx context.Context, server *querycmd.Conn, printer *render.Printer) error {
			content, err := server.File(ctx, request)
			if err != nil {
				return err
			}
			if runner.JSON {
				return querycmd.PrintJSON(cmd.OutOrStdout(), struct {
					api.Version
					Generation uint64 `json:"generation"`
					Text       string `json:"text"`
				}{content.Version, content.Generation, string(content.Bytes)})
			}
			printer.Content(content.Bytes)
			return nil
		})
	}
	return cmd
}
