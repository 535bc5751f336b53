package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
)

// A flag's annotations name its variable, and say if its value came from there.
const variableAnnotation, fromVariable = "tine-variable", "tine-from-variable"

// allowEnvironment lets a variable stand for each flag defined so far: TINE_SECRET_FILE for --secret-file.
func allowEnvironment(flags *pflag.FlagSet) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Annotations[variableAnnotation] != nil {
			return
		}
		variable := "TINE_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		_ = flags.SetAnnotation(flag.Name, variableAnnotation, []string{variable})
		flag.Usage += " [$" + variable + "]"
	})
}

// readEnvironment fills in the flags that the command line left out. An empty variable counts as unset.
func readEnvironment(flags *pflag.FlagSet) (err error) {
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

// typed reports whether a flag was on the command line itself.
func typed(flags *pflag.FlagSet, name string) bool {
	return flags.Changed(name) && flags.Lookup(name).Annotations[fromVariable] == nil
}
