// Command tine indexes many forks of one code base, serves them, and asks questions of them.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/tine-search/tine/internal/terminal"
)

// The exit statuses are grep's.
const (
	exitFound   = 0
	exitNothing = 1
	exitFailed  = 2
)

// errNothingFound ends a command with exitNothing, and is not printed as an error.
var errNothingFound = errors.New("nothing found")

func main() {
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
	root.SetArgs(protectQuery(root, args))
	err := root.ExecuteContext(ctx)
	switch {
	case err == nil:
		return exitFound
	case errors.Is(err, errNothingFound):
		return exitNothing
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	}
	_, _ = fmt.Fprintln(stderr, "tine:", terminal.SafeLines(err.Error()))
	return exitFailed
}
