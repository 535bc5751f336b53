package enginetest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A file is one path of one repo.
type file struct {
	repo, path, text string
	traits
}

func (r repos) files() (files []*file) {
	for name, contents := range r {
		for path, content := range contents {
			text, _ := textOf(content)
			files = append(files, &file{repo: name, path: path, text: text, traits: paths[path]})
		}
	}
	return files
}

type span struct{ start, end int }

// A condition is a part of a query: how it is typed, and what it means.
type condition struct {
	source string
	// test says whether the condition holds for a file, and which matches make it so.
	test func(*file) (holds bool, matches []span)
}

func allOf(parts ...condition) condition { return combine(parts, " AND ", false) }

func anyOf(parts ...condition) condition { return combine(parts, " OR ", true) }

// combine has the decisive outcome if any part has. Its matches are those of the parts with its own outcome.
func combine(parts []condition, operator string, decisive bool) condition {
	return condition{"(" + sources(parts, operator) + ")", func(f *file) (bool, []span) {
		byOutcome := map[bool][]span{}
		for _, part := range parts {
			holds, matches := part.test(f)
			byOutcome[holds] = append(byOutcome[holds], matches...)
		}
		if matches, decided := byOutcome[decisive]; decided {
			return decisive, matches
		}
		return !decisive, byOutcome[!decisive]
	}}
}

func not(c condition) condition {
	return condition{"NOT " + c.source, func(f *file) (bool, []span) {
		holds, matches := c.test(f)
		return !holds, matches
	}}
}

func filter(source string, keeps func(*file) bool) condition {
	return condition{source, func(f *file) (bool, []span) { return keeps(f), nil }}
}

func sources(parts []condition, separator string) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.source
	}
	return strings.Join(texts, separator)
}

// findAll returns what an expression matches in text. If it has a group, that is the match and the rest is lookahead.
func findAll(expression, text string) (matches []span) {
	for _, at := range regexp.MustCompile(expression).FindAllStringSubmatchIndex(text, -1) {
		start, end := at[len(at)-2], at[len(at)-1]
		if start < len(text) || text != "" && !strings.HasSuffix(text, "\n") {
			matches = append(matches, span{start, end})
		}
	}
	return matches
}

// findWords tries, as grep -w does, shorter matches and then later ones. The expression must be greedy and unanchored.
func findWords(expression, text string) (matches []span) {
	isWord := func(r rune, _ int) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	next := regexp.MustCompile(expression)
	whole := regexp.MustCompile(`\A(?:` + expression + `)\z`)
	for from := 0; ; {
		at := next.FindStringIndex(text[from:])
		if at == nil {
			return matches
		}
		start := from + at[0]
		longest := from + at[1]
		_, size := utf8.DecodeRuneInString(text[start:])
		from = start + size
		for end := longest; end > start && !isWord(utf8.DecodeLastRuneInString(text[:start])); end-- {
			halves := string([]rune(text[start:end])) + string([]rune(text[end:longest]))
			atCharacter := halves == string([]rune(text[start:longest]))
			if atCharacter && !isWord(utf8.DecodeRuneInString(text[end:])) && whole.MatchString(text[start:end]) {
				matches = append(matches, span{start, end})
				from = end
				break
			}
		}
	}
}

var commentOrString = regexp.MustCompile(`//[^\n]*|(?s:/\*.*?(?:\*/|\z))|"[^"\n]*"`)

// regionAt names the kind of text at an offset.
func regionAt(f *file, offset int) string {
	if f.language != "Text" {
		for _, at := range commentOrString.FindAllStringIndex(f.text, -1) {
			if at[0] <= offset && offset < at[1] {
				return map[byte]string{'/': "comment", '"': "string"}[f.text[at[0]]]
			}
		}
	}
	return "code"
}

// A view says which of a file's lines an answer shows.
type view struct {
	afterLine, context int
	// maxLines bounds the matching lines, unless it is zero.
	maxLines int
}

// An excerpt is what an answer says of one file.
type excerpt struct {
	// lines are as in grep: "3:a «match»", and "4-context".
	lines    []string
	matching int
	more     bool
}

func (v view) excerpt(text string, matches []span) (e excerpt) {
	lines := slices.Collect(strings.Lines(text))
	marked := map[int]string{}
	start := 0
	hidden := len(lines) + 1
	for i, line := range lines {
		bare := withoutLineEnd(line)
		end := start + len(line)
		var inLine []span
		for _, m := range matches {
			if m.start < end && m.end > start || m.start == start || m.start == end && !strings.HasSuffix(line, "\n") {
				inLine = append(inLine, span{max(m.start-start, 0), min(m.end-start, len(bare))})
			}
		}
		start = end
		switch {
		case inLine == nil || i+1 <= v.afterLine:
		case v.maxLines > 0 && e.matching == v.maxLines:
			e.more = true
			hidden = min(hidden, i+1)
		default:
			e.matching++
			marked[i+1] = mark(bare, inLine)
		}
	}
	for number := v.afterLine + 1; number < hidden; number++ {
		if line, ok := marked[number]; ok {
			e.lines = append(e.lines, fmt.Sprintf("%d:%s", number, line))
			continue
		}
		for near := number - v.context; near <= number+v.context; near++ {
			if _, ok := marked[near]; ok {
				e.lines = append(e.lines, fmt.Sprintf("%d-%s", number, mark(withoutLineEnd(lines[number-1]), nil)))
				break
			}
		}
	}
	return e
}

func withoutLineEnd(line string) string {
	if bare, ok := strings.CutSuffix(line, "\n"); ok {
		return strings.TrimSuffix(bare, "\r")
	}
	return line
}

// mark puts «» around the stretches of a line that any span covers, and shows stray bytes as U+FFFD.
func mark(line string, spans []span) string {
	var marked strings.Builder
	inside := false
	for at, r := range line + "\n" {
		covered := slices.ContainsFunc(spans, func(s span) bool { return s.start <= at && at < s.end })
		if covered != inside {
			marked.WriteString(map[bool]string{true: "«", false: "»"}[covered])
		}
		inside = covered
		marked.WriteRune(r)
	}
	return strings.TrimSuffix(marked.String(), "\n")
}
