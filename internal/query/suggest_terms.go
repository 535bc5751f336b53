package query

import (
	"regexp"
	"strings"
)

var (
	excludedTerm  = regexp.MustCompile(`^[-!](?:[\pL_]|["/(].)`)
	fileGlob      = regexp.MustCompile(`^\*\.(?:\w+|\{[\w,]+\}|\[\w+\])$`)
	flaggedRegexp = regexp.MustCompile(`^/(.+)/([gim]{1,3})$`)
	// expression matches what is common in a regular expression, and rare in code that has no spaces.
	expression = regexp.MustCompile(
		`^\^.|.\$$|\.[*+]|\\[bdsSwW<>.()\[\]*+|?]|[\w)]\|[\w(]|\[\^|\[\w-\w|[\])][*+]|\(\?|\[\[:|\w\{\d+(?:,\d*)?\}|\w\?\w`)
	wildcard = regexp.MustCompile(`^[\w:]*(?:\*[\w:]*)+$`)
	// basicSyntax turns what grep takes without -E into RE2.
	basicSyntax = strings.NewReplacer(`\|`, "|", `\<`, `\b`, `\>`, `\b`, `\\`, `\\`)
	slashEscape = strings.NewReplacer(`\\`, `\\`, `\/`, `\/`, "/", `\/`)
)

// hasMarks reports whether text has any punctuation that a pattern of a mistake needs. Most words have none, and
// this is far quicker than the patterns.
func hasMarks(text string) bool { return strings.ContainsAny(text, `^$.,!?*+|\/()[]{}`) }

// slashes writes an expression as a query does.
func slashes(expression string) string { return "/" + slashEscape.Replace(expression) + "/" }

// fixKeyword spells AND, OR and NOT as we do.
func fixKeyword(w wordAt) string {
	if w.isFirst && w.isLast {
		return w.text
	}
	isBetween := !w.isFirst && !w.isLast
	switch lower := strings.ToLower(w.text); {
	case isBetween && (lower == "or" || lower == "|" || lower == "||"):
		return "OR"
	case isBetween && (lower == "and" || lower == "&&"):
		return "AND"
	case !w.isLast && lower == "not":
		return "NOT"
	case fileGlob.MatchString(w.text):
		return fixPattern("path:", w.text)
	}
	if key, _, _ := cutKey(w.text); key == "" && excludedTerm.MatchString(w.text) {
		return "NOT " + w.text[1:]
	}
	return w.text
}

// fixTerm puts slashes around a term that looks like a regular expression or has wildcards.
func fixTerm(w wordAt) string {
	key, _, _ := cutKey(w.text)
	kind, body := undelimit(w.text)
	if key != "" || kind == slashed || !hasMarks(body) {
		return w.text
	}
	if parts := flaggedRegexp.FindStringSubmatch(w.text); parts != nil {
		if strings.Contains(parts[2], "i") {
			return "/(?i)" + parts[1] + "/"
		}
		return "/" + parts[1] + "/"
	}
	switch {
	case expression.MatchString(body):
		return slashes(basicSyntax.Replace(body))
	case kind == bare && wildcard.MatchString(body):
		parts := strings.FieldsFunc(body, func(r rune) bool { return r == '*' })
		if len(parts) == 1 {
			return parts[0]
		}
		if len(parts) > 1 {
			return slashes(strings.Join(parts, `\w*`))
		}
	}
	return w.text
}

// nameInProse matches a name with the empty parentheses or the punctuation that a sentence gives it.
var nameInProse = regexp.MustCompile(`^([\w:]*\w)(?:(\()\)[.,?!]?|[.,?!])$`)

// loosen drops what a sentence adds to a name, lets a glob start in any folder, and takes a bad expression for text.
func loosen(w wordAt) string {
	key, _, value := cutKey(w.text)
	kind, body := undelimit(value)
	switch {
	case !hasMarks(value):
	case key == "" && kind == slashed:
		if new(parser).checkRegexp(body, true) != nil {
			return Quote(body)
		}
	case key == "":
		if parts := nameInProse.FindStringSubmatch(w.text); parts != nil {
			return parts[1] + parts[2]
		}
	case key == "path" || key == "file":
		if kind == bare && isGlob(value) && strings.Contains(value, "/") && !strings.ContainsAny(value[:1], "*./") {
			return strings.TrimSuffix(w.text, value) + "**/" + value
		}
	}
	return w.text
}
