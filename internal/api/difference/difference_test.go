package difference

import (
	"testing"

	"github.com/tine-search/tine/internal/linediff"
)

func TestATextAndItsPatchAreDescribedAlike(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"a\nb\n", "a\r\nb\r\n", "only line ends differ: LF, then CRLF"},
		{"a\r\nb\n", "a\nb\n", "only line ends differ: CRLF, then LF"},
		{"a\r\nb\n", "a\nb\r\n", "only line ends differ"},
		{"a\nb", "a\nb\n", "the text is the same, but only one side ends its last line"},
		{"a\n", "\uFEFFa\n", "the text is the same, but only one side has a byte-order mark"},
		{"a\nb\n", "a\r\nc\r\n", ""},
		{"a\r\nb\r\n", "b\r\na\r\n", ""},
		{"a", "b", ""},
		{"", "\r\n", ""},
	} {
		before, after := []byte(c.before), []byte(c.after)
		patch := linediff.Unified(&linediff.File{Path: "f", Text: before}, &linediff.File{Path: "f", Text: after}, 3)
		if ofTexts, ofPatch := OfTexts(before, after), OfPatch(patch); ofTexts != c.want || ofPatch != c.want {
			t.Errorf("%q to %q: got %q and %q, want %q", c.before, c.after, ofTexts, ofPatch, c.want)
		}
	}
}
