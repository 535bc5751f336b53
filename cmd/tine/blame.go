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

func newBlame(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "blame REPO:PATH[:FROM-TO]",
		Short: "Show which commit last changed each line",
		Long: `Show each line of a file with the commit that last changed it, as git blame does. The commits in
.git-blame-ignore-revs are passed over. With --base, a + marks the lines whose commit the base lacks under any hash.

The repo must have been indexed with --history. A pipe gets tab-separated rows: commit, time, author,
downstream or upstream (with --base), line, text.`,
		Example: `  tine blame clang:lib/Sema/SemaExpr.cpp:200-220
  tine blame vendor:lib/Driver/Driver.cpp --base clang`,
		Args: cliargs.Range(1, 1),
	}
	request := &api.BlameRequest{}
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddMirrorFlag()
	runner.AddRequestFlags(request, "repo", "path")
	cmd.ValidArgsFunction = runner.CompleteArgs(querycmd.CompleteFiles)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := cliargs.ParseFile(args[0], &request.Repo, &request.Path, &request.From, &request.To); err != nil {
			return err
		}
		return runner.Run(func(ctx context.Context, server *querycmd.Conn, printer *render.Printer) error {
			blame, err := server.Blame(ctx, request)
			if err != nil {
				return err
			}
			if runner.JSON {
				return querycmd.PrintJSON(cmd.OutOrStdout(), blame)
			}
			content, err := server.File(ctx, &api.FileRequest{
				At:   api.At{Generation: blame.Generation},
				Repo: request.Repo, Path: request.Path, From: max(request.From, 1), To: request.To,
			})
			if err == nil {
				printer.Blame(blame, string(content.Bytes))
			}
			return err
		})
	}
	return cmd
}
