package main

import (
	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
)

func newSkipped(shared *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "skipped REPO",
		Short:   "List the files whose content is not indexed, and why",
		Example: `  tine skipped llvm-14`,
		Args:    takes(1, 1),
	}
	request := &api.SkippedRequest{}
	ask := addAskFlags(cmd, shared)
	ask.addParameterFlags(request, "repo")
	cmd.ValidArgsFunction = ask.positional(completeRepos)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		request.Repo = args[0]
		return askOnce(ask, request, (*client.Client).Skipped,
			func(skipped *api.Skipped) bool { return len(skipped.Files) > 0 },
			func(printer *render.Printer, skipped *api.Skipped) { printer.Skipped(skipped.Files) })
	}
	return cmd
}
