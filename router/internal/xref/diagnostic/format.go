// Package diagnostic finds which of clang's diagnostics printed a message, by running its formats backwards.
//
// The format language is that of Diagnostic::FormatDiagnostic and of the TableGen back end that expands %sub.
package diagnostic

import "strings"

// maxNesting bounds the depth of braces. Anything deeper is read as one argument.
const maxNesting = 32

type partKind uint8

const (
	literal partKind = iota
	// argument is any text: %0, %q0, and every modifier that is not known.
	argument
	// ordinal is a number such as 2nd.
	ordinal
	// choice is one of its arms: %select, %plural, %diff and %s.
	choice
	// substitution is the format that text names.
	substitution
)

type part struct {
	kind partKind
	text string
	arms [][]part
}

// A Format is a parsed format string. Nothing changes it, so goroutines may share it.
type Format struct {
	// Text is the format as it was written.
	Text  string
	parts []part
	// required is the longest text that every message has. It rules out nearly all formats without matching them.
	required string
}

// ParseFormat never fails. It reads what is malformed as literal text.
func ParseFormat(text string) *Format {
	f := &Format{Text: text, parts: parseParts(text, 0, false)}
	for _, p := range f.parts {
		if p.kind == literal && len(p.text) > len(f.required) {
			f.required = strings.TrimSuffix(p.text, " ")
		}
	}
	return f
}

// parseParts reads a format or one arm of it. In the first arm of a %diff, $ stands for an argument.
func parseParts(text string, depth int, inDiff bool) (parts []part) {
	special := "%"
	if inDiff {
		special = "%$"
	}
	for text != "" {
		next := part{kind: literal}
		switch at := strings.IndexAny(text, special); {
		case at < 0:
			next.text = text
			text = ""
		case at > 0:
			next.text = text[:at]
			text = text[at:]
		case text[0] == '$':
			next.kind = argument
			text = text[1:]
		default:
			next, text = parseDirective(text[1:], depth)
		}
		parts = append(parts, next)
	}
	return parts
}

// parseDirective reads what follows a percent sign.
func parseDirective(text string, depth int) (_ part, rest string) {
	if text == "" {
		return part{kind: literal, text: "%"}, ""
	}
	if !isLetter(text[0]) && !isDigit(text[0]) {
		return part{kind: literal, text: text[:1]}, text[1:]
	}
	modifier, rest := cutModifier(text)
	body := ""
	if strings.HasPrefix(rest, "{") {
		end := scanTo(rest[1:], '}') + 1
		if end == len(rest) {
			return part{kind: literal, text: "%" + text}, ""
		}
		body = rest[1:end]
		rest = rest[end+1:]
	}
	rest = skipArgumentNumbers(rest, modifier)
	if depth == maxNesting {
		return part{kind: argument}, rest
	}
	return directive(modifier, body, depth+1), rest
}

// cutModifier cuts off a name such as select, and drops the <Name> of an enum_select.
func cutModifier(text string) (modifier, rest string) {
	end := 0
	for end < len(text) && (isLetter(text[end]) || text[end] == '_' || text[end] == '-') {
		end++
	}
	modifier = text[:end]
	rest = text[end:]
	if modifier == "enum_select" {
		_, rest, _ = strings.Cut(rest, ">")
	}
	return modifier, rest
}

// skipArgumentNumbers skips one digit, or the several that %diff and %sub take.
func skipArgumentNumbers(text, modifier string) string {
	if text == "" || !isDigit(text[0]) {
		return text
	}
	text = text[1:]
	for (modifier == "diff" || modifier == "sub") && len(text) > 1 && text[0] == ',' && isDigit(text[1]) {
		text = text[2:]
	}
	return text
}

func directive(modifier, body string, depth int) part {
	switch modifier {
	case "sub":
		return part{kind: substitution, text: body}
	case "ordinal":
		return part{kind: ordinal}
	case "s":
		return part{kind: choice, arms: [][]part{nil, {{kind: literal, text: "s"}}}}
	case "select", "enum_select", "plural", "diff":
		p := part{kind: choice}
		for i, arm := range splitArms(body) {
			p.arms = append(p.arms, parseParts(withoutLabel(arm, modifier), depth, modifier == "diff" && i == 0))
		}
		return p
	}
	return part{kind: argument}
}

// withoutLabel drops the condition of a %plural's arm, and the enumerator of an %enum_select's.
func withoutLabel(arm, modifier string) string {
	switch {
	case modifier == "plural":
		_, text, _ := strings.Cut(arm, ":")
		return text
	case modifier == "enum_select" && strings.HasPrefix(arm, "%") && strings.HasSuffix(arm, "}"):
		_, text, _ := strings.Cut(arm, "{")
		return strings.TrimSuffix(text, "}")
	}
	return arm
}

func splitArms(body string) (arms []string) {
	for {
		end := scanTo(body, '|')
		arms = append(arms, body[:end])
		if end == len(body) {
			return arms
		}
		body = body[end+1:]
	}
}

// scanTo returns the offset of the first mark outside any directive, or the length of the text.
// Only a brace that follows a modifier opens a level.
func scanTo(text string, mark byte) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case depth == 0 && c == mark:
			return i
		case depth > 0 && c == '}':
			depth--
		case c == '%' && i+1 < len(text):
			i++
			if !isLetter(text[i]) {
				continue
			}
			_, rest := cutModifier(text[i:])
			i = len(text) - len(rest) - 1
			if strings.HasPrefix(rest, "{") {
				depth++
			}
		}
	}
	return len(text)
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
