// Package strictyaml walks the nodes of a YAML configuration file.
//
// Decoding into a struct would lose the line of each value. These functions keep the nodes, so that the caller can
// say where a mistake is, in words that suit its file.
package strictyaml

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Documents parses a file. Each document has its root as its only child, which is null if the document is empty.
func Documents(text []byte) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		document := new(yaml.Node)
		err := decoder.Decode(document)
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
}

// A Mapping is the content of a mapping node, with its merge keys (<<) applied.
type Mapping struct {
	// Values has the values of the known keys. They may be aliases.
	Values map[string]*yaml.Node
	// Unknown lists the other keys, sorted by name.
	Unknown []UnknownKey
	// Errors are the YAML library's, such as for a key that is given twice.
	Errors []error
}

// An UnknownKey is a key that the caller did not expect.
type UnknownKey struct {
	Name string
	// KeyLine is the same as ValueLine for a key that comes from a merge.
	KeyLine, ValueLine int
}

// ReadMapping reads a mapping that should have only the known keys. A null is an empty mapping.
// It reports false for any other node.
func ReadMapping(node *yaml.Node, known []string) (Mapping, bool) {
	node = Resolve(node)
	if node.Kind != yaml.MappingNode && !IsNull(node) {
		return Mapping{}, false
	}
	m := Mapping{Values: map[string]*yaml.Node{}}
	var values map[string]yaml.Node
	err := node.Decode(&values)
	if typeErr, ok := errors.AsType[*yaml.TypeError](err); ok {
		for _, message := range typeErr.Errors {
			m.Errors = append(m.Errors, errors.New(message))
		}
	} else if err != nil {
		m.Errors = append(m.Errors, err)
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value := values[key]
		if slices.Contains(known, key) {
			m.Values[key] = &value
			continue
		}
		unknown := UnknownKey{Name: key, KeyLine: value.Line, ValueLine: value.Line}
		for i := 0; i < len(node.Content); i += 2 {
			if node.Content[i].Value == key {
				unknown.KeyLine = node.Content[i].Line
			}
		}
		m.Unknown = append(m.Unknown, unknown)
	}
	return m, true
}

// Scalar returns a value as it was typed, so that the branch 14.0 is not the number 14. A missing or null value is
// empty. It reports false for a list or a mapping.
func Scalar(node *yaml.Node) (string, bool) {
	if IsNull(node) {
		return "", true
	}
	node = Resolve(node)
	if node.Kind != yaml.ScalarNode {
		return "", false
	}
	return strings.TrimSpace(node.Value), true
}

// List returns the items of a sequence, which may be aliases. A missing or null value is an empty list.
// It reports false for any other node.
func List(node *yaml.Node) ([]*yaml.Node, bool) {
	if IsNull(node) {
		return nil, true
	}
	node = Resolve(node)
	if node.Kind != yaml.SequenceNode {
		return nil, false
	}
	return node.Content, true
}

// Resolve returns the node that an alias refers to, and any other node as it is.
func Resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// IsNull reports whether a value is missing or null.
func IsNull(node *yaml.Node) bool {
	return node == nil || Resolve(node).Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}
