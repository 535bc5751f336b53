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

const callsHelp = `A terminal gets a tree, with the line and column of each call.
A pipe gets a row for each call: repo:path:line: and then caller or callee, the depth and the name.

` + cliargs.SubjectHelp

func newCallers(opts *global.Options) *cobra.Command {
	return newCalls(opts, api.In, &cobra.Command{
		Use:   "callers SYMBOL",
		Short: "List the functions that call a function",
		Long: "List the functions that call a C or C++ function. The callers of an override include those of the\n" +
			"method that it overrides, marked via.\n" + callsHelp,
		Example: `  tine callers X86TargetLowering::LowerOperation --repo llvm-14
  tine callers 'Value::setName(const Twine &)' --depth 2 --filter '-is:test'`,
	})
}

func newCallees(opts *global.Options) *cobra.Command {
	return newCalls(opts, api.Out, &cobra.Command{
		Use:   "callees SYMBOL",
		Short: "List the functions that a function calls",
		Long:  "List the functions that a C or C++ function calls.\n" + callsHelp,
		Example: `  tine callees Value::takeName --repo llvm-14
  tine callees llvm-14:ValueTypes.cpp:219:13 --depth 3`,
	})
}

func newCalls(opts *global.Options, direction string, cmd *cobra.Command) *cobra.Command {
	request := &api.CallsRequest{Direction: direction}
	cmd.Args = cliargs.Subject(&request.Subject)
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddRequestFlags(request, "symbol", "direction")
	cmd.ValidArgsFunction = runner.CompleteArgs(querycmd.CompleteSymbols)
	cmd.RunE = func(*cobra.Command, []string) error {
		return querycmd.Print(runner, request, (*client.Client).Calls,
			func(calls *api.Calls) bool { return len(calls.Symbols) > 0 || calls.Next != "" },
			func(printer *render.Printer, calls *api.Calls) { printer.Calls(calls, request) })
	}
	return cmd
}
