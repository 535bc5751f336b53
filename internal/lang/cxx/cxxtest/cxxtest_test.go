package cxxtest

import (
	"strings"
	"testing"
)

func TestCheckReportsWhatIsWrong(t *testing.T) {
	const declared = "int /*=one*/a, /*=two*/b; "
	for _, test := range []struct{ name, text, want string }{
		{"right", declared + "int c = /*>one read reference*/a;", ""},
		{"no marks", "int a;", "no use is marked"},
		{"only labels", declared, "no use is marked"},
		{"empty mark", declared + "int c = /*>*/a;", "a mark is empty"},
		{"repeated label", declared + "int /*=one*/c;", "two declarations"},
		{"another target", declared + "int c = /*>two*/a;", "want [two]"},
		{"another name", declared + "int c = /*>b*/a;", "want [b]"},
		{"another access", declared + "int c = /*>one write*/a;", "want [one write]"},
		{"unknown word", declared + "int c = /*>one often*/a;", "want [one often]"},
		{"not a guess", declared + "int c = /*>one Dependent*/a;", "want [one Dependent]"},
		{"not resolved", "int c = /*>none*/a;", "want [none]"},
	} {
		got := strings.Join(check(t.Context(), "a.cc", []byte(test.text), Library{}), "\n")
		if !strings.Contains(got, test.want) || test.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
