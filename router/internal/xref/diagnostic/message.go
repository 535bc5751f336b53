package diagnostic

import (
	"regexp"
	"strings"
)

// The severities, as clang prints them. A fatal error counts as an error.
const (
	Error   = "error"
	Warning = "warning"
	Note    = "note"
	Remark  = "remark"
)

// A Message is one way to read what a user pasted.
type Message struct {
	// Text is what the format printed.
	Text string
	// Severity and Group are empty if the message does not show them. Group is the warning flag without its -W.
	Severity, Group string
	// IsPromoted says that -Werror made a warning an error.
	IsPromoted bool
}

var (
	colorPattern = regexp.MustCompile("\x1b\\[[0-9;]*[mK]")
	// severityPattern follows a place, as GCC, MSVC or vi write it, or a program's name, or nothing.
	severityPattern = regexp.MustCompile(`(?:^|: )\s*(?:fatal )?(error|warning|note|remark): `)
	// flagsPattern is [-Wgroup], [-Werror,-Wgroup,Category], [-ferror-limit=], or clang-tidy's name for a warning.
	flagsPattern = regexp.MustCompile(
		` \[((?:-[WR]|-pedantic|-ferror-limit=|clang-diagnostic-)[^\[\]]*|[A-Z][A-Za-z /-]+ Issue)\]$`)
)

// ParseMessage returns the ways to read a text, likeliest first. It takes the first line that has a severity, or else
// the first line. What looks like a prefix may also be the start of a message that quotes another.
func ParseMessage(pasted string) (readings []Message) {
	line := firstMessageLine(colorPattern.ReplaceAllString(pasted, ""))
	whole := Message{Text: line}
	if flags := flagsPattern.FindStringSubmatch(line); flags != nil {
		whole.Text = strings.TrimSpace(strings.TrimSuffix(line, flags[0]))
		whole.readFlags(flags[1])
	}
	if at := severityPattern.FindStringSubmatchIndex(whole.Text); at != nil {
		bare := whole
		bare.Severity = whole.Text[at[2]:at[3]]
		bare.Text = whole.Text[at[1]:]
		readings = append(readings, bare)
	}
	return append(readings, whole)
}

func firstMessageLine(text string) string {
	text = strings.TrimSpace(text)
	for line := range strings.Lines(text) {
		if severityPattern.MatchString(line) {
			return strings.TrimSpace(line)
		}
	}
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(line)
}

func (m *Message) readFlags(list string) {
	for flag := range strings.SplitSeq(list, ",") {
		if flag == "-Werror" || flag == "-warnings-as-errors" {
			m.IsPromoted = true
			continue
		}
		for _, prefix := range []string{"-W", "-R", "clang-diagnostic-"} {
			if group, found := strings.CutPrefix(flag, prefix); found && group != Error {
				m.Group, _, _ = strings.Cut(group, "=") // -Rpass=inline is in the group pass.
			}
		}
	}
}
