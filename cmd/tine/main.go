// Command tine indexes, serves and searches many forks of one code base.
//
// Each subcommand has a file that holds its help text and flags, and calls into ./internal or a library package.
// The list of subcommands is in root.go.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/querycmd"
	"github.com/tine-search/tine/internal/terminal"
)

// The exit statuses are grep's.
const (
	exitFound   = 0
	exitNothing = 1
	exitFailed  = 2
)

func main() {
	// The collector and a router's caches keep to the system's limit, unless GOMEMLIMIT gives one. They can do without.
	_, _ = memlimit.Set(memlimit.WithProvider(memoryLimit))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks the command to finish, and a second one kills it.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// run carries out a command line and returns its exit status.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetArgs(cliargs.EscapeQuery(root, args))
	err := root.ExecuteContext(ctx)
	switch {
	case err == nil:
		return exitFound
	case errors.Is(err, querycmd.ErrNothingFound), errors.Is(err, querycmd.ErrNo):
		return exitNothing
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	}
	_, _ = fmt.Fprintln(stderr, "tine:", terminal.SafeLines(err.Error()))
	return exitFailed
}
