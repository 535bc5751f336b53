package indexcmd

import (
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
)

func TestWebhookSecretsReadAlikeHoweverTheyAreSaved(t *testing.T) {
	for saved, want := range map[string]string{
		"ab": "ab", "\ufeffab": "ab", "\xff\xfea\x00b\x00": "ab", "\xfe\xff\x00a\x00b": "ab",
		"\ufeff\r\n": "is empty", "a\x00b\x00": "is not UTF-8", "caf\xe9": "is not UTF-8",
	} {
		dir := sourcetest.Write(t, t.TempDir(), map[string]string{"secret": saved})
		got, err := readWebhookSecrets(dir + "/secret")
		if err == nil && string(got) != want || err != nil && !strings.Contains(err.Error(), "secret "+want) {
			t.Errorf("%q: got %q, %v, want %s", saved, got, err, want)
		}
	}
}
