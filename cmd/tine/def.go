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

func newDef(opts *global.Options) *cobra.Command {
	request := &api.DefinitionRequest{}
	cmd := &cobra.Command{
		Use:     "def SYMBOL",
		Aliases: []string{"definition"},
		Short:   "Find where a symbol is defined",
		Long: "Find a symbol's definitions and declarations, best first. Each is shown by its line, or by its\n" +
			"whole signature if that takes several. An answer that is not certain is marked as a guess.\n\n" +
			cliargs.SubjectHelp + cliargs.SpellingHelp,
		Example: `  tine def SelectionDAG::getNode
  tine def llvm-14:ValueTypes.cpp:219:13
  tine def llvm.memcpy.p0.p0.i64
  tine def -fno-plt`,
		Args:        cliargs.Subject(&request.Subject),
		Annotations: map[string]string{cliargs.TakesQuery: "yes"},
	}
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddRequestFlags(request, "symbol")
	cmd.ValidArgsFunction = runner.CompleteArgs(querycmd.CompleteSymbols)
	cmd.RunE = func(*cobra.Command, []string) error {
		return querycmd.Print(runner, request, (*client.Client).Definition, hasSymbols,
			func(printer *render.Printer, found *api.Symbols) { printer.Definitions(found.Symbols) })
	}
	return cmd
}

func hasSymbols(found *api.Symbols) bool { return len(found.Symbols) > 0 }
