// Package envflag lets environment variables set flags: TINE_SECRET_FILE for --secret-file.
package envflag

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
)

const (
	// variableAnnotation holds the name of a flag's variable.
	variableAnnotation = "tine-variable"
	// fromVariable marks a flag whose value came from its variable.
	fromVariable = "tine-from-variable"
)

// Variable returns the name of a flag's variable, or "" if it has none.
func Variable(flag *pflag.Flag) string { return strings.Join(flag.Annotations[variableAnnotation], "") }

// Bind gives a variable to each flag defined so far, and names it in the flag's help text.
func Bind(flags *pflag.FlagSet) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Annotations[variableAnnotation] != nil {
			return
		}
		variable := "TINE_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		_ = flags.SetAnnotation(flag.Name, variableAnnotation, []string{variable})
		flag.Usage += " [$" + variable + "]"
	})
}

// Apply sets the flags that the command line left out from their variables. An empty variable counts as unset.
func Apply(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		for _, variable := range flag.Annotations[variableAnnotation] {
			if value := os.Getenv(variable); value != "" && !flag.Changed && err == nil {
				flag.Annotations[fromVariable] = []string{variable}
				if failure := flags.Set(flag.Name, value); failure != nil {
					err = fmt.Errorf("%s: %w", variable, failure)
				}
			}
		}
	})
	return err
}

// OnCommandLine reports whether a flag was set on the command line, and not by its variable.
func OnCommandLine(flags *pflag.FlagSet, name string) bool {
	return flags.Changed(name) && flags.Lookup(name).Annotations[fromVariable] == nil
}
