package querycmd

import (
	"context"

	"github.com/dustin/go-humanize/english"

	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
)

// DiffListing lists the files that differ between two repos.
func DiffListing(r *Runner, request *api.DiffRequest) *Listing[api.FileDiff] {
	var files, added, removed int
	listing := &Listing[api.FileDiff]{Runner: r, route: "diff", request: request, paging: &request.Paging}
	// A summary is of no use in part.
	listing.isSummary = func() bool { return request.View == api.ViewStat || request.View == api.ViewSymbols }
	listing.page = func(ctx context.Context, server *Conn) (*page[api.FileDiff], error) {
		diff, err := server.Diff(ctx, request)
		if err != nil {
			return nil, err
		}
		endsInFile := len(diff.Files) > 0 && diff.Files[len(diff.Files)-1].More && !request.Truncate
		return &page[api.FileDiff]{
			response: diff, entries: diff.Files, next: diff.Next, base: diff.Base, endsInEntry: endsInFile,
			nothingCompared: diff.NothingCompared,
		}, nil
	}
	listing.show = func(printer *render.Printer, file *api.FileDiff) error {
		if !file.Continued {
			files++
		}
		added += file.Added
		removed += file.Removed
		switch request.View {
		case api.ViewStat:
			return printer.DiffStat(file)
		case api.ViewSymbols:
			return printer.DiffSymbols(file)
		}
		return printer.Diff(file)
	}
	listing.finish = func(_ context.Context, _ *Conn, printer *render.Printer, _ error) {
		switch style, _ := r.style(); {
		case listing.base == "":
		case style.Pretty && listing.isSummary() && files > 0:
			printer.Note("%s against %s: %s, +%d -%d.",
				request.Repo, listing.base, english.Plural(files, "file", ""), added, removed)
		case request.Base == "":
			printer.Note("The base is %s, the nearest repo.", listing.base)
		}
	}
	return listing
}

func noteNothingCompared(printer *render.Printer, nothingCompared bool) {
	if nothingCompared {
		printer.Note(api.NothingComparedNote)
	}
}
