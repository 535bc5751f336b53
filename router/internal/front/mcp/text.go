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
	// The default budget is about 3,000 of a model's tokens.
	defaultBudget, leastBudget, mostBudget = 12000, 2000, 100000
	// lastLineRoom is kept for the line that says how to go on.
	lastLineRoom = 250
	// maxRow cuts a line of code, and maxRepos a list of repos.
	maxRow   = 400
	maxRepos = 12
)

func budgetOf(maxBytes int) (int, error) {
	budget := cmp.Or(maxBytes, defaultBudget)
	if budget < leastBudget || budget > mostBudget {
		return 0, api.Errorf(api.OverLimit, "max_bytes must be from %d to %d", leastBudget, mostBudget)
	}
	return budget, nil
}

// A text is an answer as rows under headings, from which a window is cut to fit a budget.
type text struct {
	rows    []row
	heading string
	section int
}

type row struct {
	heading string
	section int
	text    string
}

// head starts a section. A window that opens inside it repeats the heading.
func (t *text) head(format string, args ...any) {
	t.heading = clip(fmt.Sprintf(format, args...), 2*maxRow)
	t.section++
}

func (t *text) add(format string, args ...any) {
	t.rows = append(t.rows, row{t.heading, t.section, clip(fmt.Sprintf(format, args...), 2*maxRow)})
}

func (t *text) addLines(lines string) {
	for line := range strings.Lines(lines) {
		t.add("%s", clip(strings.TrimRight(line, "\r\n"), maxRow))
	}
}

// window returns the rows from offset that fit, and says what is missing and how to get it.
func (t *text) window(offset, budget int, coverage api.Coverage, next string) string {
	var out strings.Builder
	if !coverage.Complete {
		fmt.Fprintf(&out, "INCOMPLETE: %d slices of the index could not be searched, so results may be missing.\n", len(coverage.Missing))
	}
	end := min(offset, len(t.rows))
	section := 0
	for _, row := range t.rows[end:] {
		line := row.text + "\n"
		if row.section != section {
			line = strings.TrimPrefix(row.heading+"\n", "\n") + line
			section = row.section
		}
		if end > offset && out.Len()+len(line)+len(next)+lastLineRoom > budget {
			break
		}
		out.WriteString(line)
		end++
	}
	switch {
	case end < len(t.rows):
		fmt.Fprintf(&out, "[Cut to fit max_bytes: %d more rows. Repeat the call with offset=%d generation=%d.]\n", len(t.rows)-end, end, coverage.Generation)
	case next != "":
		fmt.Fprintf(&out, "[More files follow. Repeat the call with offset=0 cursor=%s]\n", next)
	case len(t.rows) == 0:
		out.WriteString("Nothing found.\n")
	case offset >= len(t.rows):
		fmt.Fprintf(&out, "[There are only %d rows.]\n", len(t.rows))
	}
	return out.String()
}

// clip cuts text between characters, and says how much it left out.
func clip(text string, most int) string {
	if len(text) <= most {
		return strings.ToValidUTF8(text, "\uFFFD")
	}
	end := runeStart(text, most)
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
		return fmt.Sprintf("[%s and %d more; narrow with a repo: filter]", strings.Join(repos[:maxRepos], " "), len(repos)-maxRepos)
	}
	return "[" + strings.Join(repos, " ") + "]"
}

// oneLine keeps a path with a line end in it from passing for two rows.
func oneLine(path api.FilePath) string { return terminal.Safe(path.Path) }
