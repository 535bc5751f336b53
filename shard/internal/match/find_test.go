package match

import (
	"bytes"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/query"
)

func compileQuery(t testing.TB, source string) *Matcher {
	t.Helper()
	q, err := query.Parse(query.Input{Text: source}, nil)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return mustCompile(t, q.Expr.(*query.Text))
}

// finds has the matches of each query marked in the text.
var finds = []struct{ query, text string }{
	{`vreg`, "🙂 «vreg» «VReg»\n"},
	{`Vreg`, "vreg «Vreg»"},
	{`aa`, "«aa»«aa»a"},
	{`/(?i)EMIT\(.*\)/ case:yes`, "«emit()»;\n"},
	{`/stack|prologue/`, "«STACK»\n«Prologue»\n"},
	{`mask`, "«maſ\u212a» «MASK»"},
	{`ſ case:yes`, "s«ſ»"},
	{`οδός`, "«ΟΔΌΣ» «οδόσ» οδος"},
	{`straße`, "strasse «STRAẞE»"},
	{`i`, "İı«I»"},
	// Bytes that are not UTF-8.
	{"r\xe9s", "«r\xe9s» r\xe8s rés r\ufffds «R\xe9S»"},
	{"r\ufffds", "r\xe9s «r\ufffds»"},
	{"\xa9", "é «\xa9»"},
	{`/r.sum/`, "«r\xe9sum»\xe9"},
	// Line ends.
	{`/void$/`, "«void»\r\nvoid\r \n«void»\nvoid\r"},
	{`/\r$/`, "a«\r»\nb\n"},
	{`/x|\r/`, "a«\r»\n«\r»b"},
	{`/\r\n/`, "a«\r\n»b\n"},
	{`/\s+$/`, "a\r\n\r\nb« »\r\nc«\r»\r\n"},
	{`/[^;]$/`, "a;\r\n«b»\r\n"},
	{`/^.{3}/`, "ab\r\n«abc»\r\n«a\rb»"},
	{`/ab\s/`, "ab\r\n«ab\r»c"},
	{`/;\n\n/`, "«;\r\n\r\n»«;\n\r\n»;\r\r\n\n"},
	{`/a(\s|\n)*b/`, "«a \r\n\r\n b»"},
	{`/$/`, "a«»\r\n"},
	{`/^$/`, "«»\na\n«»\r\n"},
	{`/x*/`, "«»a«xx»\n"},
	{`/^/`, ""},
	{`/\Aa\z/`, "«a»\n«a»\n"},
	{`/a\s+b/`, "a\nb «a b»"},
	{`/a[^x]b|a[\s\S]c|a[ \n]d|(?s)a\We/`, "a\nb a\nc a\nd a\ne"},
	{`/a(x|\n)b/`, "«a\nb»"},
	{`/done\n/`, "«done\n»done"},
	{`/(?s)a.*b/`, "«a\n\r\nb»\n"},
	{`/(?s:x).b/`, "x\nb"},
	{"\"a\nb\"", "«a\nb» «a\r\nb»"},
	// Whole words.
	{`ab word:yes`, "abc cab ab_ éab «ab» («ab»)"},
	{`a-a word:yes`, "xa-«a-a»"},
	{`-O2 word:yes`, "x-O2 «-O2»"},
	{`/a.*b/ word:yes`, "«a b» bc"},
	{`/a|ab/ word:yes`, "«ab»"},
	{`/\bab\b/`, "é«ab» cab"},
}

func TestFind(t *testing.T) {
	for _, row := range finds {
		text := []byte(strings.NewReplacer("«", "", "»", "").Replace(row.text))
		s := compileQuery(t, row.query).NewScanner()
		spans := s.Find(nil, text)
		got := ""
		at := 0
		for _, span := range spans {
			got += string(text[at:span.Start]) + "«" + string(text[span.Start:span.End]) + "»"
			at = span.End
		}
		got += string(text[at:])
		if got != row.text {
			t.Errorf("%s\n got %q\nwant %q", row.query, got, row.text)
		}
		checkAgreement(t, s, text, spans)
	}
}

func TestMultiline(t *testing.T) {
	for source, want := range map[string]bool{
		`/a\nb/`: true, `/(?s)a.b/`: true, `/a|\x0a/`: true,
		`a\nb`: false, `/a\s[^x][\s\S]/`: false, `/[^\n]/`: false, `/(?s)ab/`: false, `/(?s:a)./`: false, `/\\n/`: false,
	} {
		if got := compileQuery(t, source).Multiline(); got != want {
			t.Errorf("%s: Multiline() = %v", source, got)
		}
	}
}

func TestSpansOfALongLineAreBounded(t *testing.T) {
	const length = 100_000
	long := bytes.Repeat([]byte("x"), length)
	text := bytes.Join([][]byte{long, []byte("x"), long}, []byte("\n"))
	for source, want := range map[string]int{
		`/./`:    2*(MaxSpanDistance+1) + 1,
		`x`:      2*(MaxSpanDistance+1) + 1,
		`/y*/`:   2*(MaxSpanDistance+1) + 2,
		`/x\n?/`: 2*(MaxSpanDistance+2) + 1,
	} {
		spans := compileQuery(t, source).NewScanner().Find(nil, text)
		if len(spans) != want || len(linesOf(text, spans[len(spans)-1:])) != 1 || spans[len(spans)-1].Start < length+3 {
			t.Errorf("%s: %d spans, want %d that reach the last line", source, len(spans), want)
		}
	}
}

func TestSpansOfALongLineAreBoundedFromTheFirstThatIsKept(t *testing.T) {
	const rejected = 10_000
	last := 0
	compileQuery(t, `x`).NewScanner().Each(bytes.Repeat([]byte("x"), 100_000), func(span Span) bool {
		last = span.Start
		return span.Start >= rejected
	})
	if last != rejected+MaxSpanDistance {
		t.Errorf("the last match visited is at %d", last)
	}
}
