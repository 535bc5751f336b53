package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/internal/api"
)

const subjectHelp = `SYMBOL is a name, qualified as far as you like, or a place as a compiler prints it:
[REPO:]PATH:LINE[:COLUMN], where the end of the path is enough.`

// takesSubject is the Args of a command about a SYMBOL, which it stores in subject. --path may stand for it.
func takesSubject(subject *api.Subject) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && subject.Path == "" {
			return fmt.Errorf("no symbol; usage: %s", cmd.UseLine())
		}
		if len(args) > 0 {
			subject.Symbol = args[0]
		}
		return takes(0, 1)(cmd, args)
	}
}
