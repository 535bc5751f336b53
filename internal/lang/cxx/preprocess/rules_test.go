package preprocess_test

import (
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

type headerSet map[string]*preprocess.File

func (h headerSet) Find(_ *preprocess.File, include preprocess.Include) preprocess.Header {
	return preprocess.Header{File: h[include.Name]}
}

var someHeaders = headerSet{
	"guard": preprocess.NewFile("guard", "#ifndef G\n#define G\ng\n#endif\n"),
	"once":  preprocess.NewFile("once", "#pragma once\no"),
	"list":  preprocess.NewFile("list", "X(1)"),
}

func spell(stream *preprocess.Stream) string {
	var words []string
	for t := stream.Next(); t.Kind != token.EOF; t = stream.Next() {
		if t.Block != nil {
			t.Text = "{" + spell(stream.Open(t.Block)) + "}"
		}
		words = append(words, t.Text)
	}
	return strings.Join(words, " ")
}

// runText reaches the word HERE, if the text has it.
func runText(text string) *preprocess.Unit {
	file := preprocess.NewFile("main", text)
	config := preprocess.Config{Headers: someHeaders}
	if at := strings.Index(text, "HERE"); at >= 0 {
		config.Reach = []preprocess.Reach{{File: file, Offset: int32(at)}}
	}
	return preprocess.Run(file, config)
}

func TestRules(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"redefinition", "#define A 1\nA\n#undef A\nA\n#define A 2\nA", "1 A 2"},
		{"no call", "#define F(x) x\n#define G (x)\nF + G", "F + ( x )"},
		{"nested commas", "#define F(x, y) y x\nF((a, b),\nc)", "c ( a , b )"},
		{"stringizing", "#define A 1\n#define S(x) #x\nS( A  + \"b\" )", `"A + \"b\""`},
		{"arguments first", "#define A 1\n#define S(x) #x\n#define T(x) S(x)\nT(A)", `"1"`},
		{"pasting", "#define A 1\n#define AB 2\n#define P(x, y) x##y\nP(A, B) P(A, C) P(+, =)", "2 AC +="},
		{"pasting nothing", "#define P(x, y, z) [x##y##z]\nP(,,) P(a,,c) P(,b,)", "[ ] [ ac ] [ b ]"},
		{"variadic", "#define F(x, ...) __VA_ARGS__ x\nF(a, b, c) F(d)", "b , c a d"},
		{"named variadic", "#define F(x, rest...) x, ##rest\nF(a) F(b, c)", "a b , c"},
		{"optional", "#define E\n#define F(...) f __VA_OPT__((__VA_ARGS__))\nF() F(E) F(1)", "f f f ( 1 )"},
		{"rescanning", "#define F(x) x + 1\n#define G F\nG(2)", "2 + 1"},
		{"rescanning past the end", "#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"},
		{"self-reference", "#define A A B\n#define B A\n#define I(x) x\nI(A)", "A A"},
		{"nested call", "#define F(x) [x]\nF(F(1))", "[ [ 1 ] ]"},
		{"braces", "#define OPEN {\n#define A 1\nOPEN A } { A }", "{1} {1}"},
		{"arms", "#if 0\n#if 1\na\n#endif\n#elif 1 + 2 * 3 == 7\nb\n#else\nc\n#endif", "b"},
		{"defined", "#define A 0\n#if defined A && !defined(B) && !A && !B\na\n#endif", "a"},
		{"elifdef", "#define A\n#ifndef A\na\n#elifdef A\nb\n#endif", "b"},
		{"operators", "#if (8 >> 1 == 4 ? 'a' : 0) == 97\na\n#endif", "a"},
		{"has_include", "#if __has_include(<once>) && !__has_include(\"no\")\na\n#endif", "a"},
		{"an arm that is an error", "#ifdef A\na\n#else\n#error\n#endif", "a"},
		{"reach", "#if 1\na\n#else\nHERE\n#endif", "HERE"},
		{"reach assumes macros", "#ifdef A\nHERE\n#endif\n#ifdef A\nb\n#endif", "HERE b"},
		{"guard", "{\n#include <guard>\n#include <guard>\n}", "{g}"},
		{"pragma once", "{\n#include <once>\n#include <once>\n}", "{o}"},
		{"spliced", "{\n#define X(n) n\n#include <list>\n#undef X\n#include <list>\n}", "{1 X ( 1 )}"},
		{"not spliced", "a\n#include <list>\n#include <missing>\nb", "a b"},
		{"computed include", "#define H <once>\n{\n#include H\n}", "{o}"},
	} {
		got := ""
		for _, in := range runText(test.text).Inclusions {
			if in.File.Path == "main" {
				got = spell(in.Stream(nil))
			}
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestMemoIsReusedWhenTheMacrosThatMatteredAgree(t *testing.T) {
	var memo preprocess.Memo[string]
	builds := 0
	for _, step := range []struct {
		macros, want string
		builds       int
	}{
		{"", "X ( 1 )", 1},
		{"#define OTHER", "X ( 1 )", 1},
		{"#define X(n) Y", "Y", 2},
		{"#define OTHER\n#define X(n) Y", "Y", 2},
		{"#define X(n) Y\n#define Y 2", "2", 3},
		{"#define X (n) Y", "( n ) Y ( 1 )", 4},
		{"#define X(n) Y\n#undef X", "X ( 1 )", 4},
	} {
		header := runText(step.macros + "\n#include <list>\n#define X later").Inclusions[1]
		got := memo.Get(header, func(recorder *preprocess.Recorder) string {
			builds++
			return spell(header.Stream(recorder))
		})
		if got != step.want || builds != step.builds {
			t.Errorf("%q: got %s after %d builds, want %s after %d", step.macros, got, builds, step.want, step.builds)
		}
	}
}
