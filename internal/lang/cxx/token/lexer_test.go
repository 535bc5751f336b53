package token_test

import (
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/lang/cxx/token"
)

func tokensOf(text string) []token.Token {
	return token.All(&token.File{Text: text}, 0, int32(len(text)))
}

func TestLexerSplits(t *testing.T) {
	for text, want := range map[string]string{
		"a+++b":                       "a ++ + b",
		"a->*b<=>c...":                "a ->* b <=> c ...",
		"A<B<c>>d":                    "A < B < c > > d",
		"1'000 1e+3 .5f 0x1p-2":       "1'000 1e+3 .5f 0x1p-2",
		`L'\'' u8"\"" x"y"`:           `L'\'' u8"\"" x "y"`,
		`R"x(")")x"a`:                 `R"x(")")x" a`,
		"a/*b*/c//d\\\ne\nf":          "a c f",
		"\"open\nb /* open":           `"open b`,
		"//\x95\x5C\na \"\x95\x5C\"b": "a \"\x95\x5C\" b",
		"$é_1":                        "$é_1",
	} {
		var got []string
		for _, each := range tokensOf(text) {
			got = append(got, each.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %s", text, got, want)
		}
	}
}

func TestIntegerValues(t *testing.T) {
	for text, want := range map[string]int64{"10ul": 10, "0x1F": 31, "017": 15, "0b11": 3, "1'000": 1000, `'\n'`: 10} {
		if got, ok := tokensOf(text)[0].Integer(); !ok || got != want {
			t.Errorf("%s: got %d, %t, want %d", text, got, ok, want)
		}
	}
	if _, ok := tokensOf("1.5")[0].Integer(); ok {
		t.Error("1.5 is an integer")
	}
	if _, ok := token.ApplyBinary("/", 1, 0); ok {
		t.Error("a division by zero has a value")
	}
}

func TestPositionCountsFromOne(t *testing.T) {
	file := &token.File{Text: "ab\r\n\nc"}
	for offset, want := range map[int32][2]int{0: {1, 1}, 3: {1, 4}, 4: {2, 1}, 5: {3, 1}} {
		if line, column := file.Position(offset); [2]int{line, column} != want {
			t.Errorf("offset %d: got %d:%d, want %v", offset, line, column, want)
		}
	}
}
