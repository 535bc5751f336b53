package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/querycmd"
	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
)

func newCompare(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare SYMBOL",
		Short: "Show how a definition or a file differs between repos",
		Long: "Group the repos by their text of a definition, or with --path of a file. Each variant is shown as a diff\n" +
			"against the most common, and then the repos that lack it are listed.\n\n" + cliargs.SubjectHelp,
		Example: `  tine compare WebAssembly::computeSysRoot
  tine compare --path clang/lib/Driver/Distro.cpp --filter 'repo:debian-*'`,
		Args: cliargs.Range(0, 1),
	}
	request := &api.CompareRequest{}
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddRequestFlags(request, "symbol")
	cmd.ValidArgsFunction = runner.CompleteArgs(querycmd.CompleteSymbols)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if (len(args) == 0) == (request.Path == "") {
			return errors.New("give either a SYMBOL or --path")
		}
		if len(args) > 0 {
			request.Symbol = args[0]
		}
		request.NoText = request.NoText || request.Path != "" && !runner.JSON
		return querycmd.Print(runner, request, (*client.Client).CompareWhole,
			func(comparison *api.Comparison) bool { return len(comparison.Variants) > 0 },
			func(printer *render.Printer, comparison *api.Comparison) {
				printer.Comparison(comparison, !request.NoText)
			})
	}
	return cmd
}
