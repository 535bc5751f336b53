package access

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestAddingATokenKeepsTheRest(t *testing.T) {
	for _, before := range []string{
		"",
		"tokens: []\n",
		"tokens:\n",
		"# kept\nusers: [{name: u, repos: [a]}]\n",
		"tokens:\n  # kept\n  - {name: old, sha256: <one>, repos: [a]}\n",
	} {
		token := NewToken("new: #1", []string{"*"}, 3)
		after, err := token.AppendTo(hashed(before))
		if err != nil {
			t.Fatalf("%q: %v", before, err)
		}
		file, err := parseFile(after)
		if err != nil {
			t.Fatal(err)
		}
		want := entry{name: "new: #1", hash: sha256.Sum256([]byte(token.Secret)), repos: []string{"*"}, rate: 3}
		added := want.equal(&file.tokens[len(file.tokens)-1])
		keptEntries := len(file.tokens)+len(file.users) == 1+strings.Count(before, "name")
		keptComment := strings.Contains(before, "# kept") == strings.Contains(string(after), "# kept")
		if !added || !keptEntries || !keptComment || strings.Contains(string(after), token.Secret) {
			t.Errorf("%q became %q", before, after)
		}
		if _, err := token.AppendTo(after); err == nil {
			t.Error("a name was taken twice")
		}
	}
}

func TestTokensAddedAtOnceAreAllKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tokens.yaml")
	if err := os.WriteFile(path, []byte("tokens: []\n"), 0o640); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(path)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			if err := NewToken(fmt.Sprint("t", i), []string{"a"}, 0).AddTo(path); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	content, _ := os.ReadFile(path)
	after, _ := os.Stat(path)
	if file, err := parseFile(content); err != nil || len(file.tokens) != 8 || after.Mode() != before.Mode() {
		t.Errorf("got %s with mode %v, %v", content, after.Mode(), err)
	}
}
