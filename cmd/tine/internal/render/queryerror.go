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

// AddCaret appends the query to a bad-query error, with a caret under the error's offset, and any suggestion.
func AddCaret(err error, query, filter string) error {
	failure, ok := errors.AsType[*api.Error](err)
	if !ok {
		return err
	}
	err = withCaret(err, failure, query, filter)
	if failure.Suggestion != "" {
		return fmt.Errorf("%w\n%s", err, api.DidYouMean(terminal.Safe(failure.Suggestion)))
	}
	return err
}

// withCaret leaves the error as it is if there are both a query and a filter, since the offset could be in either.
func withCaret(err error, failure *api.Error, query, filter string) error {
	text := query + filter
	if failure.Offset == nil || query != "" && filter != "" {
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
