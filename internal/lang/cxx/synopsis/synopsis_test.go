package synopsis_test

import (
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/lang/cxx/synopsis"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

func TestSignatureIsOneLineWithoutBody(t *testing.T) {
	for text, want := range map[string]string{
		"int Name(\n  int a, // first\n  int b = 1\n) const { return a; }": "int Name(int a, int b = 1) const",
		"Name(int a) : b(a) {}":          "Name(int a)",
		"struct Name : Base { int a; };": "struct Name : Base",
		"int Name[] = {1};":              "int Name[]",
	} {
		got := synopsis.Signature(&token.File{Text: text}, 0, int32(strings.Index(text, "Name")), int32(len(text)))
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if got := synopsis.MacroSignature(&token.File{Text: "F( a, b ) a"}, 0); got != "#define F(a, b)" {
		t.Errorf("got %q for a macro", got)
	}
}

func TestCommentOfTheLastLine(t *testing.T) {
	for text, want := range map[string]string{
		"/// One.\n/// Two.\nint a;":       "One.\nTwo.",
		"/**\n * One.\n */\nint a;":        "One.",
		"// One.\n[[nodiscard]]\nint a();": "One.",
		"int a; ///< After.":               "After.",
		"// Apart.\n\nint a;":              "",
		"int b; /* Another's. */\nint a;":  "",
	} {
		line := strings.Count(text, "\n") + 1
		if got := synopsis.Comment(&token.File{Text: text}, line, line); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
