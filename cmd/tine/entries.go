package main

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json" // Several times faster than the standard one, which a pipe would wait for.

	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
)

// A listing is a question whose entries come in pages or as a stream.
type listing[Entry any] struct {
	*asking
	route    string
	question api.Request
	paging   *api.Paging
	all      bool
	// page asks for the page that paging describes.
	page func(context.Context, *remote) (*page[Entry], error)
	show func(*render.Printer, *Entry) error
}

// A page is an answer's document, with what a listing needs of it.
type page[Entry any] struct {
	document   any
	entries    []Entry
	next       string
	cut        bool
	unresolved []string
	coverage   api.Coverage
}

func (l *listing[Entry]) addFlags(arguments ...string) {
	l.addParameterFlags(l.question, arguments...)
	l.cmd.Flags().BoolVar(&l.all, "all", false, "print everything, as is done in a pipe, not the first page")
	l.cmd.Flags().BoolVar(&l.all, "stream", false, "the same as --all")
}

// print gives a person a page and a pipe the stream. A flag that shapes a page asks for pages anywhere.
func (l *listing[Entry]) print() error {
	return l.run(func(ctx context.Context, server *remote, printer *render.Printer) error {
		if l.paging.Context > 0 {
			printer.MarkGaps()
		}
		shaped := slices.ContainsFunc([]string{"limit", "lines", "max-bytes", "cursor"}, l.cmd.Flags().Changed)
		if style, _ := l.style(); shaped || style.Pretty && !l.all {
			return l.printPages(ctx, server, printer)
		}
		return l.printStream(ctx, server, printer)
	})
}

func (l *listing[Entry]) printStream(ctx context.Context, server *remote, printer *render.Printer) error {
	found := false
	end, err := server.Stream(ctx, l.route, l.question, func(line []byte) error {
		found = true
		if l.json {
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
	if !l.json {
		noteUnresolved(printer, end.Unresolved)
	} else if err := cmp.Or(printer.Flush(), printJSON(l.cmd.OutOrStdout(), end)); err != nil {
		return err
	}
	return outcome(found, end.Coverage)
}

func (l *listing[Entry]) printPages(ctx context.Context, server *remote, printer *render.Printer) error {
	shown := 0
	cut := false
	for {
		page, err := l.page(ctx, server)
		if err != nil {
			return err
		}
		// A page of references may end before its first hit, which must not read as "none".
		if l.paging.Cursor = page.next; len(page.entries) == 0 && page.next != "" {
			continue
		}
		if err := l.printPage(printer, page); err != nil {
			return err
		}
		shown = shown + len(page.entries)
		cut = cut || page.cut
		if l.all && page.next != "" {
			continue
		}
		if !l.json {
			noteUnresolved(printer, page.unresolved)
			l.noteMore(printer, shown, page.next, cut)
		}
		return outcome(shown > 0, page.coverage)
	}
}

func (l *listing[Entry]) printPage(printer *render.Printer, page *page[Entry]) error {
	if l.json {
		return printJSON(l.cmd.OutOrStdout(), page.document)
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

func (l *listing[Entry]) noteMore(printer *render.Printer, shown int, next string, cut bool) {
	style, _ := l.style()
	switch {
	case next != "" && !style.Pretty:
		printer.Note("there are more files: add --all, or --cursor %s", next)
	case next != "":
		printer.Note("There are more files than these %d: --all prints them.", shown)
	case cut && l.cmd.Flags().Changed("lines"):
		printer.Note("Some files have more lines than --lines lets through.")
	case cut:
		printer.Note("Some files have more lines: --all prints them.")
	}
}

func noteUnresolved(printer *render.Printer, repos []string) {
	if len(repos) > 0 {
		printer.Note("No definition in %s, so uses there are matched by name.", strings.Join(repos, ", "))
	}
}

// filePage adapts the answer of /search or /references.
func filePage(answer *api.Page, err error) (*page[api.File], error) {
	if err != nil {
		return nil, err
	}
	return &page[api.File]{
		document: answer, entries: answer.Files, next: answer.Next, unresolved: answer.Unresolved, coverage: answer.Coverage,
		cut: slices.ContainsFunc(answer.Files, func(file api.File) bool { return file.MoreLines }),
	}, nil
}
