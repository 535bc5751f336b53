package reposync

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tine-search/tine/internal/strictyaml"
)

// maxErrors bounds the errors that are reported at once.
const maxErrors = 20

// A document reads the nodes of a YAML file, and collects its errors with their lines.
type document struct {
	file, dir string
	errs      []*strictyaml.Error
}

func (d *document) fail(node *yaml.Node, format string, args ...any) {
	d.errs = append(d.errs, &strictyaml.Error{Line: node.Line, Cause: fmt.Sprintf(format, args...)})
}

func (d *document) check(node *yaml.Node, err error) {
	if err != nil {
		d.fail(node, "%v", err)
	}
}

func (d *document) err() error {
	slices.SortStableFunc(d.errs, func(a, b *strictyaml.Error) int { return cmp.Compare(a.Line, b.Line) })
	var errs []error
	for _, m := range d.errs[:min(len(d.errs), maxErrors)] {
		errs = append(errs, fmt.Errorf("%s:%d: %s", d.file, m.Line, m.Cause))
	}
	return errors.Join(errs...)
}

// parse returns the file's one document, or nil after a syntax error.
func (d *document) parse(text []byte) *yaml.Node {
	root, err := strictyaml.Parse(text)
	switch {
	case err != nil:
		d.errs = append(d.errs, err)
		return nil
	case root == nil:
		return &yaml.Node{Kind: yaml.MappingNode, Line: 1}
	}
	return root.Content[0]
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
		d.errs = append(d.errs, strictyaml.SplitError(err, node.Line))
	}
	for _, key := range mapping.Unknown {
		// A URL with a password can end up as a key.
		shown, _, _ := strings.Cut(key.Name, "://")
		message := fmt.Sprintf("%s has no key %q; its keys are %s", what, shown, keys)
		d.errs = append(d.errs, &strictyaml.Error{Line: key.KeyLine, Cause: message})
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
func (d *document) items(node *yaml.Node) (resolved []*yaml.Node) {
	list, ok := strictyaml.List(node)
	if !ok && node.Style == 0 && (strings.HasPrefix(node.Value, "-") || strings.Contains(node.Value, ", ")) {
		d.fail(node, `this is one value; write a list as [a, b] or with "- " before each item, or put the value in quotes`)
		return nil
	}
	if !ok {
		return []*yaml.Node{node}
	}
	for _, item := range list {
		resolved = append(resolved, strictyaml.Resolve(item))
	}
	return resolved
}
