package membership

import (
	"context"
	"log/slog"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tine-search/tine/internal/cluster/wire"
)

var oldSecret, newSecret = strings.Repeat("old-", 8), strings.Repeat("new-", 8)

func writeSecrets(t *testing.T, path string, lines ...string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func secretsOf(t *testing.T, lines ...string) *Secrets {
	t.Helper()
	secrets, err := ReadSecrets(writeSecrets(t, filepath.Join(t.TempDir(), "secret"), lines...))
	if err != nil {
		t.Fatal(err)
	}
	return secrets
}

func TestSecretFileAsEditorsSaveIt(t *testing.T) {
	clean := oldSecret + "\n" + newSecret + "\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, content := range []string{
		clean,
		wide,
		"\uFEFF" + clean,
		strings.ReplaceAll(clean, "\n", " \r\n\r\n"),
		strings.ReplaceAll(clean, "\n", "\r"),
		"# r\xe9mark\n" + clean + oldSecret,
	} {
		if got := secretsOf(t, content).keys.Load().secrets; !slices.Equal(got, []string{oldSecret, newSecret}) {
			t.Errorf("%q gives %q", content, got)
		}
	}
}

func TestBadSecretFiles(t *testing.T) {
	for content, want := range map[string]string{
		"":                         "no secret",
		"\nhunter2":                "line 2 has 7 characters",
		oldSecret + " # hunter2":   "line 1 is not one word",
		strings.Repeat("x", 1<<20): "over the limit",
	} {
		_, err := ReadSecrets(writeSecrets(t, filepath.Join(t.TempDir(), "secret"), content))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.20q: got %v, want %q without the secret", content, err, want)
		}
	}
}

type emptyShard struct{ wire.Shard }

func (emptyShard) Ask(context.Context, *wire.Request) (*wire.Reply, error) { return &wire.Reply{}, nil }

func TestOnlyThoseWithTheSecretCanAsk(t *testing.T) {
	secrets := secretsOf(t, oldSecret, newSecret)
	server := wire.NewServer(emptyShard{}, secrets, slog.New(slog.DiscardHandler))
	listener := httptest.NewServer(server)
	defer listener.Close()
	defer server.Close()
	dial := func(trust wire.Trust) func() error {
		client := wire.NewClient(listener.Listener.Addr().String(), trust)
		t.Cleanup(client.Close)
		return func() error {
			_, err := client.Ask(t.Context(), &wire.Request{})
			return err
		}
	}
	for name, trust := range map[string]wire.Trust{
		"no secret":                       nil,
		"a secret that the shard lacks":   secretsOf(t, strings.Repeat("x", 32), oldSecret),
		"no knowledge of the shard's own": secretsOf(t, newSecret),
	} {
		if dial(trust)() == nil {
			t.Errorf("a caller with %s was answered", name)
		}
	}

	ask := dial(secretsOf(t, newSecret, oldSecret))
	if err := ask(); err != nil {
		t.Fatalf("halfway through a rotation: %v", err)
	}
	writeSecrets(t, secrets.path, oldSecret)
	if _, err := secrets.reload(); err != nil {
		t.Fatal(err)
	}
	if ask() == nil {
		t.Error("an open connection outlived its secret")
	}
}
