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
