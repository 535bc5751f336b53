// Package querycmd holds what the query commands share: their flags and completions, the connection to a server or
// a store, and the choice between a page and a stream.
package querycmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/envflag"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
	"github.com/tine-search/tine/internal/terminal"
)

// A Runner sends one command's requests and prints the responses.
type Runner struct {
	// JSON is the flag --json.
	JSON bool
	// LoadAllSlices opens all slices of a local store at the start, and not on first use.
	LoadAllSlices bool

	cmd    *cobra.Command
	opts   *global.Options
	server client.Config
	pretty bool
	color  string
	// mirrorDir is nil for a command that reads no history.
	mirrorDir *string
}

// NewBareRunner defines only the flags that select a server.
// Call it before defining the command's own flags, or they get environment variables too.
func NewBareRunner(cmd *cobra.Command, opts *global.Options) *Runner {
	runner := &Runner{cmd: cmd, opts: opts}
	flags := cmd.Flags()
	flags.StringVar(&runner.server.Server, "server", "", "query the server at this `URL`, not the store")
	flags.StringVar(&runner.server.Token, "token", "",
		"the `token` for the server; other users can see a flag, so prefer the variable")
	flags.StringVar(&runner.server.CAFile, "tls-ca", "", "trust the certificates in this PEM `file` for the server")
	envflag.Bind(flags)
	return runner
}

// NewRunner is like NewBareRunner, and also defines the output flags.
func NewRunner(cmd *cobra.Command, opts *global.Options) *Runner {
	runner := NewBareRunner(cmd, opts)
	flags := cmd.Flags()
	flags.BoolVar(&runner.JSON, "json", false, "print the answer as the HTTP API gives it")
	flags.BoolVar(&runner.pretty, "pretty", false, "format the output as for a terminal, even in a pipe")
	flags.StringVar(&runner.color, "color", "auto", "`when` to colour formatted output: auto, always or never")
	completeFlag(cmd, "color", "auto", "always", "never")
	return runner
}

// AddMirrorFlag defines --mirror-dir, for a command that reads the history of a local store.
func (r *Runner) AddMirrorFlag() {
	r.mirrorDir = new(string)
	global.AddMirrorFlag(r.cmd.Flags(), r.mirrorDir)
}

// Run connects, calls work and flushes the output.
func (r *Runner) Run(work func(context.Context, *Conn, *render.Printer) error) error {
	style, err := r.style()
	if err != nil {
		return err
	}
	server, err := r.Connect(r.cmd.Context())
	if err != nil {
		return err
	}
	defer server.Close()
	printer := render.New(r.cmd.OutOrStdout(), r.cmd.ErrOrStderr(), style)
	err = work(r.cmd.Context(), server, printer)
	if errors.Is(err, ErrNothingFound) {
		printer.NothingFound()
		if r.server.Token != "" && r.server.Server != "" && seesNoRepo(r.cmd.Context(), server) {
			printer.Note("Your token matches no repo. Ask the operator for access.")
		}
	}
	if writeErr := printer.Flush(); writeErr != nil {
		return writeErr
	}
	return WithHint(err)
}

func seesNoRepo(ctx context.Context, server *Conn) bool {
	repos, err := server.Repos(ctx, &api.ReposRequest{ListPaging: api.ListPaging{Limit: 1}})
	return err == nil && len(repos.Repos) == 0
}

func (r *Runner) style() (render.Style, error) {
	onTerminal := terminal.IsTerminal(r.cmd.OutOrStdout())
	style := render.Style{Pretty: !r.JSON && (r.pretty || onTerminal)}
	switch r.color {
	case "auto":
		style.Color = onTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	case "always":
		style.Color = style.Pretty
	case "never":
	default:
		return style, fmt.Errorf("--color is %q, not auto, always or never", r.color)
	}
	return style, nil
}

// A Method is a method of the client, such as (*client.Client).Count.
type Method[Request api.Request, Response any] func(*client.Client, context.Context, Request) (*Response, error)

// Print sends a request and prints the response, with show or as JSON.
// It returns ErrNothingFound if found reports false.
func Print[Request api.Request, Response any](
	r *Runner, request Request, call Method[Request, Response],
	found func(*Response) bool, show func(*render.Printer, *Response),
) error {
	return PrintVerdict(r, request, call, func(answer *Response) error { return nothingUnless(found(answer)) }, show)
}

// PrintVerdict is like Print, and returns the verdict on a complete answer.
// It prints every page of a list that embeds api.ListPaging, unless a flag asks for one.
func PrintVerdict[Request api.Request, Response any](
	r *Runner, request Request, call Method[Request, Response],
	verdict func(*Response) error, show func(*render.Printer, *Response),
) error {
	return r.Run(func(ctx context.Context, server *Conn, printer *render.Printer) error {
		for {
			ctx, eraseProgress := showProgress(ctx, r.cmd.ErrOrStderr())
			answer, err := call(server.Client, ctx, request)
			eraseProgress()
			if err != nil {
				return err
			}
			if !r.JSON {
				show(printer, answer)
			} else if err := PrintJSON(r.cmd.OutOrStdout(), answer); err != nil {
				return err
			}
			if list, ok := any(answer).(interface{ GetNext() string }); ok && r.turnPage(printer, request, list.GetNext()) {
				continue
			}
			coverage := api.Coverage{Complete: true}
			if covered, ok := any(answer).(interface{ GetCoverage() api.Coverage }); ok {
				coverage = covered.GetCoverage()
			}
			return outcome(verdict(answer), coverage)
		}
	})
}

// turnPage moves a request on to the next page and reports true, or else tells the user if there is one.
func (r *Runner) turnPage(printer *render.Printer, request api.Request, next string) bool {
	list, isList := request.(interface{ GetListPaging() *api.ListPaging })
	if !isList || next == "" {
		return false
	}
	if flags := r.cmd.Flags(); flags.Changed("limit") || flags.Changed("cursor") {
		if !r.JSON {
			printer.NoteNext(next)
		}
		return false
	}
	list.GetListPaging().Cursor = next
	// Once the pipe is closed, Run reports that.
	return printer.Flush() == nil
}

// outcome returns the error that sets the exit status.
func outcome(verdict error, coverage api.Coverage) error {
	if !coverage.Complete {
		return fmt.Errorf("the answer is incomplete: slices %v could not be searched", coverage.Missing)
	}
	return verdict
}

func nothingUnless(found bool) error {
	if !found {
		return ErrNothingFound
	}
	return nil
}

// NoUnless returns ErrNo, or nil if the answer is yes.
func NoUnless(isYes bool) error {
	if !isYes {
		return ErrNo
	}
	return nil
}

// WithHint adds how to fix it to an error from the server, where that is known.
func WithHint(err error) error {
	failure, _ := errors.AsType[*api.Error](err)
	if failure != nil && failure.Problem == api.Unauthorized {
		return fmt.Errorf("%w (set TINE_TOKEN)", err)
	}
	return err
}

// PrintJSON writes a value as one line of JSON.
func PrintJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// ErrNothingFound sets the exit status to 1, as in grep. It is not printed as an error.
var ErrNothingFound = errors.New("nothing found")

// ErrNo sets the exit status to 1 after an answer that speaks for itself.
var ErrNo = errors.New("no")
