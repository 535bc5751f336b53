package reposync

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tine-search/tine/internal/strictyaml"
)

// maxErrors bounds the errors that are reported at once.
const maxErrors = 20

// A document reads the nodes of a YAML file, and collects its errors with their lines.
type document struct {
	file, dir string
	errs      []lineError
}

type lineError struct {
	line  int
	cause string
}

func (d *document) fail(node *yaml.Node, format string, args ...any) {
	d.errs = append(d.errs, lineError{node.Line, fmt.Sprintf(format, args...)})
}

func (d *document) check(node *yaml.Node, err error) {
	if err != nil {
		d.fail(node, "%v", err)
	}
}

func (d *document) err() error {
	slices.SortStableFunc(d.errs, func(a, b lineError) int { return cmp.Compare(a.line, b.line) })
	var errs []error
	for _, m := range d.errs[:min(len(d.errs), maxErrors)] {
		errs = append(errs, fmt.Errorf("%s:%d: %s", d.file, m.line, m.cause))
	}
	return errors.Join(errs...)
}

var yamlErrorPrefix = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)

// parseYAMLError splits a message of the YAML library into its line, if any, and its cause.
func parseYAMLError(message string) lineError {
	place := yamlErrorPrefix.FindStringSubmatch(message)
	line, _ := strconv.Atoi(place[1])
	return lineError{line: max(line, 1), cause: message[len(place[0]):]}
}

// parse returns the file's one document, or nil after a syntax error.
func (d *document) parse(text []byte) *yaml.Node {
	// This cannot fail: the decoders replace what they cannot read.
	text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	documents, err := strictyaml.Documents(text)
	if err != nil {
		d.errs = append(d.errs, locateSyntaxError(text, err))
		return nil
	}
	documents = slices.DeleteFunc(documents, func(node *yaml.Node) bool { return strictyaml.IsNull(node.Content[0]) })
	if len(documents) == 0 {
		return &yaml.Node{Kind: yaml.MappingNode, Line: 1}
	}
	if len(documents) > 1 {
		d.fail(documents[1].Content[0], "a second document starts here; the file must be one")
	}
	return documents[0].Content[0]
}

// locateSyntaxError finds a syntax error's line. The library gives that of the block around it, or none at all,
// so this looks for the shortest start of the file that fails in the same way.
func locateSyntaxError(text []byte, err error) lineError {
	starts := []int{0}
	for line := range bytes.Lines(text) {
		if !utf8.Valid(line) {
			return lineError{line: len(starts), cause: "this line is not UTF-8; save the file in that encoding"}
		}
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	m := parseYAMLError(err.Error())
	m.line = 1 + sort.Search(len(starts)-2, func(i int) bool {
		_, shorter := strictyaml.Documents(text[:starts[i+1]])
		return shorter != nil && shorter.Error() == err.Error()
	})
	// A malformed key is reported only on the next line.
	near := string(text[starts[max(m.line-2, 0)]:starts[m.line]])
	switch {
	case strings.Contains(m.cause, "anchor") || strings.Contains(m.cause, "alphabetic or numeric"):
		m.cause += " (a pattern that starts with * needs quotes)"
	case strings.Contains(near, "\t"):
		m.cause += " (YAML is indented with spaces, not tabs)"
	case strings.Contains(near, "\u00a0"):
		m.cause += " (there is a no-break space on this line or the one before)"
	case strings.Contains(near, "```"):
		m.cause += " (remove the Markdown fence)"
	}
	return m
}

// mapping returns the values of a mapping by their keys, which must be among the known ones.
func (d *document) mapping(node *yaml.Node, what string, known []string) map[string]*yaml.Node {
	node = strictyaml.Resolve(node)
	keys := strings.Join(known, ", ")
	mapping, ok := strictyaml.ReadMapping(node, known)
	if !ok {
		d.fail(node, "%s must be a mapping, with keys among %s", what, keys)
		return nil
	}
	for _, err := range mapping.Errors {
		if strings.HasPrefix(err.Error(), "line ") {
			d.errs = append(d.errs, parseYAMLError(err.Error()))
		} else {
			d.check(node, err)
		}
	}
	for _, key := range mapping.Unknown {
		// A URL with a password can end up as a key.
		shown, _, _ := strings.Cut(key.Name, "://")
		message := fmt.Sprintf("%s has no key %q; its keys are %s", what, shown, keys)
		d.errs = append(d.errs, lineError{key.KeyLine, message})
	}
	for key, value := range mapping.Values {
		mapping.Values[key] = strictyaml.Resolve(value)
	}
	return mapping.Values
}

// text returns a scalar. A missing one is empty.
func (d *document) text(node *yaml.Node, what string) string {
	text, ok := strictyaml.Scalar(node)
	if !ok {
		d.fail(node, "%s must be one piece of text", what)
		return "invalid"
	}
	return text
}

// items returns the items of a list. A single value counts as a list of one.
func items(node *yaml.Node) (resolved []*yaml.Node) {
	list, ok := strictyaml.List(node)
	if !ok {
		return []*yaml.Node{node}
	}
	for _, item := range list {
		resolved = append(resolved, strictyaml.Resolve(item))
	}
	return resolved
}
