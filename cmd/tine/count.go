package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
)

func newCount(shared *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "count QUERY...",
		Short: "Count a query's hits in each repo",
		Long: `Count exactly the files and lines that match a query in each repo, zeros included.
The query is as for 'tine search'.

A terminal gets a table with bars. A pipe gets repo, files searched, files and lines, between tabs.`,
		Example: `  tine count 'getPointerElementType word:yes path:clang/lib/CodeGen'
  tine count ref:MVT::v32i1 | awk '$4 == 0 { print $1 }'`,
		Args:        takes(1, -1),
		Annotations: map[string]string{takesQuery: "yes"},
	}
	request := &api.CountRequest{}
	ask := addAskFlags(cmd, shared)
	ask.addParameterFlags(request, "q")
	cmd.ValidArgsFunction = ask.completer(completeQuery)
	cmd.RunE = func(_ *cobra.Command, words []string) error {
		request.Query = strings.Join(words, " ")
		err := askOnce(ask, request, (*client.Client).Count,
			func(counts *api.Counts) bool {
				return slices.ContainsFunc(counts.Repos, func(count api.RepoCount) bool { return count.Files > 0 })
			},
			func(printer *render.Printer, counts *api.Counts) { printer.Counts(counts.Repos) })
		return render.PointAt(err, request.Query, request.Filter)
	}
	return cmd
}
