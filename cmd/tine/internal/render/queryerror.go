package render

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/terminal"
)

// caretContext is how many columns of a query are shown on each side of an error.
const caretContext = 50

// AddCaret appends the query to a bad-query error, with a caret under the error's offset.
// If there are both a query and a filter, the offset could be in either, so the error is left as it is.
func AddCaret(err error, query, filter string) error {
	failure, _ := errors.AsType[*api.Error](err)
	text := query + filter
	if failure == nil || failure.Offset == nil || query != "" && filter != "" {
		return err
	}
	if *failure.Offset < 0 || *failure.Offset > len(text) {
		return err
	}
	shown := func(part string) string { return terminal.Safe(strings.ReplaceAll(part, "\t", " ")) }
	before := shown(text[:*failure.Offset])
	after := shown(text[*failure.Offset:])
	if excess := runewidth.StringWidth(before) - caretContext; excess > 0 {
		before = runewidth.TruncateLeft(before, excess, "…")
	}
	after = runewidth.Truncate(after, caretContext, "…")
	indent := strings.Repeat(" ", runewidth.StringWidth(before))
	return fmt.Errorf("%w\n  %s%s\n  %s^", err, before, after, indent)
}
