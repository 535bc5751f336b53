package cliargs

import (
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/internal/api"
)

var location = regexp.MustCompile(`:.*:\d+$`)

// Log accepts REPO, REPO:PATH, REPO SYMBOL or a location. Flags may stand in for them.
func Log(request *api.LogRequest) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && request.Repo+request.Symbol != "" {
			return nil
		}
		if err := Range(1, 2)(cmd, args); err != nil {
			return err
		}
		repo, path, hasPath := strings.Cut(args[0], ":")
		request.Repo = repo
		switch {
		case len(args) == 2 && hasPath:
			return Range(1, 1)(cmd, args)
		case len(args) == 2:
			request.Symbol = args[1]
		case location.MatchString(args[0]):
			request.Symbol = args[0]
		case hasPath:
			request.Path = path
		}
		return nil
	}
}

// Commit accepts a commit, unless --commit gives it, and then filters.
func Commit(request *api.CommitRequest) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if request.Commit == "" {
			if err := Range(1, -1)(cmd, args); err != nil {
				return err
			}
			request.Commit = args[0]
			args = args[1:]
		}
		addToFilter(&request.Filter, args)
		return nil
	}
}
