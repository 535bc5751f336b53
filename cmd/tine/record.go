package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/querycmd"
	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
)

func newRecord(opts *global.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "record NAME [FIELD...]",
		Short: "Evaluate a TableGen record, and compare it across repos",
		Long: `Evaluate the fields of a TableGen record, and show the line that gave each value. Where repos disagree, every
value is shown with its repos. NAME is the record's name, a spelling such as llvm.memcpy or -fno-plt, or a location.

A pipe gets a row for each repo and field: repo:path:line:NAME::FIELD = VALUE.`,
		Example: `  tine record ADD32rr Size Defs
  tine record ADD32rr --differing --filter 'repo:llvm-*'
  tine record -fno-plt HelpText --repo llvm-19`,
		Annotations: map[string]string{cliargs.TakesQuery: "yes"},
	}
	request := &api.RecordRequest{}
	runner := querycmd.NewRunner(cmd, opts)
	runner.AddRequestFlags(request, "symbol")
	differing := cmd.Flags().Bool("differing", false, "show only the fields that differ between repos")
	cmd.ValidArgsFunction = runner.CompleteArgs(querycmd.CompleteSymbols)
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if request.Path != "" {
			request.Fields = append(request.Fields, args...)
			return nil
		}
		names := min(len(args), 1)
		request.Fields = append(request.Fields, args[names:]...)
		return cliargs.Subject(&request.Subject)(cmd, args[:names])
	}
	hasFields := func(found *api.Records) bool {
		return slices.ContainsFunc(found.Records, func(record api.Record) bool {
			return len(record.Fields) > 0 || len(request.Fields) == 0
		})
	}
	cmd.RunE = func(*cobra.Command, []string) error {
		return querycmd.Print(runner, request, (*client.Client).Record, hasFields,
			func(printer *render.Printer, found *api.Records) { printer.Records(found, request.Fields, *differing) })
	}
	return cmd
}
