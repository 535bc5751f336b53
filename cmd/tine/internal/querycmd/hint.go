package querycmd

import (
	"context"
	"strings"
	"time"

	"github.com/tine-search/tine/cmd/tine/internal/render"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/pasted"
)

// hintTimeout is how long a user who has hits waits for a hint. The first look-up of a kind takes seconds.
const hintTimeout = 200 * time.Millisecond

// noteLookUp names the command that answers a query better than a search, if there is one. It is only a hint,
// so a look-up that fails is not reported.
func noteLookUp(ctx context.Context, server *Conn, printer *render.Printer, request *api.SearchRequest) {
	text := strings.TrimSpace(request.Query)
	if pasted.IsPlace(text) && notePlace(ctx, server, printer, request) && !pasted.IsMessage(text) {
		return
	}
	switch {
	case pasted.MayBeMessage(text, 2):
		found, err := server.Diagnostic(ctx, &api.DiagnosticRequest{At: request.At, Text: text, Limit: 1})
		if err == nil && found.IsConvincing() {
			printer.Note("This is the message of %s: see 'tine diagnostic'.", found.Symbols[0].Name)
		}
	case pasted.MayBeSpelling(text):
		found, err := server.Definition(ctx, &api.DefinitionRequest{At: request.At, Subject: api.Subject{Symbol: text}})
		if err == nil && len(found.Symbols) > 0 && found.Symbols[0].Name != text {
			printer.Note("In the source this is %s: see 'tine def' and 'tine refs'.", found.Symbols[0].Name)
		}
	}
}

// notePlace says where a query that is a place leads, and reports whether it leads anywhere.
func notePlace(ctx context.Context, server *Conn, printer *render.Printer, request *api.SearchRequest) bool {
	found, err := server.Locate(ctx, &api.LocateRequest{At: request.At, Text: request.Query, Limit: 1})
	if err != nil {
		return false
	}
	place := found.Likeliest()
	switch {
	case place == nil:
		return false
	case place.IsCertain() && place.Total == 1:
		file := &place.Files[0]
		printer.Note("This points at %s:%s:%d: see 'tine locate'.", file.Repo, file.Path, place.Line)
	default:
		printer.Note("This looks like a place: see 'tine locate'.")
	}
	return true
}
