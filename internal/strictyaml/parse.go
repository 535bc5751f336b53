package strictyaml

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/tine-search/tine/internal/textfile"
)

// An Error is a mistake at a line of a file.
type Error struct {
	Line  int
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Cause) }

var errorPrefix = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)

// SplitError takes the line out of a message of the YAML library. One that names none gets the given line.
func SplitError(err error, line int) *Error {
	place := errorPrefix.FindStringSubmatch(err.Error())
	if named, err := strconv.Atoi(place[1]); err == nil {
		line = named
	}
	return &Error{Line: line, Cause: err.Error()[len(place[0]):]}
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Parse returns a file's one document, or nil if it is empty. Its errors quote no value, since that may be a secret.
func Parse(raw []byte) (*yaml.Node, *Error) {
	text := []byte(lineEnds.Replace(string(textfile.Decode(raw))))
	documents, err := Documents(text)
	if err != nil {
		return nil, locateSyntaxError(text, err)
	}
	documents = slices.DeleteFunc(documents, func(node *yaml.Node) bool { return IsNull(node.Content[0]) })
	switch len(documents) {
	case 0:
		return nil, nil
	case 1:
		return documents[0], checkTypography(documents[0])
	}
	return nil, &Error{documents[1].Content[0].Line, "a second document starts here; the file must be one"}
}

// locateSyntaxError finds a syntax error's line. The library gives that of the block around it, or none at all,
// so this looks for the shortest start of the file that fails in the same way.
func locateSyntaxError(text []byte, err error) *Error {
	starts := []int{0}
	for line := range bytes.Lines(text) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return &Error{len(starts), "this line is not UTF-8; save the file in that encoding"}
		}
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	e := SplitError(err, 0)
	e.Line = 1 + sort.Search(len(starts)-2, func(i int) bool {
		_, shorter := Documents(text[:starts[i+1]])
		return shorter != nil && shorter.Error() == err.Error()
	})
	// A malformed key is reported only on the next line.
	near := string(text[starts[max(e.Line-2, 0)]:starts[e.Line]])
	switch {
	case strings.Contains(e.Cause, "anchor") || strings.Contains(e.Cause, "alphabetic or numeric"):
		e.Cause += " (a pattern that starts with * needs quotes)"
	case strings.Contains(near, "\t"):
		e.Cause += " (YAML is indented with spaces, not tabs)"
	case strings.Contains(near, "\u00a0"):
		e.Cause += " (there is a no-break space on this line or the one before)"
	case strings.Contains(near, "```"):
		e.Cause += " (remove the lines of ``` that were pasted with the text)"
	case strings.ContainsAny(near, curlyQuotes):
		e.Cause += " (there are curly quotes on this line or the one before; use straight ones)"
	}
	return e
}

const curlyQuotes = "“”„‘’‚«»"

// checkTypography refuses what a word processor, a mail or a web page puts in place of YAML's punctuation.
// YAML takes it for part of a name, which then matches nothing.
func checkTypography(node *yaml.Node) *Error {
	if node.Kind == yaml.ScalarNode && node.Style == 0 {
		first, _ := utf8.DecodeRuneInString(node.Value)
		invisible := strings.IndexFunc(node.Value, func(r rune) bool { return unicode.Is(unicode.Cf, r) })
		switch {
		case strings.ContainsRune(curlyQuotes, first) || strings.HasSuffix(node.Value, "”"):
			return &Error{node.Line, "this line has curly quotes; use straight ones"}
		case strings.ContainsRune("–—−•", first):
			return &Error{node.Line, fmt.Sprintf("this line has %q; an item of a list starts with a hyphen", first)}
		case first == '\u00a0' || strings.HasPrefix(node.Value, "-\u00a0") || strings.Contains(node.Value, ":\u00a0"):
			return &Error{node.Line, "this line has a no-break space, which YAML does not take for a space"}
		case invisible >= 0:
			r, _ := utf8.DecodeRuneInString(node.Value[invisible:])
			return &Error{node.Line, fmt.Sprintf("this line has the invisible character %U; type it again", r)}
		}
	}
	for _, child := range node.Content {
		if err := checkTypography(child); err != nil {
			return err
		}
	}
	return nil
}
