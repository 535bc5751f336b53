package querycmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/internal/api"
)

// shorthands are grep's.
var shorthands = map[string]string{"literal": "F", "context": "C"}

// AddRequestFlags defines a flag for each parameter of a request, except those named in arguments.
func (r *Runner) AddRequestFlags(request api.Request, arguments ...string) {
	flags := r.cmd.Flags()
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
			completeFlag(r.cmd, name, parameter.Choices...)
		case name == "repo" || name == "base" || name == "onto":
			_ = r.cmd.RegisterFlagCompletionFunc(name, r.Complete(CompleteRepos))
		case name == "filter":
			_ = r.cmd.RegisterFlagCompletionFunc(name, r.Complete(CompleteQuery))
		}
	}
}

func completeFlag(cmd *cobra.Command, name string, choices ...string) {
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}
