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

const includesHelp = `A terminal gets a tree. A pipe gets a row for each #include: its repo:path:line: and then
includes (or missing, if the repo lacks the header), the depth and the header.`

func newIncluders(opts *global.Options) *cobra.Command {
	return newIncludeTree(opts, api.In, &cobra.Command{
		Use:   "includers REPO:PATH",
		Short: "List the files that include a file",
		Long:  "List the C and C++ files that include a file.\n" + includesHelp,
		Example: `  tine includers llvm-14:llvm/include/llvm/IR/Value.h
  tine includers llvm-14:llvm/include/llvm/IR/Use.h --depth -1 | cut -d: -f2 | sort -u`,
	})
}

func newIncludes(opts *global.Options) *cobra.Command {
	return newIncludeTree(opts, api.Out, &cobra.Command{
		Use:   "includes REPO:PATH",
		Short: "List the files that a file includes",
		Long:  "List the files that a C or C++ file includes.\n" + includesHelp,
		Example: `  tine includes llvm-14:llvm/lib/IR/Value.cpp
  tine includes llvm-14:llvm/lib/IR/Value.cpp --depth -1 | grep :missing`,
	})
}

func newIncludeTree(opts *global.Options, direction string, cmd *cobra.Command) *cobra.Command {
	request := &api.IncludesRequest{Direction: direction}
	cmd.Args = cliargs.File(&request.Repo, &request.Path)
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddRequestFlags(request, "direction")
	cmd.ValidArgsFunction = runner.CompleteArgs(querycmd.CompleteFiles)
	cmd.RunE = func(*cobra.Command, []string) error {
		return querycmd.Print(runner, request, (*client.Client).Includes,
			func(includes *api.Includes) bool { return len(includes.Files) > 0 },
			func(printer *render.Printer, includes *api.Includes) { printer.Includes(includes, request) })
	}
	return cmd
}
