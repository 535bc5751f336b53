package discovery

import (
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/indexer/discovery/hosttest"
)

func TestTokenFilesAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{
		"s3cret", "s3cret\n", " s3cret \r\n\r\n", "\uFEFFs3cret", "\"s3cret\" \r\n\x1a",
		"\xff\xfes\x003\x00c\x00r\x00e\x00t\x00\r\x00\n\x00",
	} {
		if token, err := readToken(hosttest.TokenFile(t, text)); token != "s3cret" || err != nil {
			t.Errorf("%q: got %q, %v", text, token, err)
		}
	}
}

func TestABadTokenFileIsNotQuoted(t *testing.T) {
	for path, want := range map[string]string{
		t.TempDir() + "/s3cret":                                       "cannot read the token_file",
		hosttest.TokenFile(t, "\n"):                                   "is empty",
		hosttest.TokenFile(t, "Bearer s3cret"):                        "more than one word",
		hosttest.TokenFile(t, "“s3cret”"):                             "a character that no token has",
		hosttest.TokenFile(t, "s\x003\x00"):                           "not UTF-8",
		hosttest.TokenFile(t, strings.Repeat("s3cret", maxTokenFile)): "is over 16 KiB",
	} {
		_, err := readToken(path)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
