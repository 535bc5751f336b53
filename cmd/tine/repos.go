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

func newRepos(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "repos",
		Short: "List the repos",
		Long: `List the repos.
A pipe gets tab-separated columns: name, files, skipped files, bytes, time indexed, revision and sync error.`,
		Example: `  tine repos
  tine repos --server https://tine.example.com | cut -f1`,
		Args: cliargs.Range(0, 0),
	}
	request := &api.ReposRequest{}
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddRequestFlags(request)
	cmd.RunE = func(*cobra.Command, []string) error {
		return querycmd.Print(runner, request, (*client.Client).Repos,
			func(repos *api.Repos) bool { return len(repos.Repos) > 0 },
			func(printer *render.Printer, repos *api.Repos) { printer.Repos(repos.Repos) })
	}
	return cmd
}
