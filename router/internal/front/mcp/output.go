package mcp

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/terminal"
)

const (
	// A budget is the maximum size of a tool's result, in bytes. The default is about 3,000 of a model's tokens.
	defaultBudget = 12000
	minBudget     = 2000
	maxBudget     = 100000
	// footerBytes is reserved for the last line, which says how to continue.
	footerBytes = 250
	// maxRowBytes truncates a line of code, and maxRepos a list of repos.
	maxRowBytes = 400
	maxRepos    = 12
)

func budgetOf(maxBytes int) (int, error) {
	budget := cmp.Or(maxBytes, defaultBudget)
	if budget < minBudget || budget > maxBudget {
		return 0, api.Errorf(api.OverLimit, "max_bytes must be from %d to %d", minBudget, maxBudget)
	}
	return budget, nil
}

// An output is a tool's result as rows under headings, before it is cut to fit a budget.
type output struct {
	coverage api.Coverage
	// next is the cursor of the next page, if there is one.
	next string

	rows    []row
	heading string
	section int
}

type row struct {
	heading string
	section int
	text    string
}

// startSection sets the heading of the rows that follow. A result that starts inside the section repeats it.
func (o *output) startSection(format string, args ...any) {
	o.heading = truncate(fmt.Sprintf(format, args...), 2*maxRowBytes)
	o.section++
}

func (o *output) add(format string, args ...any) {
	o.rows = append(o.rows, row{o.heading, o.section, truncate(fmt.Sprintf(format, args...), 2*maxRowBytes)})
}

func (o *output) addLines(lines string) {
	for line := range strings.Lines(lines) {
		o.add("%s", truncate(strings.TrimRight(line, "\r\n"), maxRowBytes))
	}
}

// addWhole adds text that must not be cut, as several rows if it is long.
func (o *output) addWhole(text string) {
	for len(text) > 2*maxRowBytes {
		end := runeStart(text, 2*maxRowBytes)
		if space := strings.LastIndexByte(text[:end], ' '); space > 0 {
			end = space
		}
		o.add("%s", text[:end])
		text = text[end:]
	}
	o.add("%s", text)
}

// render returns the rows from offset that fit the budget, and a footer that says how to get the rest.
func (o *output) render(offset, budget int) string {
	var out strings.Builder
	if !o.coverage.Complete {
		fmt.Fprintf(&out, "INCOMPLETE: %d slices of the index could not be searched, so results may be missing.\n",
			len(o.coverage.Missing))
	}
	end := min(offset, len(o.rows))
	section := 0
	for _, row := range o.rows[end:] {
		line := row.text + "\n"
		if row.section != section {
			line = strings.TrimPrefix(row.heading+"\n", "\n") + line
			section = row.section
		}
		if end > offset && out.Len()+len(line)+len(o.next)+footerBytes > budget {
			break
		}
		out.WriteString(line)
		end++
	}
	switch {
	case end < len(o.rows):
		fmt.Fprintf(&out, "[Cut to fit max_bytes: %d more rows. Repeat the call with offset=%d generation=%d.]\n",
			len(o.rows)-end, end, o.coverage.Generation)
	case o.next != "":
		fmt.Fprintf(&out, "[More follow. Repeat the call with offset=0 cursor=%s]\n", o.next)
	case len(o.rows) == 0:
		out.WriteString("Nothing found.\n")
	case offset >= len(o.rows):
		fmt.Fprintf(&out, "[There are only %d rows.]\n", len(o.rows))
	}
	return out.String()
}

// truncate cuts text between characters, and says how much it left out.
func truncate(text string, limit int) string {
	if len(text) <= limit {
		return strings.ToValidUTF8(text, "\uFFFD")
	}
	end := runeStart(text, limit)
	return fmt.Sprintf("%s…[+%d bytes]", strings.ToValidUTF8(text[:end], "\uFFFD"), len(text)-end)
}

func runeStart(text string, at int) int {
	for back := 1; back < utf8.UTFMax && at > 0 && !utf8.RuneStart(text[at]); back++ {
		at--
	}
	return at
}

func repoList(repos []string) string {
	if len(repos) > maxRepos {
		listed := strings.Join(repos[:maxRepos], " ")
		return fmt.Sprintf("[%s and %d more; narrow with a repo: filter]", listed, len(repos)-maxRepos)
	}
	return "[" + strings.Join(repos, " ") + "]"
}

// escapePath keeps a path that contains a line end on one row.
func escapePath(path api.FilePath) string { return terminal.Safe(path.Path) }
