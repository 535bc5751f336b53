package query

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/testseed"
)

func TestSlowClassesAreRefusedBeforeTheyAreParsed(t *testing.T) {
	const ranges, classes, steps = "limit of 2000000 characters", "limit of 256 classes", "limit of 20000 steps"
	wide := strings.Repeat(`[b-\x{1e942}]`, 17)
	for _, c := range []struct {
		in   Input
		want string
	}{
		// The open parenthesis would be the error if the parser had been run.
		{Input{Text: "/" + wide + "(/"}, ranges},
		{Input{Text: "/" + strings.Repeat(`\pL`, 257) + "(/"}, classes},
		{Input{Text: "/[" + strings.Repeat(`\~-𞥂`, 17) + "]/"}, ranges},
		{Input{Text: "/A" + wide + "/ case:no"}, ranges},
		{Input{Text: "/(?si)" + wide + "/ case:yes"}, ranges},
		{Input{Text: strings.Repeat(`/[b-\x{1e942}]/ `, 17)}, ranges},
		{Input{Text: "path:/(?i:" + wide + ")/"}, ranges},
		{Input{Text: "a notin:/(?i)" + wide + "/"}, ranges},
		{Input{Text: "a", Filter: "repo:/(?i)" + wide + "/"}, ranges},
		{Input{Text: strings.Repeat(`/\P{Greek}/ `, 200), Filter: strings.Repeat(`path:/\pN/ `, 57)}, classes},
		{Input{Text: strings.Repeat(`path:/^\pL{0,490}$/ `, 5)}, steps},

		{Input{Text: "/" + wide + "/ case:yes"}, ""},
		{Input{Text: "path:/" + wide + "/"}, ""},
		{Input{Text: "/" + strings.Repeat(`[\x80-\x{10ffff}]`, 15) + "/"}, ""},
		{Input{Text: "/" + strings.Repeat(`[a-z0-9\x{4e00}-\x{9fff}]`, 90) + "/"}, ""},
		{Input{Text: "/" + strings.Repeat(`[^\x00-\x7f]`, 600) + "/"}, ""},
		{Input{Text: "/" + strings.Repeat(`\p{Han}\pL+`, 128) + "/"}, ""},
		{Input{Text: `/\pL{1000}/ path:/^\pL{1,255}$/`}, ""},
	} {
		_, err := Parse(c.in, nil)
		if c.want == "" && err != nil || c.want != "" && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%.60q: got %v, want %q", c.in.Filter+c.in.Text, err, c.want)
		}
	}
	if _, err := CompileRepoPattern("/(?i)" + wide + "/"); err == nil {
		t.Error("a repo pattern has no limit")
	}
}

func TestTokensCoverAnInvalidExpression(t *testing.T) {
	parts := rapid.SampledFrom([]string{`\`, "x", "p", "Q", "E", "{", "}", "(", "?", "[", "]", ":", "-", "1", "é", "\xff"})
	testseed.Check(t, func(t *rapid.T) {
		expression := strings.Join(rapid.SliceOfN(parts, 0, 8).Draw(t, "parts"), "")
		var joined strings.Builder
		for tok := range regexpTokens(expression) {
			if tok.source == "" {
				t.Fatalf("%q has an empty token", expression)
			}
			joined.WriteString(tok.source)
		}
		if joined.String() != expression {
			t.Fatalf("the tokens of %q make %q", expression, joined.String())
		}
	})
}
