package multibyte

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
)

func TestIsBackslash(t *testing.T) {
	for _, c := range []struct {
		encoding encoding.Encoding
		// texts end in the byte 0x5C once they are encoded.
		texts string
	}{
		{japanese.ShiftJIS, `表 の表 可能 ｱ表 テスト表 aソ 表表 表\ あ\ 亜\ ア\`},
		{simplifiedchinese.GBK, `淺 中文淺 中文\`},
		{traditionalchinese.Big5, `許 成功 中文\`},
		{charmap.ISO8859_1, `café\ créé\`},
		{unicode.UTF8, `\ a\ é\ 表\ の表\ 🙂\`},
	} {
		for text := range strings.FieldsSeq(c.texts) {
			encoded, err := c.encoding.NewEncoder().String(text)
			if err != nil || !strings.HasSuffix(encoded, `\`) {
				t.Fatalf("%s in %v is %q, %v", text, c.encoding, encoded, err)
			}
			if got := IsBackslash(encoded, len(encoded)-1); got != strings.HasSuffix(text, `\`) {
				t.Errorf("%s in %v: %t", text, c.encoding, got)
			}
		}
	}
}
