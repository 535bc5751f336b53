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

func newOutline(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "outline REPO:PATH[:FROM-TO]",
		Short: "List the symbols of a file",
		Example: `  tine outline llvm-14:llvm/lib/IR/Value.cpp
  tine outline llvm-14:llvm/include/llvm/IR/Value.h --unreferenced | grep unreferenced`,
		Args: cliargs.Range(1, 1),
	}
	request := &api.OutlineRequest{}
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddRequestFlags(request, "repo", "path")
	cmd.ValidArgsFunction = runner.CompleteArgs(querycmd.CompleteFiles)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := cliargs.ParseFile(args[0], &request.Repo, &request.Path, &request.From, &request.To); err != nil {
			return err
		}
		return querycmd.Print(runner, request, (*client.Client).Outline, hasSymbols,
			func(printer *render.Printer, found *api.Symbols) { printer.Outline(found.Symbols) })
	}
	return cmd
}
