package querycmd

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json" // Several times faster than the standard one, which a pipe would wait for.

	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
)

// A Listing prints a response whose entries come in pages or as a stream.
type Listing[Entry any] struct {
	*Runner
	route   string
	request api.Request
	// paging points into request.
	paging *api.Paging
	all    bool
	// page fetches the page that paging describes.
	page func(context.Context, *Conn) (*page[Entry], error)
	show func(*render.Printer, *Entry) error
	// isSummary, if set, says whether a terminal gets every entry.
	isSummary func() bool
	// finish, if set, adds notes once the entries have been printed or have failed. It is not called for JSON.
	finish func(ctx context.Context, server *Conn, printer *render.Printer, outcome error)
	// base is the base that a diff's answer named.
	base string
}

// A page is what a Listing needs of one response.
type page[Entry any] struct {
	// response is printed by --json.
	response interface{ GetCoverage() api.Coverage }
	entries  []Entry
	next     string
	// truncated is set if a file has more matching lines than the page holds.
	truncated bool
	// endsInEntry is set if the next page has more of the last file's diff.
	endsInEntry     bool
	unresolved      []string
	suggestion      string
	base            string
	nothingCompared bool
}

// SearchListing lists the files that match a query.
func SearchListing(r *Runner, request *api.SearchRequest) *Listing[api.File] {
	return &Listing[api.File]{
		Runner: r, route: "search", request: request, paging: &request.Paging, show: (*render.Printer).File,
		page: func(ctx context.Context, server *Conn) (*page[api.File], error) {
			return filePage(server.Search(ctx, request))
		},
		finish: func(ctx context.Context, server *Conn, printer *render.Printer, outcome error) {
			failure, _ := errors.AsType[*api.Error](outcome)
			isFruitless := errors.Is(outcome, ErrNothingFound) || failure != nil && failure.Problem == api.BadQuery
			switch style, _ := r.style(); {
			case isFruitless:
				noteLookUp(ctx, server, printer, request)
			case style.Pretty && outcome == nil:
				ctx, cancel := context.WithTimeout(ctx, hintTimeout)
				defer cancel()
				noteLookUp(ctx, server, printer, request)
			}
		},
	}
}

// ReferencesListing lists the files that refer to a symbol.
func ReferencesListing(r *Runner, request *api.ReferencesRequest) *Listing[api.File] {
	return &Listing[api.File]{
		Runner: r, route: "references", request: request, paging: &request.Paging, show: (*render.Printer).File,
		page: func(ctx context.Context, server *Conn) (*page[api.File], error) {
			return filePage(server.References(ctx, request))
		},
	}
}

// AddFlags is AddRequestFlags for the listing's request, and also defines --all.
func (l *Listing[Entry]) AddFlags(arguments ...string) {
	l.AddRequestFlags(l.request, arguments...)
	l.cmd.Flags().BoolVar(&l.all, "all", false, "print every result, not only the first page (the default in a pipe)")
	l.cmd.Flags().BoolVar(&l.all, "stream", false, "the same as --all")
}

// Print prints the first page on a terminal, and streams every entry into a pipe. A paging flag selects pages for both.
func (l *Listing[Entry]) Print() error {
	return l.Run(func(ctx context.Context, server *Conn, printer *render.Printer) error {
		if l.paging.Context > 0 {
			printer.MarkGaps()
		}
		paged := slices.ContainsFunc([]string{"limit", "lines", "max-bytes", "cursor"}, l.cmd.Flags().Changed)
		isWhole := l.all || l.isSummary != nil && l.isSummary()
		printEntries := l.printStream
		if style, _ := l.style(); paged || style.Pretty && !isWhole {
			printEntries = l.printPages
		}
		err := printEntries(ctx, server, printer)
		if l.finish != nil && !l.JSON {
			l.finish(ctx, server, printer, err)
		}
		return err
	})
}

func (l *Listing[Entry]) printStream(ctx context.Context, server *Conn, printer *render.Printer) error {
	found := false
	end, err := server.Stream(ctx, l.route, l.request, func(line []byte) error {
		found = true
		if l.JSON {
			return printer.Raw(line)
		}
		var entry Entry
		if err := json.Unmarshal(line, &entry); err != nil {
			return err
		}
		return l.show(printer, &entry)
	})
	if err != nil {
		return err
	}
	l.base = end.Base
	if !l.JSON {
		noteUnresolved(printer, end.Unresolved)
		noteNothingCompared(printer, end.NothingCompared)
		printer.Suggest(end.Suggestion)
	} else if err := cmp.Or(printer.Flush(), PrintJSON(l.cmd.OutOrStdout(), end)); err != nil {
		return err
	}
	return outcome(nothingUnless(found), end.Coverage)
}

func (l *Listing[Entry]) printPages(ctx context.Context, server *Conn, printer *render.Printer) error {
	shown := 0
	truncated := false
	for {
		page, err := l.page(ctx, server)
		if err != nil {
			return err
		}
		l.paging.Cursor = page.next
		l.base = page.base
		// A page of references may be empty and still have a next one. That must not be reported as nothing found.
		if len(page.entries) == 0 && page.next != "" {
			continue
		}
		if err := l.printPage(printer, page); err != nil {
			return err
		}
		shown += len(page.entries)
		truncated = truncated || page.truncated
		// Half of a file's diff is no patch, so a pipe gets the rest.
		if style, _ := l.style(); page.next != "" && (l.all || page.endsInEntry && !style.Pretty && !l.JSON) {
			continue
		}
		if !l.JSON {
			noteUnresolved(printer, page.unresolved)
			noteNothingCompared(printer, page.nothingCompared)
			printer.Suggest(page.suggestion)
			l.noteMore(printer, shown, page, truncated)
		}
		return outcome(nothingUnless(shown > 0), page.response.GetCoverage())
	}
}

func (l *Listing[Entry]) printPage(printer *render.Printer, page *page[Entry]) error {
	if l.JSON {
		return PrintJSON(l.cmd.OutOrStdout(), page.response)
	}
	for i := range page.entries {
		if err := l.show(printer, &page.entries[i]); err != nil {
			return err
		}
		if file, ok := any(&page.entries[i]).(*api.File); ok && file.MoreLines {
			printer.MoreLines()
		}
	}
	return nil
}

func (l *Listing[Entry]) noteMore(printer *render.Printer, shown int, last *page[Entry], truncated bool) {
	next := last.next
	style, _ := l.style()
	switch {
	case next != "" && !style.Pretty:
		printer.Note("there are more files: add --all, or --cursor %s", next)
	case last.endsInEntry:
		printer.Note("This diff goes on: --all prints the rest.")
	case next != "":
		printer.Note("There are more files than these %d: --all prints them.", shown)
	case truncated && l.cmd.Flags().Changed("lines"):
		printer.Note("Some files have more lines than --lines lets through.")
	case truncated:
		printer.Note("Some files have more lines: --all prints them.")
	}
}

func noteUnresolved(printer *render.Printer, repos []string) {
	if len(repos) > 0 {
		printer.Note("No definition in %s, so uses there are guesses, matched by name.", strings.Join(repos, ", "))
	}
}

// filePage adapts the answer of /search or /references.
func filePage(answer *api.Page, err error) (*page[api.File], error) {
	if err != nil {
		return nil, err
	}
	return &page[api.File]{
		response:   answer,
		entries:    answer.Files,
		next:       answer.Next,
		unresolved: answer.Unresolved,
		suggestion: answer.Suggestion,
		truncated:  slices.ContainsFunc(answer.Files, func(file api.File) bool { return file.MoreLines }),
	}, nil
}
