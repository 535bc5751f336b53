package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/terminal"
	"github.com/tine-search/tine/router"
	"github.com/tine-search/tine/shard"
)

// asking is what the commands that ask questions share: whom to ask, and how to print the answer.
type asking struct {
	cmd    *cobra.Command
	shared *options
	server client.Config
	json   bool
	pretty bool
	colour string
	// everySlice has all of a store opened at once, not each slice when it is asked for.
	everySlice bool
}

// addServerFlags defines the flags that say whom to ask. It must come before the command's own.
func addServerFlags(cmd *cobra.Command, shared *options) *asking {
	ask := &asking{cmd: cmd, shared: shared}
	flags := cmd.Flags()
	flags.StringVar(&ask.server.Server, "server", "", "ask the server at this `URL`, not the store")
	flags.StringVar(&ask.server.Token, "token", "", "the `token` for the server; other users can see a flag, so prefer the variable")
	flags.StringVar(&ask.server.CAFile, "tls-ca", "", "trust the certificates in this PEM `file` for the server")
	allowEnvironment(flags)
	return ask
}

// addAskFlags is addServerFlags with the flags for output.
func addAskFlags(cmd *cobra.Command, shared *options) *asking {
	ask := addServerFlags(cmd, shared)
	flags := cmd.Flags()
	flags.BoolVar(&ask.json, "json", false, "print the answer as the HTTP API gives it")
	flags.BoolVar(&ask.pretty, "pretty", false, "lay the answer out as for a terminal, even in a pipe")
	flags.StringVar(&ask.colour, "color", "auto", "`when` to colour that layout: auto, always or never")
	completeFlag(cmd, "color", "auto", "always", "never")
	return ask
}

// A remote is a client, with what stands behind it if that is in this process.
type remote struct {
	*client.Client
	stop func()
}

func (r *remote) Close() {
	r.Client.Close()
	r.stop()
}

// connect returns a client of --server or, through the same handler, of the store.
// Of the two, one on the command line goes before one in a variable.
func (a *asking) connect(ctx context.Context) (*remote, error) {
	flags := a.cmd.Flags()
	if a.server.Server != "" && typed(flags, "server") && typed(flags, "store") {
		return nil, errors.New("give --server or --store, not both")
	}
	if a.server.Server != "" && !typed(flags, "store") {
		server, err := client.New(a.server)
		return &remote{server, func() {}}, err
	}
	s, err := a.shared.openLocalStore(nil)
	if err != nil {
		return nil, err
	}
	// A failure reaches the user as the command's error, and need not be logged too.
	logger := slog.New(slog.DiscardHandler)
	if flags.Changed("log-level") {
		logger = a.shared.log
	}
	node, err := shard.Start(ctx, shard.Config{Store: s.store, Files: s.files, Lazy: !a.everySlice, Logger: logger})
	if err != nil {
		return nil, err
	}
	local, err := router.Start(ctx, router.Config{Store: s.store, Peers: membership.SingleNode(node), Logger: logger})
	if err != nil {
		node.Close()
		return nil, err
	}
	server := &remote{client.InProcess(local), func() { local.Close(); node.Close() }}
	if status, err := server.Status(ctx, &api.At{}); err == nil && status.Latest == 0 {
		server.Close()
		return nil, fmt.Errorf("the store %s is empty: run 'tine index', or give --store or --server", s.store)
	}
	return server, nil
}

// run connects, calls a command's work and flushes its output.
func (a *asking) run(work func(context.Context, *remote, *render.Printer) error) error {
	style, err := a.style()
	if err != nil {
		return err
	}
	server, err := a.connect(a.cmd.Context())
	if err != nil {
		return err
	}
	defer server.Close()
	printer := render.New(a.cmd.OutOrStdout(), a.cmd.ErrOrStderr(), style)
	err = work(a.cmd.Context(), server, printer)
	if style.Pretty && errors.Is(err, errNothingFound) {
		// A person does not see the exit status.
		printer.Note("Nothing found.")
	}
	if unwritten := printer.Flush(); unwritten != nil {
		return unwritten
	}
	return withAdvice(err)
}

func (a *asking) style() (render.Style, error) {
	onTerminal := terminal.IsTerminal(a.cmd.OutOrStdout())
	style := render.Style{Pretty: !a.json && (a.pretty || onTerminal)}
	switch a.colour {
	case "auto":
		style.Colour = onTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	case "always":
		style.Colour = style.Pretty
	case "never":
	default:
		return style, fmt.Errorf("--color is %q, not auto, always or never", a.colour)
	}
	return style, nil
}

// askOnce prints the one document that answers a question. Found says whether it holds anything.
func askOnce[Q, A any](a *asking, question *Q, ask func(*client.Client, context.Context, *Q) (*A, error),
	found func(*A) bool, show func(*render.Printer, *A),
) error {
	return a.run(func(ctx context.Context, server *remote, printer *render.Printer) error {
		answer, err := ask(server.Client, ctx, question)
		if err != nil {
			return err
		}
		if !a.json {
			show(printer, answer)
		} else if err := printJSON(a.cmd.OutOrStdout(), answer); err != nil {
			return err
		}
		coverage := api.Coverage{Complete: true}
		if covered, ok := any(answer).(interface{ GetCoverage() api.Coverage }); ok {
			coverage = covered.GetCoverage()
		}
		return outcome(found(answer), coverage)
	})
}

// outcome is the error that gives an answer its exit status.
func outcome(found bool, coverage api.Coverage) error {
	switch {
	case !coverage.Complete:
		return fmt.Errorf("the answer is incomplete: slices %v could not be searched", coverage.Missing)
	case !found:
		return errNothingFound
	}
	return nil
}

// withAdvice adds the flag that would help to a server's refusal.
func withAdvice(err error) error {
	failure, _ := errors.AsType[*api.Error](err)
	if failure != nil && failure.Problem == api.Unauthorized {
		return fmt.Errorf("%w (set TINE_TOKEN)", err)
	}
	return err
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
