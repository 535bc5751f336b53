package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/internal/terminal"
)

// Diff prints a file's patch. In a pipe its bytes are exact, for patch -p1.
func (p *Printer) Diff(file *api.FileDiff) error {
	if file.Skipped != "" {
		// This is diff's wording, which patch ignores.
		p.printf("Files a/%[1]s and b/%[1]s differ (%s)\n", p.colorize(plain, file.Raw()), file.Skipped)
	}
	if file.Note != "" && p.style.Pretty {
		p.printf("%s: %s\n", p.colorize(magenta, file.Raw()), p.colorize(yellow, file.Note))
	}
	p.patch(file.RawDiff(), file.Continued)
	return p.endEntry()
}

// patch prints a diff, or a part that starts after its header.
func (p *Printer) patch(diff string, inHunks bool) {
	if !p.style.Pretty {
		p.printf("%s", diff)
		return
	}
	for line := range strings.Lines(diff) {
		color := plain
		switch {
		case strings.HasPrefix(line, "@@"):
			color = cyan
			inHunks = true
		case !inHunks:
			color = bold
		case line[0] == '+':
			color = green
		case line[0] == '-':
			color = red
		}
		p.printf("%s\n", p.colorize(color, strings.TrimSuffix(line, "\n")))
	}
}

// Comparison prints each variant's repos with its diff against the first, and then the repos that have none.
// The first variant's text is printed only on request, since it may be a whole file.
func (p *Printer) Comparison(comparison *api.Comparison, withText bool) {
	if comparison.Name != "" {
		p.printf("%s\n\n", p.colorize(bold, comparison.Name))
	}
	for i, variant := range comparison.Variants {
		repos := strings.Join(variant.Repos, " ")
		p.printf("%s\n", p.colorize(yellow, fmt.Sprintf("variant %d of %d: %s", i+1, len(comparison.Variants), repos)))
		for _, piece := range symbolview.Pieces(&variant) {
			p.piecePlaces(&piece)
			if i == 0 && withText && variant.Skipped == "" {
				p.Content([]byte(strings.TrimSuffix(piece.Text, "\n") + "\n"))
			}
		}
		if variant.Skipped != "" {
			p.printf("no text: %s\n", variant.Skipped)
		}
		if variant.Note != "" {
			p.printf("%s\n", variant.Note)
		}
		p.patch(variant.Diff, false)
		p.printf("\n")
	}
	if len(comparison.Variants) == 0 {
		p.Note(api.NotFoundNote)
	} else if len(comparison.Absent) > 0 {
		p.printf("%s\n", p.colorize(yellow, "absent: "+strings.Join(comparison.Absent, " ")))
	}
	if comparison.IsOfTableGen() {
		p.Note("This compares text. For the evaluated fields: tine record %s --differing", comparison.Name)
	}
	if len(comparison.Others) > 0 {
		p.Note("The symbol could also mean %s.", strings.Join(comparison.Others, ", "))
	}
}

// piecePlaces names the repos only if they have the piece at different paths.
func (p *Printer) piecePlaces(piece *symbolview.Piece) {
	for _, file := range piece.Files {
		repos := ""
		if len(piece.Files) > 1 {
			repos = " in " + strings.Join(file.Repos, " ")
		}
		p.printf("%s:%s%s\n", p.colorize(magenta, file.Raw()), p.colorize(green, strconv.Itoa(file.Line)), repos)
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
