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

func newSkipped(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "skipped REPO",
		Short:   "List the files whose content is not indexed, and why",
		Example: `  tine skipped llvm-14`,
		Args:    cliargs.Range(1, 1),
	}
	request := &api.SkippedRequest{}
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddRequestFlags(request, "repo")
	cmd.ValidArgsFunction = runner.CompleteArgs(querycmd.CompleteRepos)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		request.Repo = args[0]
		return querycmd.Print(runner, request, (*client.Client).Skipped,
			func(skipped *api.Skipped) bool { return len(skipped.Files)+len(skipped.Warnings) > 0 },
			(*render.Printer).Skipped)
	}
	return cmd
}
