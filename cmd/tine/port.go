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

func newPort(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "port REPO ONTO [FILTER...]",
		Short: "List what your code uses that changes in another release",
		Long: `List what your code calls, names, overrides, derives from or includes that is removed, renamed, moved or
changed between its base and ONTO. What breaks comes first, with the declaration before and after, and your lines.

Your code is the files of REPO that the filter selects or, without one, the lines that REPO adds to its base.
The base is the nearest repo, unless --base names one. It may be REPO itself.

A pipe gets a row for each use: repo:path:line: and then breaks, may_break or compiles, the change and the symbol.
The exit status is 0 for changes, 1 for none, and 2 for an error or an incomplete answer.`,
		Example: `  tine port vendor-16 llvm-19
  tine port --repo llvm-16 --base llvm-16 --onto llvm-19 --filter path:lib/Target/Lanai/`,
		Annotations: map[string]string{cliargs.TakesQuery: "yes"},
	}
	request := &api.PortRequest{}
	cmd.Args = cliargs.Repos(&request.Filter, &request.Repo, &request.Onto)
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddRequestFlags(request)
	allUses := cmd.Flags().Bool("all", false, "show every use, not only the first few (the default in a pipe)")
	cmd.ValidArgsFunction = runner.CompleteArgs(querycmd.CompleteRepos, querycmd.CompleteRepos, querycmd.CompleteQuery)
	cmd.RunE = func(*cobra.Command, []string) error {
		err := querycmd.PrintVerdict(runner, request, (*client.Client).Port,
			func(port *api.Port) error { return querycmd.NoUnless(len(port.Changes) > 0) },
			func(printer *render.Printer, port *api.Port) { printer.Port(port, *allUses) })
		return render.AddCaret(err, "", request.Filter)
	}
	return cmd
}
