package match

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/internal/storage/gram"
	"github.com/tine-search/tine/internal/testseed"
)

// TestMain sets defaults for the property tests. Flags on the command line override them.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// An expression is written twice: as a query has it, and as package regexp needs it to mean the same.
type expression struct{ ours, theirs string }

func same(sources ...string) (expressions []expression) {
	for _, source := range sources {
		expressions = append(expressions, expression{source, source})
	}
	return expressions
}

var (
	lineAtoms = append(
		same("a", "b", "ab", "abc", "bca", "cab_", "k", "s", "sk", "K", "A", "é", "É", "ſ", "σσ", "_", " ", "0",
			".", `\w`, `\d`, "[ab]", "[a-c]", "[aé]", "[ſb]", `\pL`, `\r`, "^", "$", `\b`, `\B`,
			"(?i:ask)", "(?-i:a)", "", "(?:.{33})", "[-a]{32}"),
		expression{`\s`, `[\t\f\r ]`}, expression{`\W`, `[^\w\n]`},
		expression{`[^a]`, `[^a\n]`}, expression{`[^s]`, `[^s\n]`},
		expression{`[\s\S]`, `.`}, expression{`\A`, `^`}, expression{`\z`, `$`})
	allAtoms = append(same(`\n`, `\x0a`, `(?s:.)`, `c\na`), lineAtoms...)

	textParts = []string{
		"a", "b", "c", "ab", "abc", "bca", "cab_", "k", "s", "ask", "K", "S", "A", "ABC",
		"é", "É", "σ", "ς", "Σ", "_", " ", "0", "\n", "\n",
		"-", "\xff", "\xc3", "🙂", "--------------------------------", "aaaaaaaaaaaaaaaa",
	}
)

func drawExpression(t *rapid.T, atoms []expression, depth int) expression {
	kind := rapid.IntRange(0, 5).Draw(t, "kind")
	if depth == 0 || kind == 0 {
		return rapid.SampledFrom(atoms).Draw(t, "atom")
	}
	x := drawExpression(t, atoms, depth-1)
	if kind == 1 {
		repeats := []string{"*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{2,}", "{3}", "{17}", "{0,2}"}
		repeat := rapid.SampledFrom(repeats).Draw(t, "repeat")
		if repeat == "{17}" && strings.Contains(x.ours, "{") || strings.Count(x.ours, "{") > 2 {
			repeat = "+" // Nested counts multiply, and may not pass 1,000.
		}
		return expression{"(" + x.ours + ")" + repeat, "(?:" + x.theirs + ")" + repeat}
	}
	y := drawExpression(t, atoms, depth-1)
	format := "%s%s"
	if kind == 2 {
		// The groups keep package regexp from merging the branches, so that the oracle shares less with the matcher.
		return expression{"(?:" + x.ours + "|" + y.ours + ")", "(?:(" + x.theirs + ")|(" + y.theirs + "))"}
	}
	return expression{fmt.Sprintf(format, x.ours, y.ours), fmt.Sprintf(format, x.theirs, y.theirs)}
}

func drawTerm(t *rapid.T, atoms []expression) (*query.Text, string) {
	term := &query.Text{FoldCase: rapid.Bool().Draw(t, "fold"), IsRegexp: rapid.IntRange(0, 4).Draw(t, "regexp") < 4}
	e := drawExpression(t, atoms, 4)
	if !term.IsRegexp {
		letters := rapid.SampledFrom([]string{"a", "b", "c", "ab", "k", "s", "é", "σ", "ſ", "-", " "})
		e.ours = strings.Join(rapid.SliceOfN(letters, 1, 4).Draw(t, "literal"), "")
		e.theirs = e.ours
	}
	term.Pattern = e.ours
	if term.FoldCase {
		return term, "(?mi:" + e.theirs + ")"
	}
	return term, "(?m:" + e.theirs + ")"
}

func drawTexts(t *rapid.T, more ...string) [][]byte {
	parts := slices.Concat(textParts, more)
	if rapid.IntRange(0, 3).Draw(t, "folds") == 3 {
		parts = append(parts, "ſ", "\u212a")
	}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 60), func(parts []string) []byte {
		return []byte(strings.Join(parts, ""))
	})
	return rapid.SliceOfN(text, 4, 4).Draw(t, "texts")
}

func mustCompile(t rapid.TB, term *query.Text) *Matcher {
	t.Helper()
	m, err := Compile(term)
	if err != nil {
		t.Fatalf("%q: %v", term.Pattern, err)
	}
	return m
}

func oracleSpans(re *regexp.Regexp, text []byte) (spans []Span) {
	for _, match := range re.FindAllIndex(text, -1) {
		if match[0] < len(text) || len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
			spans = append(spans, Span{match[0], match[1]})
		}
	}
	return spans
}

func linesOf(text []byte, spans []Span) (lines []int) {
	for _, span := range spans {
		lines = append(lines, bytes.Count(text[:span.Start], []byte("\n")))
	}
	return slices.Compact(lines)
}

func admits(m *Matcher, text []byte) bool {
	var keys []uint32
	for line := range bytes.Lines(text) {
		folded := append(gram.Fold(nil, bytes.TrimSuffix(line, []byte("\n"))), '\n')
		for i := 0; i+3 <= len(folded); i++ {
			keys = append(keys, gram.Trigram(folded[i], folded[i+1], folded[i+2]))
		}
	}
	return m.Plan().Admits(func(first, last uint32) bool {
		return slices.ContainsFunc(keys, func(key uint32) bool { return first <= key && key <= last })
	})
}

// checkAgreement compares what a scanner found with its other answers.
func checkAgreement(t rapid.TB, s *Scanner, text []byte, spans []Span) {
	t.Helper()
	for _, span := range spans {
		if !s.Multiline() && bytes.Contains(text[span.Start:span.End], []byte("\n")) {
			t.Fatalf("a match in %q spans lines", text)
		}
		if match := text[span.Start:span.End]; !admits(s.Matcher, match) {
			t.Fatalf("the plan %s excludes the match %q", formatPlan(s.Plan()), match)
		}
	}
	if want := len(linesOf(text, spans)); !s.Multiline() && s.CountLines(text) != want {
		t.Fatalf("CountLines(%q) = %d, want %d", text, s.CountLines(text), want)
	}
}

func TestSpansAreThoseOfPackageRegexp(t *testing.T) {
	testseed.Check(t, func(t *rapid.T) {
		term, theirs := drawTerm(t, allAtoms)
		oracle := regexp.MustCompile(theirs)
		s := mustCompile(t, term).NewScanner()
		if rapid.Bool().Draw(t, "tiny cache") {
			s.dfaCacheSize = 300
		}
		texts := drawTexts(t, "\r-")
		// The last text has enough lines for every lane.
		for _, text := range append(texts, bytes.Join(texts, []byte("\n"))) {
			got, want := s.Find(nil, text), oracleSpans(oracle, text)
			if !slices.Equal(got, want) {
				t.Fatalf("%+v in %q:\n got %v\nwant %v", term, text, got, want)
			}
			checkAgreement(t, s, text, got)
		}
	})
}

func TestCRLFGivesTheLinesThatLFDoes(t *testing.T) {
	// These two match a CR on purpose.
	matchesCR := func(e expression) bool { return e.ours == `\r` || e.ours == `(?s:.)` }
	atoms := slices.DeleteFunc(slices.Clone(allAtoms), matchesCR)
	testseed.Check(t, func(t *rapid.T) {
		term, _ := drawTerm(t, atoms)
		term.Word = rapid.Bool().Draw(t, "word")
		s := mustCompile(t, term).NewScanner()
		for _, text := range drawTexts(t) {
			saved := bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
			spans := s.Find(nil, saved)
			if got, want := linesOf(saved, spans), linesOf(text, s.Find(nil, text)); !slices.Equal(got, want) {
				t.Fatalf("%+v in %q: got lines %v, want %v", term, saved, got, want)
			}
			checkAgreement(t, s, saved, spans)
		}
	})
}

// Package regexp cannot look around, so here it consumes the neighbours, and only the lines are compared.
func TestLinesWithWord(t *testing.T) {
	const notWord = `[^\pL\pM\p{Nd}\p{Nl}\p{Pc}]`
	testseed.Check(t, func(t *rapid.T) {
		term, theirs := drawTerm(t, lineAtoms)
		term.Word = true
		oracle := regexp.MustCompile("(?:^|" + notWord + ")" + theirs + "(?:$|" + notWord + ")")
		s := mustCompile(t, term).NewScanner()
		for _, text := range drawTexts(t, "\r-") {
			var want []int
			for number, line := range slices.Collect(bytes.Lines(text)) {
				if oracle.Match(bytes.TrimSuffix(line, []byte("\n"))) {
					want = append(want, number)
				}
			}
			spans := s.Find(nil, text)
			if got := linesOf(text, spans); !slices.Equal(got, want) {
				t.Fatalf("%+v in %q: got lines %v, want %v", term, text, got, want)
			}
			checkAgreement(t, s, text, spans)
		}
	})
}

func FuzzFind(f *testing.F) {
	for _, row := range finds {
		f.Add(row.query, []byte(row.text))
	}
	f.Fuzz(func(t *testing.T, source string, text []byte) {
		q, err := query.Parse(query.Input{Text: source}, func(string) (string, bool) { return "", false })
		if err != nil || len(text) > MaxSpanDistance {
			return
		}
		term, ok := q.Expr.(*query.Text)
		if !ok {
			return
		}
		m := mustCompile(t, term)
		s := m.NewScanner()
		got := s.Find(nil, text)
		checkAgreement(t, s, text, got)

		unfiltered := *m
		unfiltered.prefilter = nil
		unfiltered.minLength = 0
		if want := unfiltered.NewScanner().Find(nil, text); !slices.Equal(got, want) {
			t.Fatalf("got %v, but %v without the prefilter", got, want)
		}
	})
}
