package main

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/querycmd"
	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
	"github.com/tine-search/tine/internal/textfile"
)

func newLocate(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "locate TEXT...",
		Short: "Print the lines that a diagnostic, an assertion or a stack trace points at",
		Long: `Print the lines that a diagnostic, an assertion failure or a stack trace points at, as REPO:PATH:LINE:TEXT.
A TEXT of - is standard input. The repo is the one that the paths name, or else that of --prefer, or else the latest.
The exit status is 1 if no place is certain.`,
		Example: `  tine locate 'UNREACHABLE executed at /src/llvm-14/llvm/lib/IR/Value.cpp:501!'
  opt -O2 crash.ll 2>&1 | tine locate - --prefer llvm-14`,
		Args: cliargs.Range(1, -1),
	}
	request := &api.LocateRequest{}
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddRequestFlags(request, "text")
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		request.Text = strings.Join(words, " ")
		if request.Text == "-" {
			// This is enough for the server to see that a text is too long, even in UTF-16.
			raw, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), 2*api.MaxLocateText+4))
			if err != nil {
				return err
			}
			request.Text = string(textfile.Decode(raw))
		}
		return querycmd.PrintVerdict(runner, request, (*client.Client).Locate, func(found *api.Places) error {
			return querycmd.NoUnless(slices.ContainsFunc(found.Places, func(p api.Place) bool { return p.IsCertain() }))
		}, (*render.Printer).Places)
	}
	return cmd
}
