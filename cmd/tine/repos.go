package main

import (
	"context"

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
	at := &api.At{}
	ask := addAskFlags(cmd, shared)
	ask.addParameterFlags(at)
	cmd.RunE = func(*cobra.Command, []string) error {
		return askOnce(ask, at,
			func(server *client.Client, ctx context.Context, at *api.At) (*api.Repos, error) {
				return server.Repos(ctx, *at)
			},
			func(repos *api.Repos) bool { return len(repos.Repos) > 0 },
			func(printer *render.Printer, repos *api.Repos) { printer.Repos(repos.Repos) })
	}
	return cmd
}
