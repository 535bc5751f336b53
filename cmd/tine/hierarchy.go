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

func newHierarchy(opts *global.Options) *cobra.Command {
	request := &api.HierarchyRequest{}
	cmd := &cobra.Command{
		Use:   "hierarchy SYMBOL",
		Short: "List a class's bases and derived classes, or a method's overrides",
		Long: "List a class's bases and derived classes, or what a method overrides and is overridden by.\n" +
			"A pipe gets repo:path:line: and then the relation, the depth and the name.\n\n" + cliargs.SubjectHelp,
		Example: `  tine hierarchy TargetLowering::LowerOperation --repo llvm-14
  tine hierarchy llvm::Instruction --depth 1`,
		Args: cliargs.Subject(&request.Subject),
	}
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddRequestFlags(request, "symbol")
	cmd.ValidArgsFunction = runner.CompleteArgs(querycmd.CompleteSymbols)
	cmd.RunE = func(*cobra.Command, []string) error {
		return querycmd.Print(runner, request, (*client.Client).Hierarchy, hasRelations, (*render.Printer).Hierarchy)
	}
	return cmd
}

func hasRelations(hierarchy *api.Hierarchy) bool {
	return len(hierarchy.Bases)+len(hierarchy.Derived)+len(hierarchy.Overrides)+len(hierarchy.OverriddenBy) > 0
}
