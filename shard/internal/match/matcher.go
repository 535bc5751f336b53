// Package match finds a query's text term in content, and says which trigrams a chunk needs to hold it.
//
// A term is analysed once into the literals that its matches must contain, as in Russ Cox's "Regular Expression
// Matching with a Trigram Index" (analysis.go). The literals give both the plan over posting lists (plan.go) and a SIMD
// prefilter that finds candidate lines (prefilter.go). A lazy DFA verifies those lines (dfa.go), unless the term is a
// single literal. Where the prefilter rules out too little, the DFA reads everything, four lines at a time (lanes.go).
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
	required requirement
	// exact says that the literals of required are entire matches.
	exact bool
	bounds
	word bool

	// prefilter is nil if the DFA is faster alone.
	prefilter *prefilter
	// literalOnly says that the prefilter's one literal is the whole term.
	literalOnly bool
	// windowed says that a multi-line term is tried only on the lines around each hit of the prefilter.
	windowed bool
	// hasASCIIFolds says that the term can match U+017F or U+212A where its literals have s or k.
	hasASCIIFolds bool

	// forward finds where a match ends, and backward where it starts. Most terms need neither.
	forward, backward func() *program
	dfaCacheSize      int
}

// Compile prepares a term. Matches are found wherever they lie: applying t.In is up to the caller.
func Compile(t *query.Text) (*Matcher, error) {
	re, err := syntaxOf(t)
	if err != nil {
		return nil, err
	}
	re = allowCRLF(re)
	var a analysis
	info := a.of(re)
	required := info.requirement()
	singleLiteral := len(info.prefixes) == 1 && len(info.prefixes[0]) > 0 && info.prefixes[0].suitsProbes()
	m := &Matcher{
		required:      required,
		exact:         info.exact,
		bounds:        boundsOf(re),
		word:          t.Word,
		literalOnly:   info.exact && !a.needsVerify && singleLiteral,
		hasASCIIFolds: a.hasASCIIFolds,
		dfaCacheSize:  maxDFACacheSize,
		forward:       sync.OnceValue(func() *program { return newProgram(re, t.Word, false) }),
		backward:      sync.OnceValue(func() *program { return newProgram(re, t.Word, true) }),
	}
	if m.literalOnly {
		m.prefilter = newPrefilter(info.prefixes)
	} else if literals, cost := cheapestLiterals(required); cost < lanesCost || m.Multiline() && cost < dfaCost {
		m.prefilter = newPrefilter(literals)
		m.windowed = cost*float64(2*m.maxLineFeeds+1) < dfaCost && m.maxLineFeeds < unboundedLineFeeds
	}
	return m, nil
}

// ShareMemory shrinks the caches of the matcher's scanners, as it is one of several terms. Call it before any search.
func (m *Matcher) ShareMemory(terms int) {
	m.dfaCacheSize = min(max(totalDFACacheSize/terms, minDFACacheSize), maxDFACacheSize)
}

// Plan admits every chunk that holds a match; for a multi-line term, every blob.
func (m *Matcher) Plan() posting.Plan { return planFor(m.required, false) }

// Multiline reports whether a match can hold LF, so that the term must be run on whole blobs.
func (m *Matcher) Multiline() bool { return m.maxLineFeeds > 0 }

func syntaxOf(t *query.Text) (*syntax.Regexp, error) {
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
	literalOf := func(chars ...rune) *syntax.Regexp {
		return &syntax.Regexp{Op: syntax.OpLiteral, Flags: re.Flags & syntax.FoldCase, Rune: chars}
	}
	parts := &syntax.Regexp{Op: syntax.OpConcat}
	start := 0
	for at, r := range re.Rune {
		if r == '\n' {
			optionalCR := &syntax.Regexp{Op: syntax.OpQuest, Sub: []*syntax.Regexp{literalOf('\r')}}
			parts.Sub = append(parts.Sub, literalOf(re.Rune[start:at]...), optionalCR)
			start = at
		}
	}
	parts.Sub = append(parts.Sub, literalOf(re.Rune[start:]...))
	return parts
}
