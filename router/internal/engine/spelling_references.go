package engine

// This file adapts a search for references to a subject with several spellings, such as an intrinsic.

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/profile"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/router/internal/xref"
	"github.com/tine-search/tine/router/internal/xref/cxx"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/spelling"
)

func (s *subject) isSpelled() bool { return slices.ContainsFunc(s.targets, (*xref.Target).IsSpelled) }

// maxSeparateTerms is how many terms a query has before they share one expression, to keep it within its limit.
// A warning flag may stand for a hundred diagnostics.
const maxSeparateTerms = 16

// spelledExpr returns the query for the lines with any spelling of the subject, each in its own languages.
func (s *subject) spelledExpr() query.Expr {
	var (
		either           []query.Expr
		texts, languages []string
	)
	for _, target := range s.targets {
		terms := target.Terms()
		for _, term := range terms {
			if len(terms) > maxSeparateTerms && term.Languages != nil && term.Besides == "" && !term.InStrings {
				texts = append(texts, regexp.QuoteMeta(term.Text))
				languages = append(languages, term.Languages...)
			} else {
				either = append(either, termExpr(term, target.NameOnly))
			}
		}
	}
	if texts != nil {
		slices.Sort(texts)
		slices.Sort(languages)
		slices.Reverse(texts) // A word comes before those that it starts with.
		words := wordsInCode(strings.Join(slices.Compact(texts), "|"))
		either = append(either, query.AllOf(words, anyLanguage(slices.Compact(languages))))
	}
	return query.AnyOf(either...)
}

func termExpr(term xref.Term, isInAnyLanguage bool) query.Expr {
	text := &query.Text{Pattern: term.Text, Word: true, In: query.InCode}
	if term.IsSpelling {
		// A regular expression has no effect on the order of files.
		text = wordsInCode(regexp.QuoteMeta(term.Text))
	}
	if term.InStrings {
		text.In |= query.InString
	}
	all := []query.Expr{text}
	switch {
	case term.Languages != nil:
		all = append(all, anyLanguage(term.Languages))
	case !isInAnyLanguage:
		all = append(all, &query.Not{Of: anyLanguage(listingLanguages)})
	}
	if term.Besides != "" {
		all = append(all, &query.Text{Pattern: term.Besides})
	}
	return query.AllOf(all...)
}

func wordsInCode(pattern string) *query.Text {
	text := query.Regexp(pattern)
	text.Word = true
	text.In = query.InCode
	return text
}

func anyLanguage(names []string) query.Expr {
	either := make([]query.Expr, len(names))
	for i, name := range names {
		either[i] = &query.Lang{Name: name}
	}
	return query.AnyOf(either...)
}

// needingDescription returns the candidates whose lines alone do not show what their names mean.
// It gives the others their file, and no uses.
func (c *classifier) needingDescription(candidates []*candidate) []*candidate {
	if !c.isSpelled() {
		return candidates
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(file *candidate) bool {
		file.file = cxx.FileOf(file.entry)
		file.groups = []useGroup{{repos: file.entry.Repos}}
		return !slices.ContainsFunc(file.lines, func(line *wire.Line) bool { return c.resolvesAny(line, file.file) })
	})
}

func (c *classifier) resolvesAny(line *wire.Line, file *solve.File) bool {
	for _, at := range line.Ranges {
		if slices.ContainsFunc(c.targets, func(t *xref.Target) bool { return t.Resolves(line.Text[at[0]:at[1]], file) }) {
			return true
		}
	}
	return false
}

// addSpelledUses notes, for each match on the candidates' lines, which spellings its line shows it to be.
func (c *classifier) addSpelledUses(candidates []*candidate) {
	if !c.isSpelled() {
		return
	}
	for _, file := range candidates {
		var spelled []xref.Use
		for _, line := range file.lines {
			spelled = appendSpelledUses(spelled, file.entry.Language, line)
		}
		for i := range file.groups {
			file.groups[i].uses = mergeUses(file.groups[i].uses, spelled)
		}
	}
}

func appendSpelledUses(uses []xref.Use, language string, line *wire.Line) []xref.Use {
	occurrences := spelling.InLine(language, line.Text)
	for _, at := range line.Ranges {
		use := xref.Use{Use: cuse.Use{Line: line.Number, Column: line.Offset + at[0] + 1}}
		use.Words = spelling.At(occurrences, at[0])
		if slices.Contains(profile.Usages[profile.Cxx].Languages, language) {
			use.Words = append(use.Words, spelling.CxxNameEndingAt(line.Text, at[1]))
		}
		use.Declares = slices.ContainsFunc(use.Words, func(w spelling.Word) bool {
			pattern := profile.Usages[w.Notation].Declaration
			return pattern != nil && pattern.MatchString(line.Text)
		})
		uses = append(uses, use)
	}
	return uses
}

// mergeUses joins two lists in the order of the text. A use that both have gets the words of the second.
func mergeUses(described, spelled []xref.Use) (merged []xref.Use) {
	all := slices.Concat(described, spelled)
	slices.SortStableFunc(all, func(a, b xref.Use) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	for _, use := range all {
		if last := len(merged) - 1; last >= 0 && merged[last].Line == use.Line && merged[last].Column == use.Column {
			merged[last].Words = use.Words
			merged[last].Declares = use.Declares
		} else {
			merged = append(merged, use)
		}
	}
	return merged
}
