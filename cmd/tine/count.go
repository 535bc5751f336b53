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

func newCount(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "count QUERY...",
		Short: "Count a query's hits in each repo",
		Long: `Count exactly the files and lines that match a query in each repo, zeros included.
The query is as for 'tine search'.

A terminal gets a table with bars. A pipe gets tab-separated columns: repo, files searched, files and lines.`,
		Example: `  tine count 'getPointerElementType word:yes path:clang/lib/CodeGen'
  tine count ref:MVT::v32i1 | awk '$4 == 0 { print $1 }'`,
		Args:        cliargs.Range(1, -1),
		Annotations: map[string]string{cliargs.TakesQuery: "yes"},
	}
	request := &api.CountRequest{}
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddRequestFlags(request, "q")
	cmd.ValidArgsFunction = runner.Complete(querycmd.CompleteQuery)
	cmd.RunE = func(_ *cobra.Command, words []string) error {
		request.Query = strings.Join(words, " ")
		err := querycmd.Print(runner, request, (*client.Client).Count, (*api.Counts).HasHits,
			func(printer *render.Printer, counts *api.Counts) {
				printer.Counts(counts.Repos)
				printer.Suggest(counts.Suggestion)
			})
		return render.AddCaret(err, request.Query, request.Filter)
	}
	return cmd
}
