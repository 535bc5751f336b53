package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
)

func newDiff(shared *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff BASE REPO [FILTER...]",
		Short: "Show what one repo changes against another",
		Long: `Show what REPO changes against BASE, as unified diffs.

A terminal gets the first page. A pipe gets a patch that 'patch -p1' applies to a tree of BASE.
The exit status is 0 for changes, 1 for none, and 2 for an error or an incomplete answer.`,
		Example: `  tine diff llvm-19 debian-19 path:clang/lib/Driver -is:test
  tine diff llvm-19 debian-19 | patch -p1 -d llvm-19`,
		Args:        takes(2, -1),
		Annotations: map[string]string{takesQuery: "yes"},
	}
	request := &api.DiffRequest{}
	changes := &listing[api.FileDiff]{
		asking: addAskFlags(cmd, shared), route: "diff", question: request, paging: &request.Paging, show: (*render.Printer).Diff,
		page: func(ctx context.Context, server *remote) (*page[api.FileDiff], error) {
			diff, err := server.Diff(ctx, request)
			if err != nil {
				return nil, err
			}
			return &page[api.FileDiff]{document: diff, entries: diff.Files, next: diff.Next, coverage: diff.Coverage}, nil
		},
	}
	changes.addFlags("base", "repo")
	for _, withoutEffect := range []string{"lines", "after-line", "sort"} {
		_ = cmd.Flags().MarkHidden(withoutEffect)
	}
	cmd.ValidArgsFunction = changes.positional(completeRepos, completeRepos, completeQuery)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		request.Base = args[0]
		request.Repo = args[1]
		request.Filter = strings.TrimSpace(request.Filter + " " + strings.Join(args[2:], " "))
		return render.PointAt(changes.print(), "", request.Filter)
	}
	return cmd
}
