package render

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/terminal"
)

// aroundMistake is how many cells of a query are shown on each side of where it goes wrong.
const aroundMistake = 50

// PointAt adds to a bad query's error the query, with a mark under the place.
// With both a query and a filter, an offset could be into either, so the message stands alone.
func PointAt(err error, query, filter string) error {
	failure, _ := errors.AsType[*api.Error](err)
	text := query + filter
	if failure == nil || failure.Offset == nil || query != "" && filter != "" || *failure.Offset < 0 || *failure.Offset > len(text) {
		return err
	}
	shown := func(part string) string { return terminal.Safe(strings.ReplaceAll(part, "\t", " ")) }
	before := shown(text[:*failure.Offset])
	after := shown(text[*failure.Offset:])
	if excess := runewidth.StringWidth(before) - aroundMistake; excess > 0 {
		before = runewidth.TruncateLeft(before, excess, "…")
	}
	return fmt.Errorf("%w\n  %s%s\n  %s^", err, before, runewidth.Truncate(after, aroundMistake, "…"), strings.Repeat(" ", runewidth.StringWidth(before)))
}
