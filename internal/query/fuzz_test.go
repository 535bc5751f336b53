package query

import (
	"errors"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/testseed"
)

func checkPrinted(t *testing.T, q *Query) {
	t.Helper()
	again, err := Parse(Input{Text: q.String()}, testLanguages)
	if err != nil {
		// Printing adds quotes and parentheses, which can take a query that was near a limit over it.
		if !strings.Contains(err.Error(), "limit of") {
			t.Fatalf("printed as %q: %v", q, err)
		}
		return
	}
	if dumpQuery(again) != dumpQuery(q) {
		t.Fatalf("%s\nis printed as %q, which is read as\n%s", dumpQuery(q), q, dumpQuery(again))
	}
}

// checkAnyInput holds for all input: it is refused with a place, or gives a tree that prints faithfully and can be run.
func checkAnyInput(t *testing.T, text, filter string) {
	if quoted, err := Parse(Input{Text: Quote(text)}, testLanguages); err == nil {
		if term, ok := quoted.Expr.(*Text); !ok || term.Pattern != text || term.IsRegexp {
			t.Fatalf("%q is quoted as %s, which is read as %s", text, Quote(text), dumpQuery(quoted))
		}
	}
	q, err := Parse(Input{Text: text, Filter: filter}, testLanguages)
	if err != nil {
		var bad *Error
		if !errors.As(err, &bad) || bad.Offset < 0 || bad.Offset > max(len(text), len(filter)) {
			t.Fatalf("error %#v", err)
		}
		return
	}
	checkPrinted(t, q)
	Walk(append(q.Filters, q.Expr), func(e Expr, _ bool) {
		switch e := e.(type) {
		case *Path:
			e.Match(text)
		case *Text:
			if e.IsRegexp {
				if _, err := e.Syntax(); err != nil {
					t.Fatalf("an accepted expression fails later: %v", err)
				}
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, row := range trees {
		f.Add(row[0], "")
	}
	f.Add("a repo:x", "repo:y lang:c")
	f.Fuzz(checkAnyInput)
}

func TestRandomQueries(t *testing.T) {
	parts := []string{
		" ", " ", " ", " ", " ", "(", "(", " (", ")", ")", ") ", " OR ", " AND ", " NOT ",
		"NOT", "a", "B", "f(", `"`, `\`, "/", "-", ":", "*", "[", "]", "?", `\Q`, `\n`, "(?s)", ".", "\xff",
		"\u00a0", "repo:", "repo:r", "path:", "path:p", "lang:c", "lang:c++", "is:test", "def:",
		"case:yes", "case:no", "word:yes", "in:code", "in:string", "notin:n",
	}
	random := testseed.Rand(t)
	randomText := func(maxParts int) string {
		var text strings.Builder
		for range random.IntN(maxParts) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		return text.String()
	}
	for range 30_000 {
		text := randomText(16)
		checkAnyInput(t, text, randomText(2))
		checkAnyInput(t, "/"+text+"/", "")
	}
}
