// Package cliargs checks and parses the positional arguments of commands.
package cliargs

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/internal/api"
)

// SubjectHelp explains the argument SYMBOL.
const SubjectHelp = `SYMBOL is a name, qualified as far as you like, or a location as a compiler prints it:
[REPO:]PATH:LINE[:COLUMN], where the end of the path is enough. A whole diagnostic, assertion or frame will do.`

// SpellingHelp follows SubjectHelp.
const SpellingHelp = `
It may also be spelled as LLVM's users meet it: an intrinsic, an MLIR operation, an option, a pass, diag::NAME or a
mangled name. Put -- before an option with two dashes.`

// Subject accepts one SYMBOL and stores it in subject. The argument may be left out if --path is given.
func Subject(subject *api.Subject) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && subject.Path == "" {
			return fmt.Errorf("no symbol; usage: %s", cmd.UseLine())
		}
		if len(args) > 0 {
			subject.Symbol = args[0]
		}
		return Range(0, 1)(cmd, args)
	}
}

// Range checks the number of arguments, and shows the usage line if it is wrong. A negative maxArgs means no limit.
func Range(minArgs, maxArgs int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < minArgs:
			return fmt.Errorf("too few arguments; usage: %s", cmd.UseLine())
		case maxArgs >= 0 && len(args) > maxArgs:
			return fmt.Errorf("unexpected argument %q; usage: %s", args[maxArgs], cmd.UseLine())
		}
		return nil
	}
}
