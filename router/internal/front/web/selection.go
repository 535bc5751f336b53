package web

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

// A selection is the parameter "line": LINE, LINE:COLUMN or FIRST-LAST. The zero value is none.
type selection struct{ first, last, column int }

// selectionPattern also takes what is copied from a code host's URL or a compiler's message. So does selection.js.
var selectionPattern = regexp.MustCompile(`^(?i)[#:]?L?(\d{1,9})(?:-L?(\d{1,9}))?(?::(\d{1,9}))?:?$`)

func readSelection(text string) selection {
	match := selectionPattern.FindStringSubmatch(strings.Join(strings.Fields(strings.ReplaceAll(text, ",", "")), ""))
	if match == nil || parsePositive(match[1]) == 0 {
		return selection{}
	}
	a := parsePositive(match[1])
	b := cmp.Or(parsePositive(match[2]), a)
	return selection{min(a, b), max(a, b), parsePositive(match[3])}
}

// lineNotice says why the line that was asked for is not shown. It is nil if it is.
func lineNotice(r *pageRequest, f file, own *api.Version, versions []api.Version) *notice {
	text := strings.TrimSpace(r.params.Get("line"))
	line := readSelection(text).first
	if text != "" && line == 0 {
		return &notice{
			Text:  fmt.Sprintf("“%.40s” is not a line number.", text),
			Cause: "Type one such as 120, or a range such as 120-130, in the box “Line”.",
		}
	}
	if line <= own.Lines || own.Skipped != "" {
		return nil
	}
	n := &notice{Text: fmt.Sprintf("In %s this file has %s, so there is no line %s.",
		f.repo, plural(own.Lines, "line"), comma(line))}
	if own.Lines > 0 {
		last := r.urlWith("line", strconv.Itoa(own.Lines)) + "#L" + strconv.Itoa(own.Lines)
		n.Steps = []link{{Label: "Go to the last line", URL: last}}
	}
	var longEnough []string
	for i := range versions {
		if versions[i].Lines >= line {
			longEnough = append(longEnough, versions[i].Repos...)
		}
	}
	n.ForksLabel = "These forks have that line:"
	n.Forks = listForks(longEnough, func(repo string) string { return lineURL(repo, f.path, line, 0) })
	return n
}
