package cliargs

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

var fileArgument = regexp.MustCompile(`(?s)^([^:]+):(.+?)(?::(\d{1,9})(-(\d{0,9}))?)?$`)

// File accepts one REPO:PATH and stores its parts. The argument may be left out if --path is given.
func File(repo, path *string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && *path != "" {
			return nil
		}
		if err := Range(1, 1)(cmd, args); err != nil {
			return err
		}
		*repo, *path, _ = strings.Cut(args[0], ":")
		if *repo == "" || *path == "" {
			return fmt.Errorf("%q is not REPO:PATH", args[0])
		}
		return nil
	}
}

// ParseFile parses REPO:PATH[:FROM-TO]. If flags have already set from or to, everything after the repo is the path.
func ParseFile(argument string, repo, path *string, from, to *int) error {
	parts := fileArgument.FindStringSubmatch(argument)
	if parts == nil {
		return fmt.Errorf("%q is not REPO:PATH or REPO:PATH:FROM-TO", argument)
	}
	*repo = parts[1]
	if *from != 0 || *to != 0 || parts[3] == "" {
		*path = strings.TrimPrefix(argument, *repo+":")
		return nil
	}
	*path = parts[2]
	*from, _ = strconv.Atoi(parts[3])
	*to, _ = strconv.Atoi(parts[5]) // An open end is zero.
	if parts[4] == "" {
		*to = *from
	}
	if *from == 0 || parts[5] != "" && *to < *from {
		return fmt.Errorf("%q has no lines: they count from 1, and TO cannot be before FROM", argument)
	}
	return nil
}
