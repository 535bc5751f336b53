package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/querycmd"
	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
)

func newSearch(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search QUERY...",
		Short: "Find the lines that match a query, in every repo",
		Long: `Find the lines that match a query, in every repo. Several arguments are joined by spaces.

  getNode(  "x << 7"  /get\w+Cost\(/   text, text with spaces, an RE2 expression
  a b   a OR b   NOT a                 combined for each file
  repo:llvm-*  path:*.td  lang:c++     filters; -path:test negates one
  is:generated  is:test  in:comment
  case:yes  case:no  word:yes          by default a capital makes a term case-sensitive
  def:getNode  ref:MVT::v32i1          a symbol's definitions, or its uses in code
  notin:llvm-14                        only the lines that are not in that repo

A terminal gets the first page. A pipe gets every hit as repo:path:line:text.
The exit status is 0 for hits, 1 for none, and 2 for an error or an incomplete answer.`,
		Example: `  tine search getSplatValue
  tine search '/get\w+Cost\(/ path:Target/X86 -is:test'
  tine search -F 'x << 7' -C 2
  tine search -O2 lang:cmake
  tine search --json 'repo:vendor notin:llvm-19' | jq -r .path`,
		Args:        cliargs.Range(1, -1),
		Annotations: map[string]string{cliargs.TakesQuery: "yes"},
	}
	request := &api.SearchRequest{}
	hits := querycmd.SearchListing(querycmd.NewRunner(cmd, opts), request)
	hits.AddFlags("q")
	cmd.ValidArgsFunction = hits.Complete(querycmd.CompleteQuery)
	cmd.RunE = func(_ *cobra.Command, words []string) error {
		request.Query = strings.Join(words, " ")
		return render.AddCaret(hits.Print(), request.Query, request.Filter)
	}
	return cmd
}
