package query

import (
	"fmt"
	"testing"
)

func TestRelaxations(t *testing.T) {
	omissions := func(text string) string { return fmt.Sprint(Omissions(text)) }
	for _, c := range []struct {
		relax      func(string) string
		text, want string
	}{
		{IgnoringCase, "Selectiondag path:Lib", "Selectiondag path:Lib case:no"},
		{IgnoringCase, "dag case:yes", "dag case:no"},
		{IgnoringCase, `dag /\W/ path:Lib def:Dag`, `dag /\W/ path:Lib def:Dag`},
		{IgnoringCase, "Dag case:no", "Dag case:no"},
		{SymbolsAsText, "def:Dag (ref:a::b OR c)", "Dag (a::b OR c)"},
		{AsText, "/getNode(/", "getNode("},
		{AsText, `/f(/ /g+/ path:lib`, `"f(" /g+/ path:lib`},
		{AsText, "/a b[/", `"a b["`},
		{AsText, "cost OR", `"cost OR"`},
		{AsText, "lang:nope", `"lang:nope"`},
		{omissions, `"a b" path:x`, `[{path:x "a b" false}]`},
		{omissions, "a word:yes b", "[{word:yes a b false} {a word:yes b true} {b a word:yes true}]"},
		{omissions, "a OR b path:x", "[]"},
		{omissions, "path:x", "[]"},
	} {
		if got := c.relax(c.text); got != c.want {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
}
