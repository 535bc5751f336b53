package lexer

import (
	"fmt"
	"strings"
	"testing"
)

func TestTokens(t *testing.T) {
	kinds := [...]string{
		Identifier: "word", Number: "number", Quoted: "string", CodeBlock: "code", Operator: "operator", DagName: "name",
		Punctuation: "mark",
	}
	for text, want := range map[string]string{
		"8ri 12 0x1F 0b01 0b2 0xg":      "word 8ri, number 12, number 0x1F, number 0b01, word 0b2, word 0xg",
		"a /* b /* c */ d */ e // f\ng": "word a, word e, word g",
		`"a\"b" [{ "}] !add($x)`:        `string "a\"b", code [{ "}], operator !add, mark (, name $x, mark )`,
		"\"open\nnext":                  `string "open, word next`,
		"a #else\n#elsewhere":           "word a, mark #, word else, mark #, word elsewhere",
		"a /* open":                     "word a",
	} {
		var got []string
		for l := New([]byte(text), Span{0, len(text)}); l.Kind != EndOfText; l.Next() {
			got = append(got, kinds[l.Kind]+" "+string(l.Spelling()))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%q:\n got %s\nwant %s", text, strings.Join(got, ", "), want)
		}
	}
}

func TestDirectivesAreSetAside(t *testing.T) {
	const text = "#ifndef A // why\n  /* c */ #define\tB\r\nx\n#endif"
	l := New([]byte(text), Span{0, len(text)})
	if !l.AcceptWord("x") || l.Kind != EndOfText {
		t.Errorf("the lexer is at %q", l.Spelling())
	}
	if got, want := fmt.Sprint(l.Directives), "[{{0 16} ifndef A} {{27 37} define B} {{40 46} endif }]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLiterals(t *testing.T) {
	for spelling, want := range map[string]int64{"010": 10, "0x10": 16, "0b10": 2, "0xFFFFFFFFFFFFFFFF": -1} {
		if n, fits := ParseNumber(spelling); n != want || !fits {
			t.Errorf("%s is %d, want %d", spelling, n, want)
		}
	}
	if _, fits := ParseNumber("0x10000000000000000"); fits {
		t.Error("65 bits fit")
	}
	for spelling, want := range map[string]string{`"a\t\\n\"\'"`: "a\t\\n\"'", `[{a\t}]`: `a\t`, `""`: ""} {
		if text, isClosed := Unquote(spelling); text != want || !isClosed {
			t.Errorf("%s is %q, want %q", spelling, text, want)
		}
	}
	for _, open := range []string{`"`, `"a`, `[{a`} {
		if _, isClosed := Unquote(open); isClosed {
			t.Errorf("%s is closed", open)
		}
	}
}
