package querycmd

import (
	"cmp"
	"context"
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
}

// A page is what a Listing needs of one response.
type page[Entry any] struct {
	// response is printed by --json.
	response interface{ GetCoverage() api.Coverage }
	entries  []Entry
	next     string
	// truncated is set if a file has more matching lines than the page holds.
	truncated  bool
	unresolved []string
}

// SearchListing lists the files that match a query.
func SearchListing(r *Runner, request *api.SearchRequest) *Listing[api.File] {
	return &Listing[api.File]{
		Runner: r, route: "search", request: request, paging: &request.Paging, show: (*render.Printer).File,
		page: func(ctx context.Context, server *Conn) (*page[api.File], error) {
			return filePage(server.Search(ctx, request))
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

// DiffListing lists the files that differ between two repos.
func DiffListing(r *Runner, request *api.DiffRequest) *Listing[api.FileDiff] {
	return &Listing[api.FileDiff]{
		Runner: r, route: "diff", request: request, paging: &request.Paging, show: (*render.Printer).Diff,
		page: func(ctx context.Context, server *Conn) (*page[api.FileDiff], error) {
			diff, err := server.Diff(ctx, request)
			if err != nil {
				return nil, err
			}
			return &page[api.FileDiff]{response: diff, entries: diff.Files, next: diff.Next}, nil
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
		if style, _ := l.style(); paged || style.Pretty && !l.all {
			return l.printPages(ctx, server, printer)
		}
		return l.printStream(ctx, server, printer)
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
	if !l.JSON {
		noteUnresolved(printer, end.Unresolved)
	} else if err := cmp.Or(printer.Flush(), PrintJSON(l.cmd.OutOrStdout(), end)); err != nil {
		return err
	}
	return outcome(found, end.Coverage)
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
		// A page of references may be empty and still have a next one. That must not be reported as nothing found.
		if len(page.entries) == 0 && page.next != "" {
			continue
		}
		if err := l.printPage(printer, page); err != nil {
			return err
		}
		shown += len(page.entries)
		truncated = truncated || page.truncated
		if l.all && page.next != "" {
			continue
		}
		if !l.JSON {
			noteUnresolved(printer, page.unresolved)
			l.noteMore(printer, shown, page.next, truncated)
		}
		return outcome(shown > 0, page.response.GetCoverage())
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

func (l *Listing[Entry]) noteMore(printer *render.Printer, shown int, next string, truncated bool) {
	style, _ := l.style()
	switch {
	case next != "" && !style.Pretty:
		printer.Note("there are more files: add --all, or --cursor %s", next)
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
		truncated:  slices.ContainsFunc(answer.Files, func(file api.File) bool { return file.MoreLines }),
	}, nil
}
