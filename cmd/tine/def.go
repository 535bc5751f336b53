package main

import (
	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
)

func newDef(shared *options) *cobra.Command {
	request := &api.DefinitionRequest{}
	cmd := &cobra.Command{
		Use:     "def SYMBOL",
		Aliases: []string{"definition"},
		Short:   "Find where a symbol is defined",
		Long:    "Find a symbol's definitions and declarations, best first.\n\n" + subjectHelp,
		Example: `  tine def SelectionDAG::getNode
  tine def llvm-14:ValueTypes.cpp:219:13`,
		Args: takesSubject(&request.Subject),
	}
	ask := addAskFlags(cmd, shared)
	ask.addParameterFlags(request, "symbol")
	cmd.ValidArgsFunction = ask.positional(completeSymbols)
	cmd.RunE = func(*cobra.Command, []string) error {
		return askOnce(ask, request, (*client.Client).Definition, hasSymbols,
			func(printer *render.Printer, found *api.Symbols) { printer.Definitions(found.Symbols) })
	}
	return cmd
}

func hasSymbols(found *api.Symbols) bool { return len(found.Symbols) > 0 }
