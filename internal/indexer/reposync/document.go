package reposync

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxMistakes is as many as a person wants to read at once.
const maxMistakes = 20

// A document reads the nodes of a YAML file, and gathers its mistakes with their lines.
type document struct {
	file, dir string
	mistakes  []mistake
}

type mistake struct {
	line  int
	cause string
}

func (d *document) fail(node *yaml.Node, format string, args ...any) {
	d.mistakes = append(d.mistakes, mistake{node.Line, fmt.Sprintf(format, args...)})
}

func (d *document) check(node *yaml.Node, err error) {
	if err != nil {
		d.fail(node, "%v", err)
	}
}

func (d *document) err() error {
	slices.SortStableFunc(d.mistakes, func(a, b mistake) int { return cmp.Compare(a.line, b.line) })
	var errs []error
	for _, m := range d.mistakes[:min(len(d.mistakes), maxMistakes)] {
		errs = append(errs, fmt.Errorf("%s:%d: %s", d.file, m.line, m.cause))
	}
	return errors.Join(errs...)
}

var yamlPlace = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)

// placed splits a message of the YAML library into its line, if any, and its cause.
func placed(message string) mistake {
	place := yamlPlace.FindStringSubmatch(message)
	line, _ := strconv.Atoi(place[1])
	return mistake{line: max(line, 1), cause: message[len(place[0]):]}
}

// parse returns the file's one document, or nil after a mistake.
func (d *document) parse(text []byte) *yaml.Node {
	text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text) // The decoders replace what they cannot read.
	roots, err := decodeAll(text)
	switch {
	case err != nil:
		d.mistakes = append(d.mistakes, locate(text, err))
		return nil
	case len(roots) == 0:
		return &yaml.Node{Kind: yaml.MappingNode, Line: 1}
	case len(roots) > 1:
		d.fail(roots[1], "a second document starts here; the file must be one")
	}
	return roots[0]
}

func decodeAll(text []byte) (roots []*yaml.Node, err error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		if !isNull(node.Content[0]) {
			roots = append(roots, node.Content[0])
		}
	}
}

// locate finds a syntax error's line. The library gives that of the block around it, or none at all,
// so this looks for the shortest start of the file that fails in the same way.
func locate(text []byte, err error) mistake {
	starts := []int{0}
	for line := range bytes.Lines(text) {
		if !utf8.Valid(line) {
			return mistake{line: len(starts), cause: "this line is not UTF-8; save the file in that encoding"}
		}
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	m := placed(err.Error())
	m.line = 1 + sort.Search(len(starts)-2, func(i int) bool {
		_, shorter := decodeAll(text[:starts[i+1]])
		return shorter != nil && shorter.Error() == err.Error()
	})
	// A key that is not one shows only on the line after it.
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

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// mapping returns the values of a mapping by their keys, which must be among the known.
func (d *document) mapping(node *yaml.Node, what string, known []string) map[string]*yaml.Node {
	if node = resolved(node); node.Kind != yaml.MappingNode && !isNull(node) {
		d.fail(node, "%s must be a mapping, with keys among %s", what, strings.Join(known, ", "))
		return nil
	}
	var values map[string]yaml.Node
	err := node.Decode(&values)
	if typeErr, ok := errors.AsType[*yaml.TypeError](err); ok {
		for _, message := range typeErr.Errors {
			d.mistakes = append(d.mistakes, placed(message))
		}
	} else {
		d.check(node, err)
	}
	fields := make(map[string]*yaml.Node, len(values))
	for key, value := range values {
		if slices.Contains(known, key) {
			fields[key] = resolved(&value)
			continue
		}
		place := &value
		for i := 0; i < len(node.Content); i += 2 {
			if node.Content[i].Value == key {
				place = node.Content[i]
			}
		}
		// A URL with a password can end up as a key.
		shown, _, _ := strings.Cut(key, "://")
		d.fail(place, "%s has no key %q; its keys are %s", what, shown, strings.Join(known, ", "))
	}
	return fields
}

// text returns a value as it was typed, so that the branch 14.0 is not the number 14. A missing one is empty.
func (d *document) text(node *yaml.Node, what string) string {
	if node == nil || isNull(node) {
		return ""
	}
	if node.Kind != yaml.ScalarNode {
		d.fail(node, "%s must be one piece of text", what)
		return "invalid"
	}
	return strings.TrimSpace(node.Value)
}

// items takes a lone value for a list of one.
func items(node *yaml.Node) (list []*yaml.Node) {
	if isNull(node) {
		return nil
	}
	if node.Kind != yaml.SequenceNode {
		return []*yaml.Node{node}
	}
	for _, item := range node.Content {
		list = append(list, resolved(item))
	}
	return list
}
