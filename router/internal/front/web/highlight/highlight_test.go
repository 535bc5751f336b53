package highlight

import (
	"html"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

var highlighter Highlighter

var highlightedSpan = regexp.MustCompile(`<span class="(\w)">(.*?)</span>`)

// annotate writes highlighted lines with each coloured run as k‹text›.
func annotate(lines []Line) string {
	var annotated []string
	for i := range lines {
		marked := highlightedSpan.ReplaceAllString(string(lines[i].HTML(nil)), "$1‹$2›")
		annotated = append(annotated, html.UnescapeString(marked))
	}
	return strings.Join(annotated, "\n")
}

func TestHighlight(t *testing.T) {
	for _, test := range []struct{ language, preceding, text, want string }{
		{"C++", "", "class A { int n = 0x1f; }; // if\r\n", "k‹class› A { t‹int› n = n‹0x1f›; }; c‹// if›"},
		{"C++", "", "# if X\nreturn \"if\" + s.class;", "p‹# if› X\nk‹return› s‹\"if\"› + s.class;"},
		{"C++", "/* from\n", "int\nhere */ int", "c‹int›\nc‹here */› t‹int›"},
		{"C++", "auto s = R\"(\n", "/* )\" int", "s‹/* )\"› t‹int›"},
		{"TableGen", "", "defvar x = !add($y, /* def */ 1);", "k‹defvar› x = p‹!add›(v‹$y›, c‹/* def */› n‹1›);"},
		{"LLVM", "", "call void @f(i32 %x) ; é", "k‹call› t‹void› f‹@f›(k‹i32› v‹%x›) c‹; é›"},
		{"MLIR", "", "%a.b = toy.add %0 : local, i32", "v‹%a.b› = k‹toy.add› v‹%0› : local, k‹i32›"},
		{"CMake", "", "set(A \"b\") # c", "f‹set›(A s‹\"b\"›) c‹# c›"},
		{"Python", "'''\n", "def\n''' if x", "s‹def›\ns‹'''› k‹if› x"},
		{"Python", "", "if x: # \xe9\nelse: 1", "k‹if› x: c‹# \ufffd›\nk‹else›: n‹1›"},
		{"", "", "if <b>\x1b\u202e", "if <b>␛‹U+202E›"},
	} {
		snippet := Snippet{Language: test.language, Preceding: []byte(test.preceding), Text: []byte(test.text)}
		got := annotate(highlighter.Highlight(snippet))
		if got != test.want {
			t.Errorf("%s %q:\n got %s\nwant %s", test.language, test.text, got, test.want)
		}
	}
}

func TestCommentThatStartsBeforeThePrecedingLines(t *testing.T) {
	for text, want := range map[string]string{
		"isn't\nover */ int": "c‹isn't›\nc‹over */› t‹int›",
		"int; // a */":       "t‹int›; c‹// a */›",
		`int "*/"`:           `t‹int› s‹"*/"›`,
		"int*/*a*/":          "t‹int›*c‹/*a*/›",
	} {
		snippet := Snippet{Language: "C++", Preceding: []byte("x\n"), PrecedingIsCut: true, Text: []byte(text)}
		if got := annotate(highlighter.Highlight(snippet)); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestLinesPastTheCapsAreHighlightedByWords(t *testing.T) {
	text := strings.Repeat("é", MaxLine) + "\nreturn len(x) # done\n"
	lines := highlighter.Highlight(Snippet{Language: "Python", Text: []byte(text)})
	if len(lines[0].Text) != MaxLine || lines[0].After != MaxLine {
		t.Errorf("%d bytes are shown and %d left out", len(lines[0].Text), lines[0].After)
	}
	if got, want := annotate(lines[1:]), "k‹return› len(x) c‹# done›"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

var ownTag = regexp.MustCompile(`<span class="\w">|</span>|</?mark>`)

func FuzzHighlightKeepsTheText(f *testing.F) {
	languages := []string{
		"C++", "TableGen", "LLVM", "MLIR", "CMake", "Python", "HTML", "Markdown", "YAML", "Shell", "",
	}
	for i := range languages {
		f.Add(uint8(i), "/* '''\n", "<a href='x'>&amp; é */ \"q\" %x @y\n\n#include <b>\n\xff", 3, 19)
	}
	f.Fuzz(func(t *testing.T, language uint8, preceding, text string, start, end int) {
		snippet := Snippet{
			Language:       languages[int(language)%len(languages)],
			Preceding:      []byte(preceding),
			PrecedingIsCut: start%2 == 0,
			Text:           []byte(text),
		}
		for _, line := range highlighter.Highlight(snippet) {
			bare := ownTag.ReplaceAllString(string(line.HTML([]Span{{Start: start, End: end}})), "")
			if strings.ContainsAny(bare, `<>"`) || !utf8.ValidString(bare) {
				t.Fatalf("%q is not escaped", bare)
			}
			isReplaced := func(r rune) bool {
				return r < ' ' || r == utf8.RuneError || unicode.Is(unicode.Bidi_Control, r)
			}
			if !strings.ContainsFunc(string(line.Text), isReplaced) && html.UnescapeString(bare) != string(line.Text) {
				t.Fatalf("%q became %q", line.Text, bare)
			}
		}
	})
}
