package cliargs

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// IsFilter reports whether an argument is a word of a filter. The name of a repo has no colon.
func IsFilter(argument string) bool {
	return strings.Contains(argument, ":") || argument == "NOT" || strings.HasPrefix(argument, "(")
}

// Repos stores the first arguments in those repos that no flag has set, and adds the others to the filter.
func Repos(filter *string, repos ...*string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		for _, repo := range repos {
			if *repo != "" {
				continue
			}
			if len(args) == 0 || IsFilter(args[0]) {
				return fmt.Errorf("too few arguments; usage: %s", cmd.UseLine())
			}
			*repo = args[0]
			args = args[1:]
		}
		addToFilter(filter, args)
		return nil
	}
}

func addToFilter(filter *string, words []string) {
	*filter = strings.TrimSpace(*filter + " " + strings.Join(words, " "))
}
