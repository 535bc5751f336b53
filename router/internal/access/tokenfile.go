package access

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tine-search/tine/internal/strictyaml"
)

// An entry of the token file gives a token, or the users that match a name, some repos.
type entry struct {
	name string
	// hash is that of a token's secret. It is zero for users.
	hash  [sha256.Size]byte
	repos []string
	// rate is in requests a second. Zero takes the server's default.
	rate  float64
	burst int
}

type tokenFile struct{ tokens, users []entry }

// parseFile reads a token file strictly, since an ignored setting might be one that restricts access.
// Its errors never quote a sha256, where a secret may have been pasted by mistake.
func parseFile(content []byte) (*tokenFile, error) {
	root, syntaxErr := strictyaml.Parse(content)
	if syntaxErr != nil {
		return nil, syntaxErr
	}
	if root == nil {
		return nil, errors.New(`it is empty; to admit nobody, write "tokens: []"`)
	}
	lists, err := fields(root.Content[0], "tokens", "users")
	if err != nil {
		return nil, err
	}
	file := &tokenFile{}
	if file.tokens, err = parseEntries(lists, "tokens", "name", "sha256", "repos", "rate", "burst"); err != nil {
		return nil, err
	}
	if file.users, err = parseEntries(lists, "users", "name", "repos", "rate", "burst"); err != nil {
		return nil, err
	}
	return file, nil
}

func parseEntries(lists map[string]*yaml.Node, key string, allowed ...string) ([]entry, error) {
	items, ok := strictyaml.List(lists[key])
	if !ok {
		return nil, errorAt(strictyaml.Resolve(lists[key]), `%s must be a list, each entry starting with "- name:"`, key)
	}
	var entries []entry
	names := map[string]bool{}
	hashes := map[[sha256.Size]byte]string{}
	for _, item := range items {
		parsed, err := parseEntry(item, allowed)
		if err != nil {
			return nil, err
		}
		if names[parsed.name] {
			return nil, errorAt(item, "%q is listed twice", parsed.name)
		}
		if other, taken := hashes[parsed.hash]; taken && slices.Contains(allowed, "sha256") {
			return nil, errorAt(item, "%q has the same sha256 as %q", parsed.name, other)
		}
		names[parsed.name] = true
		hashes[parsed.hash] = parsed.name
		entries = append(entries, parsed)
	}
	return entries, nil
}

func parseEntry(item *yaml.Node, allowed []string) (parsed entry, err error) {
	values, err := fields(item, allowed...)
	if err != nil {
		return parsed, err
	}
	parsed.name = scalar(values["name"])
	if parsed.name == "" {
		return parsed, errorAt(item, "the entry has no name")
	}
	if slices.Contains(allowed, "sha256") {
		hash, err := hex.DecodeString(scalar(values["sha256"]))
		if err != nil || len(hash) != sha256.Size {
			return parsed, errorAt(item,
				"the sha256 of %q must be 64 hexadecimal digits: the hash of the token, not the token", parsed.name)
		}
		parsed.hash = [sha256.Size]byte(hash)
	}
	if parsed.repos, err = parsePatterns(values["repos"]); err != nil {
		return parsed, errorAt(item, "the repos of %q %v", parsed.name, err)
	}
	if node, given := values["rate"]; given {
		parsed.rate, err = strconv.ParseFloat(scalar(node), 64)
		if err != nil || !(parsed.rate > 0) || math.IsInf(parsed.rate, 0) {
			return parsed, errorAt(node, "rate must be a number of requests a second, above zero, such as 20 or 0.5")
		}
	}
	if node, given := values["burst"]; given {
		if parsed.burst, err = strconv.Atoi(scalar(node)); err != nil || parsed.burst < 1 {
			return parsed, errorAt(node, "burst must be a number of requests, at least 1")
		}
	}
	return parsed, nil
}

func parsePatterns(node *yaml.Node) ([]string, error) {
	items, _ := strictyaml.List(node)
	if len(items) == 0 {
		return nil, errors.New(`must be a list of names or patterns, such as ["llvm-*"], or ["*"] for all`)
	}
	patterns := make([]string, len(items))
	for i, item := range items {
		patterns[i] = scalar(item)
		switch {
		case patterns[i] == "":
			return nil, errors.New("hold an item that is not a name or a pattern")
		case strings.ContainsAny(patterns[i], "“”‘’"):
			return nil, fmt.Errorf("hold %s, with curly quotes; use straight ones", patterns[i])
		case strings.Contains(patterns[i], ","):
			return nil, fmt.Errorf("hold %q, with a comma; give each pattern its own quotes", patterns[i])
		}
	}
	return patterns, nil
}

// fields returns the values of a mapping, all of whose keys must be allowed.
func fields(node *yaml.Node, allowed ...string) (map[string]*yaml.Node, error) {
	expected := strings.Join(allowed, ", ")
	mapping, ok := strictyaml.ReadMapping(node, allowed)
	switch {
	case !ok || strictyaml.IsNull(node):
		return nil, errorAt(node, "expected \"key: value\" pairs with the keys %s", expected)
	case len(mapping.Errors) > 0:
		return nil, strictyaml.SplitError(mapping.Errors[0], node.Line)
	case len(mapping.Unknown) > 0:
		key := mapping.Unknown[0]
		return nil, fmt.Errorf("line %d: unknown key %.20q; the keys here are %s", key.KeyLine, key.Name, expected)
	}
	return mapping.Values, nil
}

// scalar returns the text of a value. It is empty for a list or a mapping, which no caller accepts.
func scalar(node *yaml.Node) string {
	text, _ := strictyaml.Scalar(node)
	return text
}

func errorAt(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", node.Line, fmt.Sprintf(format, args...))
}
