package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// The groups that the help text sorts commands into.
const (
	groupAsk   = "ask"
	groupStore = "store"
	groupServe = "serve"
)

func newRoot() *cobra.Command {
	shared := &options{}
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
			if err := readEnvironment(cmd.Flags()); err != nil {
				return err
			}
			return shared.startLog(cmd.ErrOrStderr())
		},
	}
	shared.addFlags(root.PersistentFlags())
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if cmd.Annotations[takesQuery] != "" && strings.HasPrefix(err.Error(), "unknown") {
			return fmt.Errorf("%w (see '%s --help'; to search for it, put -- before it)", err, cmd.CommandPath())
		}
		return fmt.Errorf("%w (see '%s --help')", err, cmd.CommandPath())
	})

	addGroup(root, groupAsk, "Ask questions:", newSearch(shared), newCount(shared), newRefs(shared), newDef(shared), newHierarchy(shared),
		newCompare(shared), newDiff(shared), newCat(shared), newOutline(shared), newRepos(shared), newSkipped(shared))

	addGroup(root, groupStore, "Keep a store:", newIndex(shared), newSync(shared), newRemove(shared), newCompact(shared), newGC(shared), newVerify(shared))

	addGroup(root, groupServe, "Run servers:", newServe(shared), newShard(shared), newRouter(shared), newStatus(shared), newMCP(shared), newToken())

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

// takes checks the number of a command's arguments, and shows its usage line if that is wrong. A negative most is no bound.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("too few arguments; usage: %s", cmd.UseLine())
		case most >= 0 && len(args) > most:
			return fmt.Errorf("unexpected argument %q; usage: %s", args[most], cmd.UseLine())
		}
		return nil
	}
}
