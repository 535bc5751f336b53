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

func newShow(opts *global.Options) *cobra.Command {
	request := &api.CommitRequest{}
	cmd := &cobra.Command{
		Use:   "show COMMIT [FILTER...]",
		Short: "Show a commit, and which repos have it",
		Long: `Show a commit's message, the repos whose history has it, and its diff. COMMIT is a hash, or its first 7 digits.

A repo has it as an ancestor, or picked under another hash, and may have reverted it.
'tine patch COMMIT' also finds it by content, in repos with or without history.`,
		Example: `  tine show 0200b17b00f6
  tine show 0200b17b00f6 'repo:vendor@*'`,
		Annotations: map[string]string{cliargs.TakesQuery: "yes"},
		Args:        cliargs.Commit(request),
	}
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddMirrorFlag()
	runner.AddRequestFlags(request)
	cmd.RunE = func(*cobra.Command, []string) error {
		err := querycmd.Print(runner, request, (*client.Client).Commit,
			func(*api.CommitDetails) bool { return true }, (*render.Printer).Commit)
		return render.AddCaret(err, "", request.Filter)
	}
	return cmd
}
