package cliargs

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// TakesQuery is the annotation of commands whose arguments may begin with a dash.
const TakesQuery = "tine-takes-query"

var (
	contextFlag = regexp.MustCompile(`^-F?C=?\d+$`)
	oneLetter   = regexp.MustCompile(`^-[a-zA-Z]$`)
)

// EscapeQuery moves a command's arguments after "--", so that -O2, ->getType() and -path:test are not read as flags.
func EscapeQuery(root *cobra.Command, args []string) []string {
	cmd, rest, err := root.Find(args)
	if err != nil || cmd.Annotations[TakesQuery] == "" {
		return args
	}
	cmd.InitDefaultHelpFlag()
	var flags, words []string
	for i := 0; i < len(rest); i++ {
		arg := rest[i]
		switch flag := lookUpFlag(cmd, arg); {
		case arg == "--":
			return slices.Concat([]string{cmd.Name()}, flags, []string{"--"}, words, rest[i+1:])
		case flag != nil && flag.NoOptDefVal == "" && i+1 == len(rest):
			return []string{cmd.Name(), arg} // Let cobra report the missing value.
		case flag != nil && flag.NoOptDefVal == "":
			flags = append(flags, arg, rest[i+1])
			i++
		case flag != nil, strings.HasPrefix(arg, "--"), contextFlag.MatchString(arg):
			flags = append(flags, arg)
		default:
			words = append(words, arg)
		}
	}
	// With other words, -i is more likely a grep flag than text to find, so let cobra reject it.
	if i := slices.IndexFunc(words, oneLetter.MatchString); i >= 0 && len(words) > 1 {
		flags = append(flags, words[i])
	}
	return slices.Concat([]string{cmd.Name()}, flags, []string{"--"}, words)
}

func lookUpFlag(cmd *cobra.Command, arg string) *pflag.Flag {
	if name, long := strings.CutPrefix(arg, "--"); long {
		return cmd.Flag(name)
	}
	if oneLetter.MatchString(arg) {
		return cmd.Flags().ShorthandLookup(arg[1:])
	}
	return nil
}
