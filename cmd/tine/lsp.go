package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/querycmd"
	"github.com/tine-search/tine/internal/api/client"
	"github.com/tine-search/tine/internal/cluster/monitor"
	"github.com/tine-search/tine/internal/lsp"
)

func newLSP(opts *global.Options) *cobra.Command {
	config := lsp.Config{
		Version: monitor.Version(), ConnectTimeout: lsp.DefaultConnectTimeout, CompareTimeout: lsp.DefaultCompareTimeout,
	}
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor on standard input and output",
		Long: `Run a language server for C, C++ and TableGen on standard input and output, backed by the store or by --server.
It needs no build. It finds the repo from the checkout's git remotes or its content, unless --repo or
'git config tine.repo' names one.`,
		Example: `  tine lsp
  TINE_TOKEN=$(cat token) tine lsp --server https://tine.example.com --repo llvm-19`,
		Args: cliargs.Range(0, 0),
	}
	runner := querycmd.NewBareRunner(cmd, opts)
	flags := cmd.Flags()
	flags.StringVar(&config.Repo, "repo", "", "the `name` of the repo that the workspace is a checkout of")
	flags.IntVar(&config.Limit, "limit", lsp.DefaultLimit, "the maximum `number` of results of one request")
	// Some editors add this to every server's command line.
	flags.Bool("stdio", true, "use standard input and output, as always")
	_ = flags.MarkHidden("stdio")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if config.Limit < 1 {
			return fmt.Errorf("--limit is %d, and must be at least 1", config.Limit)
		}
		cache, err := os.UserCacheDir()
		if err != nil {
			return fmt.Errorf("no place for copies of generated files: %w", err)
		}
		config.CacheDir = filepath.Join(cache, "tine", "lsp")
		config.Log = opts.Log
		var server *querycmd.Conn
		config.Connect = func() (*client.Client, error) {
			connected, err := runner.Connect(cmd.Context())
			if err != nil {
				return nil, err
			}
			server = connected
			return server.Client, nil
		}
		err = lsp.Serve(cmd.Context(), config, cmd.InOrStdin(), cmd.OutOrStdout())
		if server != nil {
			server.Close()
		}
		if errors.Is(err, lsp.ErrNoShutdown) {
			return querycmd.ErrNo
		}
		return err
	}
	return cmd
}
