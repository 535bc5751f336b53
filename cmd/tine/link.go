package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/querycmd"
	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
)

func newLink(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "link REPO[:PATH[:FROM-TO]]",
		Short: "Print the address of a file, some lines or a commit on the code host",
		Example: `  tine link llvm-14:llvm/lib/IR/Value.cpp:120-160
  tine link llvm-14 --commit aa231e4be75a`,
		Args: cliargs.Range(1, 1),
	}
	request := &api.LinkRequest{}
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddRequestFlags(request, "repo", "path")
	cmd.ValidArgsFunction = runner.CompleteArgs(querycmd.CompleteFiles)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		var path string
		if request.Repo, path, _ = strings.Cut(args[0], ":"); path != "" {
			if err := cliargs.ParseFile(args[0], &request.Repo, &request.Path, &request.From, &request.To); err != nil {
				return err
			}
		}
		hasURL := func(link *api.Link) error {
			if link.URL == "" {
				return errors.New(api.NoLink)
			}
			return nil
		}
		return querycmd.PrintVerdict(runner, request, (*client.Client).Link, hasURL, (*render.Printer).Link)
	}
	return cmd
}
