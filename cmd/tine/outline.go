package main

import (
	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
)

func newOutline(shared *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "outline REPO:PATH[:FROM-TO]",
		Short: "List the symbols of a file",
		Example: `  tine outline llvm-14:llvm/lib/IR/Value.cpp
  tine outline llvm-14:llvm/include/llvm/IR/Value.h --unreferenced | grep unreferenced`,
		Args: takes(1, 1),
	}
	request := &api.OutlineRequest{}
	ask := addAskFlags(cmd, shared)
	ask.addParameterFlags(request, "repo", "path")
	cmd.ValidArgsFunction = ask.positional(completeFiles)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := parseFile(args[0], &request.Repo, &request.Path, &request.From, &request.To); err != nil {
			return err
		}
		return askOnce(ask, request, (*client.Client).Outline, hasSymbols,
			func(printer *render.Printer, found *api.Symbols) { printer.Outline(found.Symbols) })
	}
	return cmd
}
