// Package match finds a query's text term in content, and says which trigrams a chunk needs to hold it.
//
// A term is analysed once into the runs of bytes that its matches must contain. Those give both the plan over
// posting lists and a sieve, which finds the few lines worth a closer look with vector instructions. A lazy DFA
// decides those lines, unless the term is just one run.
package match

import (
	"regexp/syntax"
	"slices"
	"sync"

	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/posting"
)

// A Matcher is a compiled term. It is safe to share between goroutines.
type Matcher struct {
	plan posting.Plan
	extent
	word bool
	// allSpans lifts the bound on a line's spans.
	allSpans bool

	// sieve is nil if the DFA is faster alone.
	sieve *sieve
	// direct says that the sieve's one run is the whole term.
	direct bool
	// windowed says that a multi-line term is worth trying only on the lines around what the sieve finds.
	windowed bool
	// hasASCIIFolds says that the term can match U+017F or U+212A where its runs have s or k.
	hasASCIIFolds bool

	// forward finds where a match ends, and backward where it starts. Most terms need neither.
	forward, backward func() *program
}

// Compile prepares a term. Matches are found wherever they lie: applying t.In is up to the caller.
func Compile(t *query.Text) (*Matcher, error) {
	re, err := treeOf(t)
	if err != nil {
		return nil, err
	}
	re = allowCRLF(re)
	var a analysis
	facts := a.of(re)
	needed := facts.total()
	m := &Matcher{
		plan:          planFor(needed),
		extent:        extentOf(re),
		word:          t.Word,
		allSpans:      t.In != 0,
		direct:        facts.exact && !a.loose && len(facts.starts) == 1 && len(facts.starts[0]) > 0,
		hasASCIIFolds: a.hasASCIIFolds,
		forward:       sync.OnceValue(func() *program { return newProgram(re, t.Word, false) }),
		backward:      sync.OnceValue(func() *program { return newProgram(re, t.Word, true) }),
	}
	if m.direct {
		m.sieve = newSieve(facts.starts)
	} else if runs, cost := cheapestRuns(needed); cost < dfaCost {
		m.sieve = newSieve(runs)
		m.windowed = cost*float64(2*m.lineFeeds+1) < dfaCost && m.lineFeeds < manyLineFeeds
	}
	return m, nil
}

// Plan admits every chunk that holds a match; for a multi-line term, every blob.
func (m *Matcher) Plan() posting.Plan { return m.plan }

// Multiline reports whether a match can hold LF, so that the term must be run on whole blobs.
func (m *Matcher) Multiline() bool { return m.lineFeeds > 0 }

func treeOf(t *query.Text) (*syntax.Regexp, error) {
	if t.IsRegexp {
		return t.Syntax()
	}
	re := &syntax.Regexp{Op: syntax.OpLiteral, Rune: make([]rune, 0, len(t.Pattern))}
	if t.FoldCase {
		re.Flags = syntax.FoldCase
	}
	for text := []byte(t.Pattern); len(text) > 0; {
		r, size := decode(text)
		re.Rune = append(re.Rune, r)
		text = text[size:]
	}
	return re, nil
}

// allowCRLF lets each LF in a tree match a CRLF too.
func allowCRLF(re *syntax.Regexp) *syntax.Regexp {
	for i, sub := range re.Sub {
		re.Sub[i] = allowCRLF(sub)
	}
	if re.Op != syntax.OpLiteral || !slices.Contains(re.Rune, '\n') {
		return re
	}
	literal := func(chars ...rune) *syntax.Regexp {
		return &syntax.Regexp{Op: syntax.OpLiteral, Flags: re.Flags & syntax.FoldCase, Rune: chars}
	}
	parts := &syntax.Regexp{Op: syntax.OpConcat}
	start := 0
	for at, r := range re.Rune {
		if r == '\n' {
			optionalCR := &syntax.Regexp{Op: syntax.OpQuest, Sub: []*syntax.Regexp{literal('\r')}}
			parts.Sub = append(parts.Sub, literal(re.Rune[start:at]...), optionalCR)
			start = at
		}
	}
	parts.Sub = append(parts.Sub, literal(re.Rune[start:]...))
	return parts
}
