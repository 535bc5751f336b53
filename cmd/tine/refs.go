package main

import (
	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/querycmd"
	"github.com/tine-search/tine/internal/api"
)

func newRefs(opts *global.Options) *cobra.Command {
	request := &api.ReferencesRequest{}
	cmd := &cobra.Command{
		Use:     "refs SYMBOL",
		Aliases: []string{"references"},
		Short:   "Find the uses of a symbol in code",
		Long: "Find the lines of code that name a symbol, definitions first. Comments and strings do not count.\n" +
			"A location, or a name with a parameter list, selects one overload.\n\n" +
			cliargs.SubjectHelp + cliargs.SpellingHelp,
		Example: `  tine refs MVT::v32i1
  tine refs ValueTypes.cpp:219:13 --repo llvm-14
  tine refs 'Value::setName(const Twine &)' --use call
  tine refs Value::SubclassData --use write
  tine refs TargetLowering::LowerOperation --role override --filter '-is:test'`,
		Args:        cliargs.Subject(&request.Subject),
		Annotations: map[string]string{cliargs.TakesQuery: "yes"},
	}
	hits := querycmd.ReferencesListing(querycmd.NewRunner(cmd, opts), request)
	hits.AddFlags("symbol")
	cmd.ValidArgsFunction = hits.CompleteArgs(querycmd.CompleteSymbols)
	cmd.RunE = func(*cobra.Command, []string) error { return hits.Print() }
	return cmd
}
