package lsp

import (
	"regexp"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/terminal"
)

// markup builds a hover, in Markdown or as plain text. Text from a repo goes in code, where nothing is interpreted.
type markup struct {
	isMarkdown bool
	parts      []string
}

var (
	backticks = regexp.MustCompile("`+")
	// inlineSyntax matches the characters that are markup within a line, or that start an autolink.
	inlineSyntax = regexp.MustCompile("[\\\\`*_\\[\\]<>&~|$:@]")
)

// fenceFor returns more backticks than a text has in a row.
func fenceFor(text string, minLength int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		minLength = max(minLength, len(run)+1)
	}
	return strings.Repeat("`", minLength)
}

func (m *markup) block(language, text string) {
	text = terminal.SafeLines(text)
	if m.isMarkdown {
		fence := fenceFor(text, 3)
		text = fence + highlighting(language) + "\n" + text + "\n" + fence
	}
	m.parts = append(m.parts, text)
}

func highlighting(language string) string {
	switch detect.SyntaxOf(language) {
	case symbol.CFamily:
		return "cpp"
	case symbol.TableGen:
		return "tablegen"
	default:
		return "text"
	}
}

// paragraph adds one whose parts have gone through code or plain.
func (m *markup) paragraph(text string) { m.parts = append(m.parts, text) }

func (m *markup) code(text string) string {
	text = terminal.Safe(text)
	if !m.isMarkdown {
		return text
	}
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

func (m *markup) plain(text string) string {
	text = terminal.Safe(text)
	if !m.isMarkdown {
		return text
	}
	return inlineSyntax.ReplaceAllString(text, `\$0`)
}

func (m *markup) content() *protocol.MarkupContent {
	content := &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.Join(m.parts, "\n\n")}
	if m.isMarkdown {
		content.Kind = protocol.MarkupKindMarkdown
	}
	return content
}
