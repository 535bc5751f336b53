package source

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
)

func TestErrorsOfRemotesSayWhatToDo(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("no_proxy", "127.0.0.1")
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/private") {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.NotFound(w, r)
	})
	plain := httptest.NewServer(handler)
	defer plain.Close()
	untrusted := httptest.NewTLSServer(handler)
	defer untrusted.Close()
	// It stands in for ssh, and connects to nothing.
	t.Setenv("GIT_SSH_COMMAND", `yes banner | head -1000 >&2; echo Host key verification failed. >&2; false`)
	sha256 := t.TempDir()
	sourcetest.Git(t, sha256, "", "init", "--quiet", "--bare", "--initial-branch=main", "--object-format=sha256")
	sourcetest.Commit(t, sha256, "main", "", map[string]string{"a": "a"})

	for location, wanted := range map[string][]string{
		plain.URL + "/private.git": {"credential helper"},
		plain.URL + "/typo.git":    {"check the URL"},
		untrusted.URL + "/r.git":   {"GIT_SSL_CAINFO"},
		"ssh://127.0.0.1/r.git":    {"Host key verification failed", "known_hosts"},
		"file://" + sha256:         {"index its path"},
	} {
		_, err := Open(t.Context(), location, Options{CacheDir: t.TempDir()})
		expectError(t, err, wanted...)
	}
}
