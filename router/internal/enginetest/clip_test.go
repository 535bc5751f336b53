package enginetest

import (
	"maps"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func TestAClipShortensOnlyLongLines(t *testing.T) {
	long := strings.Repeat("0123456789", 10_000)
	r := serveFiles(t, map[string]string{"a.txt": "first\nshort\n" + long + "\r\n" + long + "\n" + long})
	content, err := r.File(t.Context(), &api.FileRequest{
		Repo: "r", Path: "a.txt", From: 2, Clip: &api.Clip{Bytes: 6, Line: 4, Byte: 505},
	})
	check(t, err)
	rest := len(long) - 6
	want := map[int]api.Clipped{3: {After: rest}, 4: {Before: 502, After: rest - 502}, 5: {After: rest}}
	if string(content.Bytes) != "short\n012345\r\n234567\n012345" || !maps.Equal(content.Clipped, want) {
		t.Errorf("got %.100q, %v", content.Bytes, content.Clipped)
	}
}
