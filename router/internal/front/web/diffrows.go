package web

import (
	"strconv"
	"strings"
)

// A diff shows up to maxDiffRows rows on a page with others, and maxExpandedDiffRows on a page of its own.
const (
	maxDiffRows         = 300
	maxExpandedDiffRows = 5000
)

// A rowWindow picks the rows that a page shows of one diff, or of several that share its room.
type rowWindow struct {
	// It has room for some rows after the first start, and seen counts those that were offered so far.
	start, room, seen int
}

// expandedRows is the window of a diff that has a page to itself. The parameter "row" pages through it.
func (r *pageRequest) expandedRows() rowWindow {
	return rowWindow{start: r.number("row"), room: maxExpandedDiffRows}
}

// takes reports whether the next row is to be shown.
func (w *rowWindow) takes() bool {
	w.seen++
	return w.start < w.seen && w.seen <= w.start+w.room
}

// A restOfRows counts the rows before and after a window, and leads to them.
type restOfRows struct {
	Before, After int
	Earlier, More string
}

// rest is given the URL of the expanded window that starts after some rows.
func (w *rowWindow) rest(expanded func(row int) string) restOfRows {
	rest := restOfRows{Before: min(w.start, w.seen), After: max(w.seen-w.start-w.room, 0), More: expanded(0)}
	rest.Earlier = expanded(max(rest.Before-maxExpandedDiffRows, 0))
	if w.room == maxExpandedDiffRows {
		rest.More = expanded(w.start + w.room)
	}
	return rest
}

// A diffSection is the patch of one file or definition, in a diff that joins several.
type diffSection struct {
	text          string
	before, after diffStart
}

// A diffStart is where a side of a patch starts. The line is zero if that side is empty.
type diffStart struct {
	path string
	line int
}

func splitDiff(diff string) (sections []diffSection) {
	for diff != "" {
		section := diffSection{text: diff}
		if end := strings.Index(diff, "\ndiff --git "); end >= 0 {
			section.text = diff[:end+1]
		}
		diff = diff[len(section.text):]
		for line := range strings.Lines(section.text) {
			if header := hunkHeader.FindStringSubmatch(line); header != nil {
				section.before.line = parsePositive(header[1])
				section.after.line = parsePositive(header[2])
				break
			}
			if name, found := strings.CutPrefix(line, "--- "); found {
				section.before.path = headerPath(name)
			} else if name, found := strings.CutPrefix(line, "+++ "); found {
				section.after.path = headerPath(name)
			}
		}
		sections = append(sections, section)
	}
	return sections
}

// headerPath takes the quotes and the leading a/ or b/ off a name in a patch's header.
func headerPath(name string) string {
	name = strings.TrimSuffix(name, "\n")
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	_, path, _ := strings.Cut(name, "/")
	return path
}
