package strictyaml

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// savedForms returns a text as editors save it.
func savedForms(text string) map[string]string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	return map[string]string{
		"clean": text, "CRLF": crlf, "CR": strings.ReplaceAll(text, "\n", "\r"), "BOM": "\ufeff" + crlf,
		"UTF-16LE": little, "UTF-16BE": big, "no final newline": strings.TrimSuffix(text, "\n"),
		"trailing spaces": strings.ReplaceAll(text, "\n", " \n"),
	}
}

func TestSavedFormsParseAlike(t *testing.T) {
	for name, text := range savedForms("# “ours”\na: O’Brien\nb:\n  - '“quoted”'\n") {
		document, err := Parse([]byte(text))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		nodes := document.Content[0].Content
		if item := nodes[3].Content[0]; nodes[1].Value != "O’Brien" || item.Value != "“quoted”" || item.Line != 4 {
			t.Errorf("%s: got %+v and %+v", name, nodes[1], item)
		}
	}
}

func TestMistakesHaveALineAndACause(t *testing.T) {
	const start = "a: 1\nb:\n"
	for line, want := range map[string]string{
		"  - “x”":          "curly quotes",
		"  c: [‘x’, ‘y’]":  "curly quotes",
		"  - x”":           "curly quotes",
		"  “c”: x":         "curly quotes",
		"  – x":            "starts with a hyphen",
		"  -\u00a0x":       "no-break space",
		"\u00a0\u00a0c: x": "no-break space",
		"  - x\u200by":     "U+200B",
		"\t- x":            "not tabs",
		"  - *x":           "needs quotes",
	} {
		for name, text := range savedForms(start + line + "\nd: 2\n") {
			if _, err := Parse([]byte(text)); err == nil || err.Line != 3 || !strings.Contains(err.Cause, want) {
				t.Errorf("%q, %s: got %v, want %s", line, name, err, want)
			}
		}
	}
	for text, line := range map[string]int{start + "# caf\xe9\n": 3, "a: 1\rb: caf\xe9\r": 2, "a\x00:\x00 \x001\x00": 1} {
		if _, err := Parse([]byte(text)); err == nil || err.Line != line || !strings.Contains(err.Cause, "not UTF-8") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
