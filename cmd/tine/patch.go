package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/querycmd"
	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
)

func newPatch(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "patch FILE...|COMMIT [FILTER...]",
		Short: "Say which repos have a patch",
		Long: `Say for every repo whether it has a patch: present, partial, missing or inapplicable.

FILE is a unified diff, a mail or an mbox, or - for standard input. It may also be a quilt series: its series file,
or its directory. A directory without a series file stands for its *.patch and *.diff files.

COMMIT is a hash from a repo that was indexed with --history. A repo may have it as an ancestor, picked under another
hash, or by content, and its status is reverted if its history took the commit and later reverted it.

A pipe gets a tab-separated row for each repo and patch: repo, status, hunks present, hunks, note, patch.
The exit status is 0 if every selected repo has it all, 1 if not, and 2 for an error or an incomplete answer.`,
		Example: `  tine patch fix.diff
  git format-patch -1 --stdout | tine patch - 'repo:vendor-*'
  tine patch 0200b17b00f6
  tine patch debian/patches/series repo:llvm-19`,
		Annotations: map[string]string{cliargs.TakesQuery: "yes"},
	}
	request := &api.PatchRequest{}
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddMirrorFlag()
	runner.AddRequestFlags(request)
	hunks := cmd.Flags().Bool("hunks", false, "list every hunk, even for a series; in a pipe as repo:path:line:status")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := cliargs.Patches(cmd, args, request); err != nil {
			return err
		}
		err := querycmd.PrintVerdict(runner, request, (*client.Client).Patch, presentEverywhere,
			func(printer *render.Printer, answer *api.PatchPresence) { printer.Patch(answer, *hunks) })
		return render.AddCaret(err, "", request.Filter)
	}
	return cmd
}

// presentEverywhere does not vouch for the repos of later pages.
func presentEverywhere(answer *api.PatchPresence) error {
	lacks := func(row api.RepoPatch) bool { return row.Status != api.Present }
	return querycmd.NoUnless(len(answer.Repos) > 0 && answer.Next == "" && !slices.ContainsFunc(answer.Repos, lacks))
}
