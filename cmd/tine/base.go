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

func newBase(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "base REPO [FILTER...]",
		Short: "Find the repo that a fork is nearest to",
		Long: `List the other repos by how many files differ from REPO's, nearest first. Added files are those that only REPO
has. The first repo is the default base of 'tine diff', 'tine port' and 'tine rebase'.`,
		Example: `  tine base debian-19
  tine base vendor 'repo:llvm-*' --limit 1`,
		Annotations: map[string]string{cliargs.TakesQuery: "yes"},
	}
	request := &api.BaseRequest{}
	cmd.Args = cliargs.Repos(&request.Filter, &request.Repo)
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddRequestFlags(request)
	cmd.ValidArgsFunction = runner.CompleteArgs(querycmd.CompleteRepos, querycmd.CompleteQuery)
	cmd.RunE = func(*cobra.Command, []string) error {
		err := querycmd.Print(runner, request, (*client.Client).Base,
			func(bases *api.Bases) bool { return len(bases.Repos) > 0 }, (*render.Printer).Bases)
		return render.AddCaret(err, "", request.Filter)
	}
	return cmd
}
