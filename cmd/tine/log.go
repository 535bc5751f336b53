package main

import (
	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/querycmd"
	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
)

func newLog(opts *global.Options) *cobra.Command {
	request := &api.LogRequest{}
	cmd := &cobra.Command{
		Use:   "log REPO[:PATH] | REPO SYMBOL",
		Short: "List the commits of a repo, a directory, a file or a definition",
		Long: `List commits as git log does, from the commit that is indexed. A file is followed through renames.
SYMBOL is a name, or a location: REPO:PATH:LINE[:COLUMN] can stand alone.

The repo must have been indexed with --history. A pipe gets tab-separated rows: commit, time, author, email, subject.`,
		Example: `  tine log clang:lib/Sema/SemaExpr.cpp --author smith
  tine log clang Sema::CheckCallingConvAttr
  tine log vendor --notin clang`,
		Args: cliargs.Log(request),
	}
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddMirrorFlag()
	runner.AddRequestFlags(request)
	cmd.ValidArgsFunction = runner.CompleteArgs(querycmd.CompleteFiles, querycmd.CompleteSymbols)
	cmd.RunE = func(*cobra.Command, []string) error {
		return querycmd.Print(runner, request, (*client.Client).Log,
			func(log *api.Log) bool { return len(log.Commits) > 0 }, (*render.Printer).Log)
	}
	return cmd
}
