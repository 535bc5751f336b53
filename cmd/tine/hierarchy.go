package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
)

func newHierarchy(shared *options) *cobra.Command {
	request := &api.HierarchyRequest{}
	cmd := &cobra.Command{
		Use:   "hierarchy SYMBOL",
		Short: "List a class's bases and derived classes, or a method's overrides",
		Long: "List a class's bases and derived classes, or what a method overrides and is overridden by.\n" +
			"A pipe gets repo:path:line: and then the relation, the depth and the name.\n\n" + subjectHelp,
		Example: `  tine hierarchy TargetLowering::LowerOperation --repo llvm-14
  tine hierarchy llvm::Instruction --depth 1`,
		Args: takesSubject(&request.Subject),
	}
	ask := addAskFlags(cmd, shared)
	ask.addParameterFlags(request, "symbol")
	cmd.ValidArgsFunction = ask.positional(completeSymbols)
	cmd.RunE = func(*cobra.Command, []string) error {
		return askOnce(ask, request, (*client.Client).Hierarchy, func(hierarchy *api.Hierarchy) bool {
			return slices.ContainsFunc(hierarchy.Relations(), func(relation api.Relation) bool { return len(relation.Symbols) > 0 })
		}, (*render.Printer).Hierarchy)
	}
	return cmd
}
