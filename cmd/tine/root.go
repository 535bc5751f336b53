package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/envflag"
	"github.com/tine-search/tine/cmd/tine/internal/global"
)

// The groups that the help text sorts commands into.
const (
	groupQuery   = "query"
	groupForks   = "forks"
	groupHistory = "history"
	groupStore   = "store"
	groupServe   = "serve"
)

func newRoot() *cobra.Command {
	opts := &global.Options{}
	root := &cobra.Command{
		Use:   "tine",
		Short: "Search many forks of one code base at once",
		Example: `  tine index ~/src/llvm-18 ~/src/llvm-vendor
  tine search 'getSplatValue lang:c++'
  tine refs MVT::v32i1
  tine serve`,
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := envflag.Apply(cmd.Flags()); err != nil {
				return err
			}
			return opts.StartLog(cmd.ErrOrStderr())
		},
	}
	opts.AddFlags(root.PersistentFlags())
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if cmd.Annotations[cliargs.TakesQuery] != "" && strings.HasPrefix(err.Error(), "unknown") {
			return fmt.Errorf("%w (see '%s --help'; to search for it, put -- before it)", err, cmd.CommandPath())
		}
		return fmt.Errorf("%w (see '%s --help')", err, cmd.CommandPath())
	})

	addGroup(root, groupQuery, "Search and browse:",
		newSearch(opts), newCount(opts), newRefs(opts), newDef(opts), newHierarchy(opts),
		newCallers(opts), newCallees(opts), newIncluders(opts), newIncludes(opts), newRecord(opts),
		newDiagnostic(opts), newLocate(opts), newCat(opts), newOutline(opts), newRepos(opts), newSkipped(opts),
		newResolution(opts))
	addGroup(root, groupForks, "Compare and maintain forks:",
		newCompare(opts), newDiff(opts), newBase(opts), newPatch(opts), newPort(opts), newRebase(opts))
	addGroup(root, groupHistory, "Read history:", newLog(opts), newBlame(opts), newShow(opts), newLink(opts))
	addGroup(root, groupStore, "Manage a store:",
		newIndex(opts), newSync(opts), newRemove(opts), newCompact(opts), newGC(opts), newVerify(opts),
		newUpgrade(opts))
	addGroup(root, groupServe, "Run servers:",
		newServe(opts), newShard(opts), newRouter(opts), newStatus(opts), newMCP(opts), newLSP(opts), newToken())

	root.AddCommand(newVersion())
	return root
}

func addGroup(root *cobra.Command, id, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: id, Title: title})
	for _, command := range commands {
		command.GroupID = id
		root.AddCommand(command)
	}
}
