package query

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// CompileRepoPattern compiles a name, a glob or an /expression/ as repo: does.
func CompileRepoPattern(source string) (Pattern, error) {
	if source == "" {
		return Pattern{}, errors.New("a repo pattern cannot be empty")
	}
	t := token{value: source}
	if kind, body := undelimit(source); kind == slashed {
		t = token{form: slashed, value: body}
	}
	return new(parser).pattern(t, repoPattern)
}

// ExactRepo returns a filter that selects the repo of this name and no other.
func ExactRepo(name string) string {
	if isGlob(name) {
		return "repo:" + exactly(name)
	}
	return "repo:" + Quote(name)
}

// ExactPath returns a filter that selects this path and no other.
func ExactPath(path string) string { return "path:" + exactly(path) }

func exactly(text string) string { return "/^" + quoteMeta(text) + "$/" }

// pattern compiles a filter's value: a /regular expression/ itself, and any other value with plain.
func (p *parser) pattern(t token, plain func(string) func(string) bool) (Pattern, error) {
	if t.form != slashed {
		return Pattern{Source: Quote(t.value), Match: plain(t.value)}, nil
	}
	if err := p.checkRegexp(t.value, false); err != nil {
		return Pattern{}, errorAt(t.offset, "%v", err)
	}
	return Pattern{Source: "/" + t.value + "/", Match: regexpMatcher(t.value)}, nil
}

// RequiredText returns a term that is found in every matching path, unless the path has LF or is not UTF-8.
func (p *Path) RequiredText() *Text {
	kind, value := undelimit(p.Source)
	if kind == slashed {
		return &Text{Pattern: value, IsRegexp: true}
	}
	if value = fromRoot(value); !isGlob(value) {
		return &Text{Pattern: value}
	}
	literals := strings.FieldsFunc(value, func(r rune) bool { return r == '*' || r == '?' })
	for i, text := range literals {
		// A slash after ** may stand for nothing.
		literals[i] = quoteMeta(strings.TrimPrefix(text, "/"))
	}
	return &Text{Pattern: strings.Join(literals, ".*"), IsRegexp: true}
}

func isGlob(value string) bool { return strings.ContainsAny(value, "*?") }

func repoPattern(value string) func(string) bool {
	if !isGlob(value) {
		return func(name string) bool { return name == value }
	}
	return globMatcher(value, ".")
}

// fromRoot drops the "/" or "./" with which a value may name the repo's root.
func fromRoot(value string) string {
	if rest, ok := strings.CutPrefix(value, "./"); ok {
		return rest
	}
	// A slash alone keeps the files in folders.
	return cmp.Or(strings.TrimPrefix(value, "/"), value)
}

func pathPattern(value string) func(string) bool {
	start := fromRoot(value)
	if !isGlob(value) {
		return func(path string) bool { return strings.Contains(path, value) || strings.HasPrefix(path, start) }
	}
	match := globMatcher(start, "[^/]")
	if strings.Contains(value, "/") {
		return match
	}
	if suffix := strings.TrimLeft(value, "*"); !isGlob(suffix) {
		return func(path string) bool { return strings.HasSuffix(path, suffix) }
	}
	return func(path string) bool { return match(path[strings.LastIndexByte(path, '/')+1:]) }
}

// globMatcher matches whole names. wild is the expression for a character that * and ? match.
func globMatcher(glob, wild string) func(string) bool {
	var expression strings.Builder
	var longest string
	for rest := glob; rest != ""; {
		var part string
		length := 1
		switch {
		case strings.HasPrefix(rest, "**/") && (rest == glob || glob[len(glob)-len(rest)-1] == '/'):
			part = "(?:.*/)?"
			length = 3
		case strings.HasPrefix(rest, "**"):
			part = ".*"
			length = 2
		case rest[0] == '*':
			part = wild + "*"
		case rest[0] == '?':
			part = wild
		default:
			if length = strings.IndexAny(rest, "*?"); length < 0 {
				length = len(rest)
			}
			part = quoteMeta(rest[:length])
			if length > len(longest) {
				longest = rest[:length]
			}
		}
		expression.WriteString(part)
		rest = rest[length:]
	}
	match := regexpMatcher("(?s)^" + expression.String() + "$")
	// The slash of a last **/ may stand for nothing.
	suffix := strings.TrimPrefix(glob[strings.LastIndexAny(glob, "*?")+1:], "/")
	// These tests reject most names far faster than the expression would.
	return func(name string) bool {
		return strings.HasSuffix(name, suffix) && strings.Contains(name, longest) && match(name)
	}
}

// regexpMatcher compiles a valid expression on first use: the router parses path filters, but never applies them.
func regexpMatcher(expression string) func(string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	return func(name string) bool { return compiled().MatchString(escapeInvalidUTF8(name)) }
}

// invalidByteBase is the start of the private-use characters that stand for the bytes of a name that are not UTF-8.
// Package regexp would read them all as U+FFFD, and no filter could tell two such paths apart.
const invalidByteBase = 0x10FE00

func escapeInvalidUTF8(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	var kept strings.Builder
	for name != "" {
		r, size := utf8.DecodeRuneInString(name)
		if r == utf8.RuneError && size == 1 {
			r = invalidByteBase + rune(name[0])
		}
		kept.WriteRune(r)
		name = name[size:]
	}
	return kept.String()
}

// quoteMeta writes an expression for text that can stand between slashes.
func quoteMeta(text string) string {
	var quoted strings.Builder
	for _, r := range regexp.QuoteMeta(escapeInvalidUTF8(text)) {
		switch {
		case r == '/':
			quoted.WriteString(`\/`)
		case r < ' ' || r >= invalidByteBase:
			fmt.Fprintf(&quoted, `\x{%x}`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return quoted.String()
}
