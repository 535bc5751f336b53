package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/envflag"
	"github.com/tine-search/tine/internal/terminal"
	"github.com/tine-search/tine/router"
)

func newToken() *cobra.Command {
	var (
		file  string
		repos []string
		rate  float64
	)
	cmd := &cobra.Command{
		Use:   "token NAME --repos PATTERN,...",
		Short: "Make a token for some repos",
		Long: `Make a token and print its secret, which is not stored anywhere.

With --tokens the token's entry is added to that file, and running servers load it within seconds.
Otherwise the entry is printed on standard error, to be pasted. To revoke a token, delete its entry.`,
		Example: `  tine token ci --repos 'llvm-*' --tokens tokens.yaml > ci.token
  tine token review-bot --repos 'llvm-*,vendor@*' --rate 20`,
		Args: cliargs.Range(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(repos) == 0 {
				return errors.New("say which repos the token may see: --repos 'llvm-*', or --repos '*' for all")
			}
			secret, entry, err := router.IssueToken(file, args[0], repos, rate)
			if err != nil {
				return err
			}
			if file == "" {
				fmt.Fprint(cmd.ErrOrStderr(), "# Add this entry to the token file:\n", terminal.SafeLines(entry))
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), secret)
			return err
		},
	}
	cmd.Flags().StringVar(&file, "tokens", "", "add the token to this YAML `file`, which is created if needed")
	envflag.Bind(cmd.Flags())
	cmd.Flags().StringSliceVar(&repos, "repos", nil, "the `patterns` of the repos that it may see, with * and ?")
	cmd.Flags().Float64Var(&rate, "rate", 0, "its limit in `requests` a second (default the server's --rate)")
	return cmd
}
