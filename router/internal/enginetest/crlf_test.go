package enginetest

import (
	"strings"
	"testing"
)

func TestALineEndIsInTheSameKindOfTextWithACR(t *testing.T) {
	const source = "// note\nint a; /* open\nshut */\n"
	for _, lineEnd := range []string{"\n", "\r\n"} {
		r := serveFiles(t, map[string]string{"a.c": strings.ReplaceAll(source, "\n", lineEnd)})
		r.expect(`/\nint/ in:code`, "a.c:1:// note | a.c:2:«int» a; /* open")
		r.expect(`/\nint/ in:comment`, "")
		r.expect(`/\nshut/ in:comment`, "a.c:2:int a; /* open | a.c:3:«shut» */")
		r.expect(`/$/ in:comment`, "a.c:2:int a; /* open")
	}
}
