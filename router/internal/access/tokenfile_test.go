package access

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// hashed replaces each <word> with the word's SHA-256.
func hashed(content string) []byte {
	for _, secret := range []string{"one", "two", ""} {
		content = strings.ReplaceAll(content, "<"+secret+">", fmt.Sprintf("%x", sha256.Sum256([]byte(secret))))
	}
	return []byte(content)
}

func TestFileReadsAlikeHoweverItIsSaved(t *testing.T) {
	const clean = "tokens:\n  - name: ci\n    sha256: <one>\n    repos: [\"llvm-*\", \"14\"]\n    rate: 2.5\n"
	hash := sha256.Sum256([]byte("one"))
	want := &tokenFile{tokens: []entry{{name: "ci", hash: hash, repos: []string{"llvm-*", "14"}, rate: 2.5}}}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(hashed(clean))
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string][]byte{
		"clean":           hashed(clean),
		"CRLF":            hashed(strings.ReplaceAll(clean, "\n", "\r\n")),
		"byte-order mark": hashed("\ufeff" + clean),
		"CR":              hashed(strings.ReplaceAll(clean, "\n", "\r")),
		"UTF-16":          wide,
		"markers":         hashed("# ours\n---\n" + clean + "users:\n---\n"),
		"JSON":            hashed(`{"tokens": [{"name": "ci", "sha256": "<one>", "repos": ["llvm-*", 14], "rate": "2.5"}]}`),
		"capital digits":  fmt.Appendf(nil, "tokens: [{name: ci, sha256: %X, repos: [llvm-*, 14], rate: 2.5}]", hash),
	} {
		if got, err := parseFile(content); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestFileMayShareRepos(t *testing.T) {
	const content = "tokens: [{name: a, sha256: <one>, repos: &open [x, y]}]\nusers: [{name: b, repos: *open}]"
	file, err := parseFile(hashed(content))
	if err != nil || !reflect.DeepEqual(file.users[0].repos, []string{"x", "y"}) {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestFileErrors(t *testing.T) {
	const entry = "tokens:\n  - name: ci\n    sha256: <one>\n"
	for content, want := range map[string]string{
		"":                                       "it is empty",
		"# nothing yet\n":                        "it is empty",
		"- name: ci":                             "line 1: expected",
		"token: []":                              `line 1: unknown key "token"`,
		"tokens: {name: ci}":                     "line 1: tokens must be a list",
		"tokens: []\n---\ntokens: []":            "line 3: a second document",
		"tokens: []\ntokens: []":                 "line 2: mapping key",
		"tokens:\n\t- name: ci":                  "not tabs",
		"tokens:\n- name:\u00a0ci\n  repos: [a]": "no-break space",
		"```yaml\ntokens: []\n```":               "remove the lines of",
		entry + "    repos: [caf\xe9]":           "line 4: this line is not UTF-8",
		"users:\n- name: “*@example.com”":        "line 2: this line has curly quotes",
		"tokens: [{repos: [a]}]":                 "no name",
		entry:                                    `line 2: the repos of "ci" must be a list`,
		entry + "    repos: []":                  "must be a list",
		entry + "    repos: a, b":                "must be a list",
		entry + "    repos: ['a, b']":            "with a comma",
		entry + "    repos: [“a”]":               "curly quotes",
		entry + "    repos: [[a]]":               "not a name or a pattern",
		entry + "    repos: [*]":                 "needs quotes",
		entry + "    repos: [*-14]":              "needs quotes",
		entry + "    repo: [a]":                  `line 4: unknown key "repo"`,
		entry + "    repos: [a]\n    rate: 0":    "line 5: rate must be",
		entry + "    repos: [a]\n    rate: 5/s":  "line 5: rate must be",
		entry + "    repos: [a]\n    burst: -1":  "line 5: burst must be",
		entry + "    repos: [a]\n  - {name: ci, sha256: <two>, repos: [a]}":    `line 5: "ci" is listed twice`,
		entry + "    repos: [a]\n  - {name: other, sha256: <one>, repos: [a]}": "the same sha256",
		"tokens: [{name: ci, sha256: tine_PASTED, repos: [a]}]":                "the hash of the token, not the token",
		"users: [{name: someone, sha256: <one>, repos: [a]}]":                  `unknown key "sha256"`,
	} {
		_, err := parseFile(hashed(content))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "PASTED") {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}
