// Package synopsis gives the text that describes a declaration to a reader: its signature and its comment.
package synopsis

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// maxBytes bounds a signature or a comment. What is longer ends in an ellipsis.
const maxBytes = 4 << 10

// maxBytesBeforeName bounds what is read before a name, which may be the last of a million in one declaration.
const maxBytesBeforeName = 64 << 10

// Signature returns a declaration on one line, without its body, comments or member initializers.
// It starts at start, has its name at name, and ends with the token at end, if nothing ends it before.
func Signature(file *token.File, start, name, end int32) string {
	if name-start > maxBytesBeforeName {
		start = name
	}
	var tokens []token.Token
	lexer := token.NewLexer(file, start, min(int32(len(file.Text)), max(start, name)+maxBytes))
	depth := 0
	hasParameters := false
	for t := lexer.Next(); t.Kind != token.EOF; t = lexer.Next() {
		isAfterName := t.Offset > name
		isEnd := t.Offset >= end || t.Text == "{" || t.Text == ";" || t.Text == ":" && hasParameters
		if depth == 0 && isAfterName && isEnd {
			break
		}
		tokens = append(tokens, t)
		switch t.Text {
		case "(", "[":
			depth++
		case ")", "]":
			depth = max(depth-1, 0)
			hasParameters = hasParameters || isAfterName
		case "{", "}", ";":
			if !isAfterName && depth == 0 {
				// An earlier declaration on the line, or the body in `typedef struct {...} Name`.
				tokens = tokens[:0]
			}
		}
	}
	return Shorten(strings.TrimRight(tidy.Replace(token.Join(tokens)), " =,"))
}

// tidy drops the spaces that only line breaks made.
var tidy = strings.NewReplacer("( ", "(", " )", ")")

// MacroSignature returns the #define of the macro whose name is at an offset, without its body.
func MacroSignature(file *token.File, name int32) string {
	text := file.Text[name:min(len(file.Text), int(name)+maxBytes)]
	end := token.WordEnd(text, 0)
	if strings.HasPrefix(text[end:], "(") {
		end = max(end, strings.IndexByte(text, ')')+1)
	}
	return Shorten("#define " + tidy.Replace(token.Join(token.All(file, name, name+int32(end)))))
}

// Shorten makes a text valid UTF-8 of a bounded length.
func Shorten(text string) string {
	if len(text) <= maxBytes {
		return strings.ToValidUTF8(text, "\uFFFD")
	}
	return strings.ToValidUTF8(text[:maxBytes], "") + "…"
}

// Comment returns the comment directly above the line on which a declaration starts, or else the one that ends the line
// of its name, without the comment's own markers.
func Comment(file *token.File, firstLine, nameLine int) string {
	var lines []string
	inBlock := false
	for number := firstLine - 1; number > 0 && firstLine-number < maxBytes/8; number-- {
		start, end := file.Line(number)
		line := strings.TrimSpace(file.Text[start:min(end, start+maxBytes)])
		switch {
		case inBlock || strings.HasSuffix(line, "*/") && (strings.HasPrefix(line, "/*") || !strings.Contains(line, "/*")):
			inBlock = !strings.Contains(line, "/*")
		case strings.HasPrefix(line, "//"):
		case len(lines) == 0 && isAttribute(line):
			continue
		default:
			number = 0
			continue
		}
		lines = append(lines, stripMarkers(line))
	}
	slices.Reverse(lines)
	if len(lines) == 0 {
		lines = []string{stripMarkers(trailingComment(file, nameLine))}
	}
	return Shorten(strings.TrimSpace(strings.Join(lines, "\n")))
}

// isAttribute is true for a line such as [[nodiscard]] or NODISCARD, which may stand between a comment and its subject.
func isAttribute(line string) bool {
	return strings.HasPrefix(line, "[[") && strings.HasSuffix(line, "]]") ||
		line != "" && token.WordEnd(line, 0) == len(line) && strings.ToUpper(line) == line
}

func trailingComment(file *token.File, line int) string {
	start, end := file.Line(line)
	if tokens := token.All(file, start, min(end, start+maxBytes)); len(tokens) > 0 && end-start <= maxBytes {
		last := tokens[len(tokens)-1]
		return strings.TrimSpace(file.Text[int(last.Offset)+len(last.Text) : end])
	}
	return ""
}

func stripMarkers(line string) string {
	line = strings.TrimRight(strings.TrimSuffix(line, "*/"), " *\t\\")
	line = strings.TrimLeft(line, "/*")
	for _, marker := range []string{"!", "<", " "} {
		line = strings.TrimPrefix(line, marker)
	}
	return line
}
