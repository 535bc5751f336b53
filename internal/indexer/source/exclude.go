package source

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"
)

// An exclude is one pattern in the syntax of .gitignore.
type exclude struct {
	// names has a pattern of path.Match for each component, or ** for any number of them.
	names       []string
	foldersOnly bool
}

// CheckExclude says what is wrong with a pattern for paths. The syntax is that of .gitignore, without negation.
func CheckExclude(pattern string) error {
	_, err := parseExclude(pattern)
	return err
}

var (
	// Git keeps a space at the end only if a backslash quotes it.
	trailingSpace = regexp.MustCompile(`(?s)^((?:\\.|[^\\])*?) *\r?$`)
	windowsPath   = regexp.MustCompile(`^(?:\\.|[^\\])*?\\\w`)
)

func parseExclude(pattern string) (exclude, error) {
	text := trailingSpace.ReplaceAllString(pattern, "$1")
	switch {
	case path.Clean("/"+text) == "/":
		return exclude{}, fmt.Errorf("exclude %q names no file or folder", pattern)
	case strings.HasPrefix(text, "!"):
		return exclude{}, fmt.Errorf(`exclude %q cannot be negated; write \! for a name that starts so`, pattern)
	case strings.IndexAny(text, "“”‘’„") == 0:
		return exclude{}, fmt.Errorf("exclude %q has curly quotes; use straight ones", pattern)
	case windowsPath.MatchString(text):
		return exclude{}, fmt.Errorf("exclude %q has a backslash that quotes nothing; separate folders with /", pattern)
	}
	e := exclude{foldersOnly: strings.HasSuffix(text, "/")}
	if text = strings.TrimRight(text, "/"); !strings.Contains(text, "/") {
		text = "**/" + text
	}
	for name := range strings.SplitSeq(path.Clean("/" + text)[1:], "/") {
		if len(name) >= 2 && strings.Trim(name, "*") == "" {
			if len(e.names) == 0 || e.names[len(e.names)-1] != "**" {
				e.names = append(e.names, "**")
			}
			continue
		}
		glob, err := translateGlob(name)
		if err != nil {
			return exclude{}, fmt.Errorf("exclude %q: %w", pattern, err)
		}
		e.names = append(e.names, glob)
	}
	// At the end, ** means all that is inside a folder, and not the folder.
	if last := len(e.names) - 1; e.names[last] == "**" {
		e.names[last] = "*"
	}
	return e, nil
}

// translateGlob rewrites git's bracket expressions, in which it differs from path.Match.
func translateGlob(name string) (string, error) {
	var glob strings.Builder
	for name != "" {
		size := 1
		switch name[0] {
		case '[':
			class, rest, err := translateClass(name[1:])
			if err != nil {
				return "", err
			}
			glob.WriteString(class)
			name = rest
			continue
		case '\\':
			size = min(2, len(name))
		}
		glob.WriteString(name[:size])
		name = name[size:]
	}
	_, err := path.Match(glob.String(), "")
	return glob.String(), err
}

var (
	namedClass   = regexp.MustCompile(`^\[:(\w*):\]`)
	namedClasses = map[string]string{
		"alnum": "0-9A-Za-z", "alpha": "A-Za-z", "blank": " \t", "cntrl": "\x00-\x1f\x7f", "digit": "0-9",
		"graph": "!-~", "lower": "a-z", "print": " -~", "punct": "!-/:-@[-`{-~", "space": " \t\n\r",
		"upper": "A-Z", "xdigit": "0-9A-Fa-f",
	}
)

// translateClass reads a bracket expression after its opening bracket, and returns what follows it.
func translateClass(text string) (class, rest string, _ error) {
	var out strings.Builder
	out.WriteByte('[')
	if strings.IndexAny(text, "!^") == 0 {
		out.WriteByte('^')
		text = text[1:]
	}
	// A closing bracket that comes first is a member.
	for first := true; text != ""; first = false {
		if text[0] == ']' && !first {
			return out.String() + "]", text[1:], nil
		}
		if named := namedClass.FindStringSubmatch(text); named != nil {
			if namedClasses[named[1]] == "" {
				return "", "", fmt.Errorf("there is no class %s", named[0])
			}
			out.WriteString(namedClasses[named[1]])
			text = text[len(named[0]):]
			continue
		}
		text = copyMember(&out, text)
		if len(text) > 1 && text[0] == '-' && text[1] != ']' {
			out.WriteByte('-')
			text = copyMember(&out, text[1:])
		}
	}
	return "", "", errors.New("syntax error in pattern: a [ is not closed")
}

// copyMember writes the first character of a text, quoted, and returns the rest.
func copyMember(out *strings.Builder, text string) string {
	text = strings.TrimPrefix(text, `\`)
	_, size := utf8.DecodeRuneInString(text)
	out.WriteString(`\` + text[:size])
	return text[size:]
}

// matches reports whether the pattern matches a path or one of its folders.
func (e exclude) matches(rest string, isFolder bool) bool {
	if len(e.names) == 0 {
		return rest != "" || isFolder || !e.foldersOnly
	}
	if rest == "" {
		return false
	}
	name, below, _ := strings.Cut(rest, "/")
	after := exclude{e.names[1:], e.foldersOnly}
	if e.names[0] == "**" {
		return after.matches(rest, isFolder) || e.matches(below, isFolder)
	}
	matched, _ := path.Match(e.names[0], name) // translateGlob has checked it.
	return matched && after.matches(below, isFolder)
}
