package main

import (
	"context"
	"fmt"
	"regexp"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
)

func newCat(shared *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cat REPO:PATH[:FROM-TO]",
		Short: "Print a file, or some of its lines",
		Long: `Print a file as it was indexed, or some of its lines: FROM-TO, FROM- to the end, or one line.
Only those lines are read, however large the file.`,
		Example: `  tine cat llvm-14:llvm/lib/IR/Value.cpp
  tine cat llvm-14:gen/lib/Target/X86/X86GenDAGISel.inc:231660-231700`,
		Args: takes(1, 1),
	}
	request := &api.FileRequest{}
	ask := addAskFlags(cmd, shared)
	ask.addParameterFlags(request, "repo", "path")
	cmd.ValidArgsFunction = ask.positional(completeFiles)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := parseFile(args[0], &request.Repo, &request.Path, &request.From, &request.To); err != nil {
			return err
		}
		return ask.run(func(ctx context.Context, server *remote, printer *render.Printer) error {
			content, err := server.File(ctx, request)
			if err != nil {
				return err
			}
			if ask.json {
				return printJSON(cmd.OutOrStdout(), struct {
					api.Version
					Generation uint64 `json:"generation"`
					Text       string `json:"text"`
				}{content.Version, content.Generation, string(content.Bytes)})
			}
			printer.Content(content.Bytes)
			return nil
		})
	}
	return cmd
}

var fileArgument = regexp.MustCompile(`(?s)^([^:]+):(.+?)(?::(\d{1,9})(-(\d{0,9}))?)?$`)

// parseFile reads REPO:PATH[:FROM-TO]. Where flags have given lines, all that follows the repo is the path.
func parseFile(argument string, repo, path *string, from, to *int) error {
	parts := fileArgument.FindStringSubmatch(argument)
	if parts == nil {
		return fmt.Errorf("%q is not REPO:PATH or REPO:PATH:FROM-TO", argument)
	}
	if *repo, *path = parts[1], argument[len(parts[1])+1:]; *from != 0 || *to != 0 || parts[3] == "" {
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
