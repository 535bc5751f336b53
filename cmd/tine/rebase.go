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

func newRebase(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rebase REPO ONTO [FILTER...]",
		Short: "Say how a repo's changes would merge onto another release",
		Long: `Merge each file that REPO changes against its base onto ONTO, and say how that went: clean, conflict, upstream
(ONTO has the change already) or gone. Moved files are followed. Nothing is written.
The base is the nearest repo, unless --base names one.

A pipe gets a tab-separated row for each file: status, path, path in ONTO, the lines of its conflicts.
The exit status is 0 if REPO changes any file, 1 if not, and 2 for an error or an incomplete answer.`,
		Example: `  tine rebase debian-16 llvm-19
  tine rebase --repo debian-16 --base llvm-16 --onto llvm-19 --filter path:clang/`,
		Annotations: map[string]string{cliargs.TakesQuery: "yes"},
	}
	request := &api.RebaseRequest{}
	cmd.Args = cliargs.Repos(&request.Filter, &request.Repo, &request.Onto)
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddRequestFlags(request)
	cmd.ValidArgsFunction = runner.CompleteArgs(querycmd.CompleteRepos, querycmd.CompleteRepos, querycmd.CompleteQuery)
	cmd.RunE = func(*cobra.Command, []string) error {
		err := querycmd.PrintVerdict(runner, request, (*client.Client).Rebase,
			func(rebase *api.Rebase) error { return querycmd.NoUnless(len(rebase.Files) > 0) }, (*render.Printer).Rebase)
		return render.AddCaret(err, "", request.Filter)
	}
	return cmd
}
