package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/querycmd"
	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
)

func newResolution(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "resolution",
		Short: "Show each repo's share of C and C++ names that do not resolve",
		Long: `Resolve the names in a sample of each repo's C and C++ files, to see where Tine is guessing.

A terminal gets a table, then each repo's commonest reasons and missing headers. A pipe gets tab-separated columns:
repo, files, names, resolved, external (of the standard library), guessed, unresolved, and the share of the last two.`,
		Example: `  tine resolution
  tine resolution --filter 'repo:llvm-14 path:clang/' --files 200`,
		Args: cliargs.Range(0, 0),
	}
	request := &api.ResolutionRequest{}
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddRequestFlags(request)
	cmd.RunE = func(*cobra.Command, []string) error {
		return querycmd.Print(runner, request, (*client.Client).Resolution, hasNames, (*render.Printer).Resolution)
	}
	return cmd
}

func hasNames(resolution *api.Resolution) bool {
	return slices.ContainsFunc(resolution.Repos, func(repo api.RepoResolution) bool { return repo.Names > 0 })
}
