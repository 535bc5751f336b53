package main

import (
	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/querycmd"
	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
)

func newDiff(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff [BASE] REPO [FILTER...]",
		Short: "Show what one repo changes against another",
		Long: `Show what REPO changes against BASE, as unified diffs. BASE is by default the nearest repo.

A terminal gets the first page. A pipe gets a patch that 'patch -p1' applies to a tree of BASE.
The exit status is 0 for changes, 1 for none, and 2 for an error or an incomplete answer.`,
		Example: `  tine diff llvm-19 debian-19 path:clang/lib/Driver -is:test
  tine diff debian-19 --symbols
  tine diff llvm-19 debian-19 | patch -p1 -d llvm-19`,
		Annotations: map[string]string{cliargs.TakesQuery: "yes"},
	}
	request := &api.DiffRequest{}
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) > 1 && !cliargs.IsFilter(args[1]) {
			return cliargs.Repos(&request.Filter, &request.Base, &request.Repo)(cmd, args)
		}
		return cliargs.Repos(&request.Filter, &request.Repo)(cmd, args)
	}
	changes := querycmd.DiffListing(querycmd.NewRunner(cmd, opts), request)
	changes.AddFlags()
	flags := cmd.Flags()
	stat := flags.Bool("stat", false, "count each file's added and removed lines: the same as --view stat")
	symbols := flags.Bool("symbols", false, "list the definitions that change: the same as --view symbols")
	cmd.MarkFlagsMutuallyExclusive("view", "stat", "symbols")
	for _, withoutEffect := range []string{"lines", "after-line", "sort"} {
		_ = flags.MarkHidden(withoutEffect)
	}
	cmd.ValidArgsFunction = changes.CompleteArgs(querycmd.CompleteRepos, querycmd.CompleteRepos, querycmd.CompleteQuery)
	cmd.RunE = func(*cobra.Command, []string) error {
		switch {
		case *stat:
			request.View = api.ViewStat
		case *symbols:
			request.View = api.ViewSymbols
		}
		request.NoContext = request.NoContext || flags.Changed("context") && request.Context == 0
		return render.AddCaret(changes.Print(), "", request.Filter)
	}
	return cmd
}
