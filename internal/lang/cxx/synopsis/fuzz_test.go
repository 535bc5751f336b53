package synopsis

import (
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/tine-search/tine/internal/lang/cxx/token"
)

func FuzzSynopsis(f *testing.F) {
	f.Add("/** A\n * b */\n[[nodiscard]]\nint f( int a ) : b(a) {} // c", uint16(28), uint16(32), uint16(50))
	f.Add("// \xff\n#define M(a, \xff) a /*", uint16(5), uint16(13), uint16(20))
	f.Add("typedef struct { int a; } T; ///< d", uint16(0), uint16(26), uint16(28))
	f.Fuzz(func(t *testing.T, text string, a, b, c uint16) {
		file := &token.File{Text: text}
		size := int32(len(text))
		span := []int32{min(int32(a), size), min(int32(b), size), min(int32(c), size)}
		slices.Sort(span)
		firstLine, _ := file.Position(span[0])
		nameLine, _ := file.Position(span[1])
		for _, got := range []string{
			Signature(file, span[0], span[1], span[2]), MacroSignature(file, span[1]), Comment(file, firstLine, nameLine),
		} {
			// A byte that is not UTF-8 becomes three.
			if !utf8.ValidString(got) || len(got) > 3*maxBytes {
				t.Errorf("got %q", got)
			}
		}
	})
}
