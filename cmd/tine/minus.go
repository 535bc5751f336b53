package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// takesQuery annotates the commands whose arguments may begin with a minus.
const takesQuery = "tine-takes-query"

var (
	contextFlag = regexp.MustCompile(`^-F?C=?\d+$`)
	oneLetter   = regexp.MustCompile(`^-[a-zA-Z]$`)
)

// protectQuery moves a command's arguments behind "--", so that -O2, ->getType() and -path:test are not read as flags.
func protectQuery(root *cobra.Command, args []string) []string {
	cmd, rest, err := root.Find(args)
	if err != nil || cmd.Annotations[takesQuery] == "" {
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
			return []string{cmd.Name(), arg} // To be told that it lacks its value.
		case flag != nil && flag.NoOptDefVal == "":
			flags = append(flags, arg, rest[i+1])
			i++
		case flag != nil, strings.HasPrefix(arg, "--"), contextFlag.MatchString(arg):
			flags = append(flags, arg)
		default:
			words = append(words, arg)
		}
	}
	// Beside other words, -i is more likely a habit from grep than text to find, so it is refused as a flag.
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
