package access

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"go.yaml.in/yaml/v3"

	"github.com/tine-search/tine/internal/strictyaml"
	"github.com/tine-search/tine/internal/textfile"
)

// A Token is a new secret and its entry for the token file.
type Token struct {
	Secret string   `yaml:"-"`
	Name   string   `yaml:"name"`
	SHA256 string   `yaml:"sha256"`
	Repos  []string `yaml:"repos,flow"`
	Rate   float64  `yaml:"rate,omitempty"`
}

// NewToken generates a secret of at least 128 bits. Its prefix lets secret scanners recognise it.
func NewToken(name string, repos []string, rate float64) *Token {
	secret := "tine_" + rand.Text()
	hash := sha256.Sum256([]byte(secret))
	return &Token{Secret: secret, Name: name, SHA256: hex.EncodeToString(hash[:]), Repos: repos, Rate: rate}
}

// AppendTo returns a token file, comments and all, with the token added. Content may be empty.
func (t *Token) AppendTo(content []byte) ([]byte, error) {
	if len(bytes.TrimSpace(textfile.Decode(content))) == 0 {
		content = []byte("tokens:\n")
	}
	file, err := parseFile(content)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(file.tokens, func(other entry) bool { return other.name == t.Name }) {
		return nil, fmt.Errorf("there is already a token named %q", t.Name)
	}
	root, _ := strictyaml.Parse(content) // parseFile has accepted it.
	var item yaml.Node
	if err := item.Encode(t); err != nil {
		return nil, err
	}
	list := tokenList(root.Content[0])
	list.Content = append(list.Content, &item)

	var edited bytes.Buffer
	encoder := yaml.NewEncoder(&edited)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(root), encoder.Close()); err != nil {
		return nil, err
	}
	if _, err := parseFile(edited.Bytes()); err != nil {
		return nil, fmt.Errorf("the new entry would be wrong: %w", err)
	}
	return edited.Bytes(), nil
}

// tokenList finds or makes the list of tokens, and switches it to block style.
func tokenList(mapping *yaml.Node) *yaml.Node {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == "tokens" {
			list := mapping.Content[i+1]
			list.Kind = yaml.SequenceNode
			list.Tag = ""
			list.Value = ""
			list.Style = 0
			return list
		}
	}
	list := &yaml.Node{Kind: yaml.SequenceNode}
	mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: "tokens"}, list)
	return list
}

// AddTo adds the token to a file, which it creates if needed. The file is replaced atomically.
func (t *Token) AddTo(path string) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// The lock keeps concurrent commands from losing a token. It is on the directory, since the file is replaced.
	directory, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer func() { _ = directory.Close() }()
	if err := syscall.Flock(int(directory.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if content, err = t.AppendTo(content); err != nil {
		return fmt.Errorf("token file %s: %w", path, err)
	}
	return replaceFile(path, content)
}

// replaceFile keeps the mode and the owner, without which a server might no longer read the file.
func replaceFile(path string, content []byte) error {
	next, err := os.CreateTemp(filepath.Dir(path), ".tokens-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(next.Name()) }()
	_, err = next.Write(content)
	if old, statErr := os.Stat(path); statErr == nil {
		owner := old.Sys().(*syscall.Stat_t)
		err = errors.Join(err, next.Chmod(old.Mode()), next.Chown(int(owner.Uid), int(owner.Gid)))
	}
	if err := errors.Join(err, next.Sync(), next.Close()); err != nil {
		return err
	}
	return os.Rename(next.Name(), path)
}
