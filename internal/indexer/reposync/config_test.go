package reposync

import (
	"reflect"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
)

func load(t *testing.T, text string) (*config, string, error) {
	t.Helper()
	dir := sourcetest.Write(t, t.TempDir(), map[string]string{"tine.yaml": text})
	c, err := loadConfig(dir + "/tine.yaml")
	return c, dir, err
}

func TestConfig(t *testing.T) {
	const text = `---
defaults:
  exclude: [test]
repos:
  - &first
    url: https://example.invalid/a/llvm.git
    branches: [14.0, "release/*"]
    tags: /^v\d+$/
  - <<: *first
    name: 19
    exclude: []
  - path: ../vendor/
    prefix: llvm/
    overlays: [gen=build]
---
`
	windows := "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")
	utf16 := "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
	for _, saved := range []string{text, windows, utf16} {
		c, dir, err := load(t, saved)
		must(t, err)
		refs := []source.Ref{
			{Name: "HEAD"}, {Name: "refs/heads/14"}, {Name: "refs/heads/14.0"},
			{Name: "refs/heads/release/a/b"}, {Name: "refs/tags/v1"}, {Name: "refs/tags/v1x"},
		}
		var got []string
		for _, e := range c.entries {
			names, _ := e.match(refs)
			got = append(got, names...)
		}
		if want := "llvm@14.0 llvm@release/a/b llvm@v1 19@14.0 19@release/a/b 19@v1 vendor"; strings.Join(got, " ") != want {
			t.Errorf("got %s", got)
		}
		want := source.Options{
			Prefix: "llvm/", Overlays: []source.Overlay{{Prefix: "gen", Dir: dir + "/build"}}, Excludes: []string{"test"},
		}
		if !reflect.DeepEqual(c.entries[2].options, want) || c.entries[1].options.Excludes != nil {
			t.Errorf("got %+v and %+v", c.entries[1].options, c.entries[2].options)
		}
	}
}

func TestErrorsHaveTheirLines(t *testing.T) {
	const start = "repos:\n  - path: a\n"
	for text, want := range map[string]string{
		"":                                    `:1: the file needs a list "repos"`,
		"# all\nrepos:\n":                     `:2: the file needs a list "repos"`,
		"repo:\n  - path: a\n":                `:1: the file has no key "repo"`,
		start + "    branch:\n      - main\n": `:3: a repo has no key "branch"`,
		start + "    path: b\n":               `:3: mapping key "path" already defined at line 2`,
		start + "  - path: x/a\n":             `:3: the repo at line 2 is named "a" too`,
		start + "  - name: b\n":               ":3: a repo needs a url or a path",
		start + "  -\n":                       ":3: a repo needs a url or a path",
		start + "  - b\n":                     ":3: a repo must be a mapping",
		start + "    url: h:r\n":              ":2: a repo has a url or a path, not both",
		start + "    name: a@b\n":             `:3: "a@b" cannot name a repo`,
		start + "    name: [a]\n":             ":3: name must be one piece of text",
		start + "    tags:\n      - /(/\n":    ":4: ",
		start + "    tags: [*-rc]\n": ":3: unknown anchor '-rc' referenced " +
			"(a pattern that starts with * needs quotes)",
		start + "    prefix: ../x\n":                 ":3: prefix",
		start + "    overlays: {gen: build}\n":       ":3: an overlay is PREFIX=DIR",
		start + "    exclude: ['a[']\n":              ":3: exclude",
		start + "    exclude: [“test”]\n":            ":3: this line has curly quotes",
		start + "    tags:\n      - ‘v*’\n":          ":4: this line has curly quotes",
		start + "    exclude: a, b\n":                ":3: this is one value",
		start + "    exclude:\n      -a\n      -b\n": ":4: this is one value",
		start + "    exclude: [llvm\\test]\n":        ":3: exclude",
		start + "    skip_missing: some\n":           ":3: skip_missing must be",
		start + "    link: javascript:x\n":           ":3: a link must be an address",
		start + "    link: https://h/{file}\n":       ":3: a link can hold",
		start + "    link: https://u:s3cret@h\n":     ":3: a link is shown to every user",
		start + "  - url: ext::sh\n":                 ":3: URL",
		start + "  - url: --upload-pack=x\n":         `:3: URL "--upload-pack=x" looks like an option`,
		start + "  - url: ftp://u:s3cret@h/r\n":      `:3: URL "ftp://h/r"`,
		start + "  - path: b\n   name: c\n\n\n":      ":4: did not find expected",
		start + "\tname: c\n\n":                      ":3: found a tab",
		start + "# caf\xe9\n\n\n":                    ":3: this line is not UTF-8",
		start + "---\nrepos: []\n":                   ":4: a second document",
	} {
		_, _, err := load(t, text)
		if err == nil || !strings.Contains(err.Error(), "tine.yaml"+want) ||
			strings.Contains(err.Error(), "s3cret") || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
