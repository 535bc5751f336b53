package router

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func TestFilesAreDownloadsAndComeOnlyFromTheIndex(t *testing.T) {
	const page = "<html><script>alert(1)</script>\xff"
	const name = "a\"b\r\nX-Evil: 1.html"
	outside := filepath.Join(t.TempDir(), "outside.txt")
	check(t, os.WriteFile(outside, []byte("outside"), 0o600))
	router := newStore(t, repos{"a": {name: page}}).router(t, "")
	w := call(router, "", api.Prefix+"/file?"+arguments{"repo": "a", "path": name}.encode(), "")
	header := w.Header()
	disposition := header.Get("Content-Disposition")
	if w.Body.String() != page ||
		header.Get("Content-Type") != "application/octet-stream" ||
		header.Get("X-Content-Type-Options") != "nosniff" ||
		!strings.Contains(header.Get("Content-Security-Policy"), "sandbox") ||
		!strings.HasPrefix(disposition, "attachment") || strings.ContainsAny(disposition, "\r\n") {
		t.Errorf("got %v %q", header, w.Body)
	}
	for _, given := range []arguments{
		{"repo": "a", "path": outside},
		{"repo": "a", "path": strings.Repeat("../", 20) + outside},
		{"repo": "a", "path": "../catalog"},
		{"repo": filepath.Dir(outside), "path": "outside.txt"},
		{"repo": "..", "path": "a"},
		{"repo": "a", "path": name + "\x00"},
	} {
		if w := call(router, "", api.Prefix+"/file?"+given.encode(), ""); w.Code != http.StatusNotFound {
			t.Errorf("%v: got %d %s", given, w.Code, w.Body)
		}
	}
}
