package main

import (
	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
)

func newRepos(shared *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "repos",
		Short: "List the repos",
		Long:  "List the repos. A pipe gets name, files, skipped files, bytes, time indexed, revision and sync error, between tabs.",
		Example: `  tine repos
  tine repos --server https://tine.example.com | cut -f1`,
		Args: takes(0, 0),
	}
	request := &api.ReposRequest{}
	ask := addAskFlags(cmd, shared)
	ask.addParameterFlags(request)
	cmd.RunE = func(*cobra.Command, []string) error {
		return askOnce(ask, request, (*client.Client).Repos,
			func(repos *api.Repos) bool { return len(repos.Repos) > 0 },
			func(printer *render.Printer, repos *api.Repos) { printer.Repos(repos.Repos) })
	}
	return cmd
}
