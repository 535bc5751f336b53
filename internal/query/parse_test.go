package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func testLanguages(name string) (string, bool) {
	for _, known := range []string{"C++", "C", "TableGen", "LLVM IR"} {
		if strings.EqualFold(name, known) {
			return known, true
		}
	}
	return "TableGen", false
}

// dump shows a tree without the printer's help: <text>, with i for folding, w for word and the bits of in:.
func dump(e Expr) string {
	list := func(name string, parts []Expr) string {
		for _, part := range parts {
			name += " " + dump(part)
		}
		return "[" + name + "]"
	}
	switch e := e.(type) {
	case And:
		return list("and", e)
	case Or:
		return list("or", e)
	case *Not:
		return "!" + dump(e.Of)
	case *Text:
		text := "<" + e.Pattern + ">"
		if e.IsRegexp {
			text = "re" + text
		}
		if e.FoldCase {
			text += "i"
		}
		if e.Word {
			text += "w"
		}
		if e.In != 0 {
			text += fmt.Sprint(e.In)
		}
		return text
	case *Symbol:
		return map[bool]string{true: "def=", false: "ref="}[e.DefinitionsOnly] + e.Name
	case *Repo:
		return "repo=" + e.Source
	case *Path:
		return "path=" + e.Source
	case *Lang:
		return "lang=" + e.Name
	case *Is:
		return "is=" + string(e.Trait)
	}
	return ""
}

func dumpQuery(q *Query) string {
	var filters []string
	for _, filter := range q.Filters {
		filters = append(filters, "; "+dump(filter))
	}
	slices.Sort(filters)
	for _, repo := range q.NotIn {
		filters = append(filters, "; notin="+repo.Source)
	}
	return dump(q.Expr) + strings.Join(filters, "")
}

var trees = [][2]string{
	// Text is what was typed.
	{`getNode(`, `<getNode(>`},
	{`isa<PHINode> llvm::Value`, `[and <isa<PHINode>> <llvm::Value>]`},
	{`->getType() -O2`, `[and <->getType()> <-O2>]`},
	{`(void)`, `<(void)>i`},
	{`(a b)`, `[and <(a>i <b)>i]`},
	{"\ta\r\n", `<a>i`},
	{"\ufeffa\u00a0OR\u3000b\u200b path:x\u00a0", `[or <a>i <b>i]; path=x`},
	{"\"a\u00a0b\"\u00a0c\xa0d", "[and <a\u00a0b>i <c\xa0d>i]"},
	{`and or not`, `[and <and>i <or>i <not>i]`},
	{`path::append default: case: url:x -def:a.def`, `[and <path::append>i <default:>i <case:>i <url:x>i <-def:a.def>i]`},
	{"r\xe9sum", "<r\xe9sum>i"},
	// Quotes.
	{`"x << 7"`, `<x << 7>i`},
	{`"a\"b\\c\n"`, `<a"b\c\n>i`},
	{`"OR" "path:x" "/a/"`, `[and <OR> <path:x>i </a/>i]`},
	{`"open a"b" f("x")`, `[and <"open>i <a"b">i <f("x")>i]`},
	{`("a b")`, `[and <("a>i <b")>i]`},
	{`path:"my dir" x`, `<x>i; path="my dir"`},
	// Expressions.
	{`/get\w+Type\(/`, `re<get\w+Type\(>`},
	{`/a b\/c/`, `re<a b\/c>i`},
	{`// /*MI*/0 /usr/lib/`, `[and <//>i </*MI*/0> </usr/lib/>i]`},
	{`/*a*/`, `</*a*/>i`},
	{`(/\)/ OR /[(]/)`, `[or re<\)>i re<[(]>i]`},
	// Operators and groups.
	{`a AND b OR c NOT d`, `[or [and <a>i <b>i] [and <c>i !<d>i]]`},
	{`(a OR b) c`, `[and [or <a>i <b>i] <c>i]`},
	{`( a OR b )`, `[or <a>i <b>i]`},
	{`NOT (a OR b)`, `![or <a>i <b>i]`},
	{`c NOT(a OR b)`, `[and <c>i ![or <a>i <b>i]]`},
	{`NOT(a) (NOT(b c))`, `[and <NOT(a)> <(NOT(b> <c))>i]`},
	{`NOT NOT a`, `<a>i`},
	{`((a OR b) c) OR d`, `[or [and [or <a>i <b>i] <c>i] <d>i]`},
	{`(f(x) OR g(y))`, `[or <f(x)>i <g(y)>i]`},
	{`(f(x, y) OR g) h`, `[and [or [and <f(x,>i <y)>i] <g>i] <h>i]`},
	{`((void)x OR (int))`, `[or <(void)x>i <(int)>i]`},
	{`(get( OR set) a`, `[and [or <get(>i <set>i] <a>i]`},
	{`(get( OR set() a`, `[and [or <get(>i <set(>i] <a>i]`},
	{`(a OR b`, `[or <(a>i <b>i]`},
	{`f(a OR b)`, `[or <f(a>i <b)>i]`},
	{`("a b" OR ")")`, `[or <a b>i <)>i]`},
	// Filters.
	{`a OR b file:x`, `[or <a>i <b>i]; path=x`},
	{`repo:a x repo:b-* -repo:/c/`, `<x>i; !repo=/c/; [or repo=a repo=b-*]`},
	{`path:a path:b is:test -is:generated`, `; !is=generated; is=test; path=a; path=b`},
	{`lang:c++ lang:"llvm ir"`, `; [or lang=C++ lang=LLVM IR]`},
	{`x path:a OR NOT path:b`, `<x>i; [or path=a !path=b]`},
	{`a AND path:b`, `<a>i; path=b`},
	{`(a path:x) OR (b repo:y repo:z)`, `[or [and <a>i path=x] [and <b>i [or repo=y repo=z]]]`},
	{`a OR (path:x)`, `[or <a>i path=x]`},
	{`(a OR b) (repo:x) repo:y`, `[or <a>i <b>i]; repo=x; repo=y`},
	{`a OR (repo:x (repo:y))`, `[or <a>i [and repo=x repo=y]]`},
	{`notin:base`, `; notin=base`},
	// Symbols.
	{`def:a sym:operator() ref:MVT::v32i1 case:no`, `[and def=a def=operator() ref=MVT::v32i1]`},
	{`NOT (def:a b)`, `![and def=a <b>i]`},
	// Settings.
	{`abc Abc É`, `[and <abc>i <Abc> <É>]`},
	{`/\W\S\pL\p{Lu}(?P<N>x)(?U)[[:upper:]]\x2E/`, `re<\W\S\pL\p{Lu}(?P<N>x)(?U)[[:upper:]]\x2E>i`},
	{`/[A-Z]/ /\x41/ /\QA\E/`, `[and re<[A-Z]> re<\x41> re<\QA\E>]`},
	{`a case:yes B word:yes`, `[and <a>w <B>w]`},
	{`case:no A (B case:auto) (c case:yes word:yes)`, `[and <A>i <B> <c>w]`},
	{`a in:comment in:string (b in:code)`, `[and <a>i6 <b>i1]`},
	{`a -in:comment`, `<a>i5`},
}

func TestParse(t *testing.T) {
	for _, row := range trees {
		q, err := Parse(Input{Text: row[0]}, testLanguages)
		if err != nil {
			t.Errorf("%s: %v", row[0], err)
			continue
		}
		if got := dumpQuery(q); got != row[1] {
			t.Errorf("%s\n got %s\nwant %s", row[0], got, row[1])
		}
	}
}

func TestLiteralAndFilter(t *testing.T) {
	for in, want := range map[Input]string{
		{Text: ` a OR "b" path:x`, Literal: true}:                  `< a OR "b" path:x>`,
		{Text: `/a/`, Literal: true, Filter: `case:yes path:x`}:    `</a/>; path=x`,
		{Text: `a repo:x case:no`, Filter: `repo:y case:yes`}:      `<a>i; repo=x; repo=y`,
		{Filter: `(path:a is:test) OR (lang:c)`, Literal: true}:    `; [or [and path=a is=test] lang=C]`,
		{Text: `a OR b`, Filter: `NOT (path:a OR path:b) notin:z`}: `[or <a>i <b>i]; ![or path=a path=b]; notin=z`,
	} {
		q, err := Parse(in, testLanguages)
		if err != nil {
			t.Fatalf("%+v: %v", in, err)
		}
		if got := dumpQuery(q); got != want {
			t.Errorf("%+v\n got %s\nwant %s", in, got, want)
		}
		checkPrinted(t, q)
	}
}

func TestErrors(t *testing.T) {
	for _, row := range []struct {
		in      Input
		offset  int
		mention string
	}{
		{Input{Text: " "}, 0, "empty"},
		{Input{Literal: true}, 0, "empty"},
		{Input{Text: "case:yes"}, 0, "empty"},
		{Input{Text: `a ""`}, 2, "nothing between"},
		{Input{Text: "a OR"}, 2, `"OR"`},
		{Input{Text: "AND a"}, 0, `"AND"`},
		{Input{Text: "a AND OR b"}, 2, `"AND"`},
		{Input{Text: "(a NOT)"}, 3, `"NOT"`},
		{Input{Text: "a OR path:b"}, 2, "parentheses"},
		{Input{Text: "a (case:yes)"}, 2, "no term"},
		{Input{Text: "a /b(/"}, 2, "missing closing )"},
		{Input{Text: "path:/[/"}, 0, "missing closing ]"},
		{Input{Text: `/(a)\1/`}, 0, "backreferences"},
		{Input{Text: `/a(?!b)/`}, 0, "lookahead"},
		{Input{Text: "/\xff/"}, 0, "UTF-8"},
		{Input{Text: "lang:tablgen"}, 0, "lang:tablegen?"},
		{Input{Text: "x is:genrated"}, 2, "is:generated?"},
		{Input{Text: "is:tests"}, 0, "is:test?"},
		{Input{Text: "x in:comments"}, 2, "in:comment?"},
		{Input{Text: "x case:nope"}, 2, "case:no?"},
		{Input{Text: "x in:code -in:code"}, 10, "no kind of text"},
		{Input{Text: "-notin:a"}, 0, "negated"},
		{Input{Text: "a OR (b notin:c)"}, 8, "outside parentheses"},
		{Input{Text: "def:/a/"}, 0, "a name"},
		{Input{Text: "a", Filter: "path:x b"}, 7, "in the filter"},
		{Input{Text: strings.Repeat("a", MaxBytes+1)}, MaxBytes, "8 KiB"},
		{Input{Text: strings.Repeat("(", 65) + "a OR b" + strings.Repeat(")", 65)}, 64, "64"},
		{Input{Text: strings.Repeat("NOT ", 65) + "a"}, 256, "64"},
		{Input{Text: "/" + strings.Repeat("(?:", 65) + "a" + strings.Repeat(")", 65) + "/"}, 0, "64"},
		{Input{Text: "/(a{1000}){1000}/"}, 0, "limit is 1000"},
		{Input{Text: strings.Repeat("/(abcdefgh){1000}/ ", 3)}, 38, "20000 steps"},
	} {
		_, err := Parse(row.in, testLanguages)
		var bad *Error
		if !errors.As(err, &bad) || bad.Offset != row.offset || !strings.Contains(bad.Message, row.mention) {
			t.Errorf("%.40q: got %#v, want %q at %d", row.in.Text, err, row.mention, row.offset)
		}
	}
}

func TestInputAtTheLimitsIsAccepted(t *testing.T) {
	for _, text := range []string{
		strings.Repeat("a", MaxBytes),
		strings.Repeat("(", MaxDepth) + "a OR b" + strings.Repeat(")", MaxDepth),
		"/" + strings.Repeat("((?i)a|[(]", MaxDepth) + strings.Repeat(")*", MaxDepth) + "/",
		"/" + strings.Repeat("a?", MaxBytes/2-1) + "/",
	} {
		if _, err := Parse(Input{Text: text}, testLanguages); err != nil {
			t.Errorf("%.20s: %v", text, err)
		}
	}
}

func TestString(t *testing.T) {
	for text, want := range map[string]string{
		`file:x   sym:a AND b`:        `def:a b path:x`,
		`(a b)`:                       `"(a" "b)"`,
		`a b OR c repo:x repo:y`:      `(a AND b) OR c repo:x repo:y`,
		`case:no Foo bar NOT is:test`: `Foo bar case:no -is:test`,
		`(a word:yes) b`:              `(a word:yes) b`,
	} {
		q, err := Parse(Input{Text: text}, testLanguages)
		if err != nil || q.String() != want {
			t.Errorf("%s: got %v, %v; want %s", text, q, err, want)
		}
	}
}

func TestWalkCountsNots(t *testing.T) {
	q, err := Parse(Input{Text: "A NOT (B OR NOT C)"}, testLanguages)
	if err != nil {
		t.Fatal(err)
	}
	got := ""
	Walk(q.Expr, func(e Expr, negated bool) {
		if text, ok := e.(*Text); ok {
			got += fmt.Sprint(text.Pattern, negated, " ")
		}
	})
	if want := "Afalse Btrue Cfalse "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkParse(b *testing.B) {
	for _, text := range []string{`getSplatValue`, `(a OR b) path:*.td -is:test repo:x-*`, `/get\w+Cost\(/`} {
		b.Run(text, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Parse(Input{Text: text}, testLanguages); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestOnlyAWrittenLineFeedSurvivesInTheTree(t *testing.T) {
	for pattern, want := range map[string]string{
		`[\s\S]`: `(?-s:.)`, `[^\x0b-\x{10ffff}]`: `[\x00-\t]`, `a|\012`: `a|\n`, `(?s)[.].`: `(?s:\..)`, `\Aa\z`: `(?m:^a$)`,
	} {
		if re, err := (&Text{Pattern: pattern, IsRegexp: true}).Syntax(); err != nil || re.String() != want {
			t.Errorf("%s: got %v, %v; want %s", pattern, re, err, want)
		}
	}
}
