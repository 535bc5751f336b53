package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/terminal"
)

// Diff prints a file's patch. In a pipe its bytes are exact, for patch -p1.
func (p *Printer) Diff(file *api.FileDiff) error {
	if file.Skipped != "" {
		p.Note("%s is %s, and has no diff: %s", file.Raw(), file.Status, file.Skipped)
	}
	p.patch(file.RawDiff())
	return p.progress()
}

func (p *Printer) patch(diff string) {
	if !p.style.Pretty {
		p.printf("%s", diff)
		return
	}
	inHunks := false
	for line := range strings.Lines(diff) {
		colour := plain
		switch {
		case strings.HasPrefix(line, "@@"):
			colour, inHunks = cyan, true
		case !inHunks:
			colour = bold
		case line[0] == '+':
			colour = green
		case line[0] == '-':
			colour = red
		}
		p.printf("%s\n", p.paint(colour, strings.TrimSuffix(line, "\n")))
	}
}

// Comparison prints each variant's repos with its diff against the first, and then the repos that have none.
// The first variant's text is printed only on request, since it may be a whole file.
func (p *Printer) Comparison(comparison *api.Comparison, withText bool) {
	for i, variant := range comparison.Variants {
		heading := fmt.Sprintf("variant %d of %d: %s", i+1, len(comparison.Variants), strings.Join(variant.Repos, " "))
		p.printf("%s\n%s:%s\n", p.paint(yellow, heading), p.paint(magenta, variant.Raw()), p.paint(green, strconv.Itoa(variant.Line)))
		if i == 0 && withText {
			p.Content([]byte(strings.TrimSuffix(variant.Text, "\n") + "\n"))
		}
		p.patch(variant.Diff)
		p.printf("\n")
	}
	if len(comparison.Absent) > 0 {
		p.printf("%s\n", p.paint(yellow, "absent: "+strings.Join(comparison.Absent, " ")))
	}
}

// Content prints a file's bytes: exactly in a pipe, and made safe for a person.
func (p *Printer) Content(content []byte) {
	if p.style.Pretty {
		p.printf("%s", terminal.SafeLines(string(content)))
	} else {
		_, _ = p.out.Write(content)
	}
}
