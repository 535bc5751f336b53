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

func newDiff(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff BASE REPO [FILTER...]",
		Short: "Show what one repo changes against another",
		Long: `Show what REPO changes against BASE, as unified diffs.

A terminal gets the first page. A pipe gets a patch that 'patch -p1' applies to a tree of BASE.
The exit status is 0 for changes, 1 for none, and 2 for an error or an incomplete answer.`,
		Example: `  tine diff llvm-19 debian-19 path:clang/lib/Driver -is:test
  tine diff llvm-19 debian-19 | patch -p1 -d llvm-19`,
		Args:        cliargs.Range(2, -1),
		Annotations: map[string]string{cliargs.TakesQuery: "yes"},
	}
	request := &api.DiffRequest{}
	changes := querycmd.DiffListing(querycmd.NewRunner(cmd, opts), request)
	changes.AddFlags("base", "repo")
	for _, withoutEffect := range []string{"lines", "after-line", "sort"} {
		_ = cmd.Flags().MarkHidden(withoutEffect)
	}
	cmd.ValidArgsFunction = changes.CompleteArgs(querycmd.CompleteRepos, querycmd.CompleteRepos, querycmd.CompleteQuery)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		request.Base = args[0]
		request.Repo = args[1]
		request.Filter = strings.TrimSpace(request.Filter + " " + strings.Join(args[2:], " "))
		return render.AddCaret(changes.Print(), "", request.Filter)
	}
	return cmd
}
