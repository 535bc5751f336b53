package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

// The targets, in percent.
const (
	spellingTarget = 98
	messageTarget  = 95
	noTarget       = 0
)

// A question has a text to ask about, and judges the first answer.
type question struct {
	text string
	// wanted describes the right answer.
	wanted  string
	isRight func(first *api.Symbol) bool
}

// A route is how a question is asked.
type route struct{ name, parameter, filter string }

var (
	definition      = route{"definition", "symbol", ""}
	definitionInCxx = route{"definition", "symbol", "lang:c++"}
	diagnostic      = route{"diagnostic", "text", ""}
)

// row asks a sample of some questions, and prints the share whose first answer is right.
func (s *scorer) row(ctx context.Context, title string, r route, questions []question, target float64) error {
	count := s.sample
	if target == noTarget {
		count = max(count/2, 1)
	}
	questions = sampleOf(questions, count, s.seed)
	if len(questions) == 0 {
		return fmt.Errorf("there are no questions for %q", title)
	}
	right := 0
	for _, q := range questions {
		parameters := url.Values{r.parameter: {q.text}, "repo": {s.repo()}, "filter": {r.filter}}
		answer, err := harness.Get[api.Symbols](ctx, s.server, r.name, parameters)
		got := "nothing"
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			got = err.Error()
		case len(answer.Symbols) == 0:
		case q.isRight(&answer.Symbols[0]):
			right++
			continue
		default:
			first := &answer.Symbols[0]
			got = fmt.Sprintf("%s at %s:%d", first.Name, first.Path, first.Line)
		}
		fmt.Fprintf(s.misses, "%s: %s: want %s, got %s\n", s.release, q.text, q.wanted, got)
	}
	percent := 100 * float64(right) / float64(len(questions))
	goal := ""
	if target != noTarget {
		goal = fmt.Sprintf("%g%%", target)
	}
	s.missed = s.missed || percent < target
	fmt.Fprintf(s.table, "| %s | %s | %.1f%% | %d | %s |\n", s.release, title, percent, len(questions), goal)
	return nil
}

var countedName = regexp.MustCompile(`anonymous_\d+$`)

// recordQuestion is right if the answer is any of the records with the spelling, in a file under a directory.
// Where llvm-tblgen gives places, the answer must be at one of them too.
func (s *scorer) recordQuestion(text, directory string, records ...*record) question {
	isRecord := func(first *api.Symbol, r *record) bool {
		// A record in an anonymous defm has a name too, made from a counter.
		isAnonymous := r.IsAnonymous || countedName.MatchString(r.RecordName)
		if !isAnonymous && first.Name != r.RecordName {
			return false
		}
		if len(r.Places) > 0 {
			// In a foreach, llvm-tblgen gives the def of a multiclass without the defm, so only the file can be compared.
			lacksDefm := !isAnonymous && len(r.Places) == 1 && strings.Contains(s.statementAt(first), "defm ")
			return slices.ContainsFunc(r.Places, func(place string) bool { return isAt(first, place, lacksDefm) })
		}
		return !isAnonymous || isAnonymousStatement(s.statementAt(first), r.Name.Text)
	}
	return question{text, records[0].RecordName, func(first *api.Symbol) bool {
		return first.Kind == "record" && strings.HasPrefix(first.Path, directory) &&
			slices.ContainsFunc(records, func(r *record) bool { return isRecord(first, r) })
	}}
}

// isAt reports whether FILE:LINE is within a symbol. The place of a defm's record is that of the multiclass's name.
func isAt(symbol *api.Symbol, place string, isAnyLine bool) bool {
	file, number, _ := strings.Cut(place, ":")
	line, _ := strconv.Atoi(number)
	isWithin := symbol.Line <= line && line <= max(symbol.LastLine, symbol.Line)
	return file == path.Base(symbol.Path) && (isAnyLine || isWithin)
}

// isAnonymousStatement reports whether a statement is a def or a defm with no name, and has a text in quotes.
func isAnonymousStatement(statement, text string) bool {
	compact := strings.Join(strings.Fields(statement), "")
	hasNoName := strings.HasPrefix(compact, "def:") || strings.HasPrefix(compact, "defm:")
	return hasNoName && strings.Contains(compact, strconv.Quote(text))
}

// statementAt returns the tree's text from the start of a symbol's line to the next semicolon.
func (s *scorer) statementAt(symbol *api.Symbol) string {
	text, err := os.ReadFile(s.inTree(symbol.Path))
	lines := strings.SplitAfterN(string(text), "\n", symbol.Line)
	if err != nil || len(lines) < symbol.Line {
		return ""
	}
	statement, _, _ := strings.Cut(lines[symbol.Line-1], ";")
	return statement
}
