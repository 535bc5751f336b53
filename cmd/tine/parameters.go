package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/internal/api"
)

// shorthands are grep's.
var shorthands = map[string]string{"literal": "F", "context": "C"}

// addParameterFlags defines a flag for each HTTP parameter of a request, but for those that are the command's arguments.
func (a *asking) addParameterFlags(request api.Request, arguments ...string) {
	flags := a.cmd.Flags()
	for parameter := range api.Parameters(request) {
		if slices.Contains(arguments, parameter.Name) {
			continue
		}
		name := strings.ReplaceAll(parameter.Name, "_", "-")
		short := shorthands[parameter.Name]
		usage := strings.ToLower(parameter.Doc[:1]) + strings.TrimSuffix(parameter.Doc[1:], ".")
		switch value := parameter.Value.Addr().Interface().(type) {
		case *string:
			flags.StringVarP(value, name, short, "", usage)
		case *bool:
			flags.BoolVarP(value, name, short, false, usage)
		case *int:
			flags.IntVarP(value, name, short, 0, usage)
		case *uint64:
			flags.Uint64VarP(value, name, short, 0, usage)
		case *[]string:
			flags.StringSliceVarP(value, name, short, nil, usage)
		}
		switch {
		case parameter.Choices != nil:
			completeFlag(a.cmd, name, parameter.Choices...)
		case name == "repo":
			_ = a.cmd.RegisterFlagCompletionFunc(name, a.completer(completeRepos))
		case name == "filter":
			_ = a.cmd.RegisterFlagCompletionFunc(name, a.completer(completeQuery))
		}
	}
}

func completeFlag(cmd *cobra.Command, name string, choices ...string) {
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}
