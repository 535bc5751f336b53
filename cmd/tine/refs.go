package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
)

func newRefs(shared *options) *cobra.Command {
	request := &api.ReferencesRequest{}
	cmd := &cobra.Command{
		Use:     "refs SYMBOL",
		Aliases: []string{"references"},
		Short:   "Find the uses of a symbol in code",
		Long:    "Find the lines of code that name a symbol, definitions first. Comments and strings do not count.\n\n" + subjectHelp,
		Example: `  tine refs MVT::v32i1
  tine refs ValueTypes.cpp:219:13 --repo llvm-14
  tine refs TargetLowering::LowerOperation --role override --filter '-is:test'`,
		Args: takesSubject(&request.Subject),
	}
	hits := &listing[api.File]{
		asking: addAskFlags(cmd, shared), route: "references", question: request, paging: &request.Paging, show: (*render.Printer).File,
		page: func(ctx context.Context, server *remote) (*page[api.File], error) {
			return filePage(server.References(ctx, request))
		},
	}
	hits.addFlags("symbol")
	cmd.ValidArgsFunction = hits.positional(completeSymbols)
	cmd.RunE = func(*cobra.Command, []string) error { return hits.print() }
	return cmd
}
