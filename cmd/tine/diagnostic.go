package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/querycmd"
	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
)

func newDiagnostic(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diagnostic TEXT...",
		Short: "Find the diagnostic that printed a message",
		Long: `Find the diagnostics whose format fits a message of clang's, best first. The message may keep its place and
severity. 'tine refs' of the diagnostic's name then finds the code that emits it.`,
		Example: `  tine diagnostic "a.c:3:10: error: use of undeclared identifier 'x'"
  tine diagnostic "unused variable 'n' [-Wunused-variable]" --repo llvm-19`,
		Args:        cliargs.Range(1, -1),
		Annotations: map[string]string{cliargs.TakesQuery: "yes"},
	}
	request := &api.DiagnosticRequest{}
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddRequestFlags(request, "text")
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	cmd.RunE = func(_ *cobra.Command, words []string) error {
		request.Text = strings.Join(words, " ")
		return querycmd.Print(runner, request, (*client.Client).Diagnostic,
			func(found *api.Diagnostics) bool { return len(found.Symbols) > 0 }, (*render.Printer).Diagnostics)
	}
	return cmd
}
