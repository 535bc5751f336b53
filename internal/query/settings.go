package query

import (
	"cmp"
	"strings"
	"unicode"
)

// settings are the case:, word: and in: of one group. Those that it does not set come from the group around it.
type settings struct {
	outer              *settings
	casing, word       string
	included, excluded Regions
}

const anywhere = InCode | InComment | InString

// regionNames are the values of in:, in the order of their bits.
var regionNames = []string{"code", "comment", "string"}

// A pendingText waits for the end of the query, since a setting may follow the terms that it applies to.
type pendingText struct {
	text     *Text
	settings *settings
	offset   int
}

// parseText parses a term that has no key.
func (p *parser) parseText(t token) *Text {
	text := &Text{Pattern: t.value, IsRegexp: t.form == slashed}
	p.texts = append(p.texts, pendingText{text, p.settings, t.offset})
	return text
}

// applySettings checks each text, and gives it the settings of the groups around it.
func (p *parser) applySettings() error {
	for _, pending := range p.texts {
		text := pending.text
		var casing, word string
		for s := pending.settings; s != nil; s = s.outer {
			casing = cmp.Or(casing, s.casing)
			word = cmp.Or(word, s.word)
			text.In = cmp.Or(text.In, s.regions())
		}
		if text.In == anywhere {
			text.In = 0
		}
		text.Word = word == "yes"
		text.FoldCase = casing == "no" || casing != "yes" && !text.hasCapital()
		if text.IsRegexp {
			if err := p.checkRegexp(text.Pattern, text.FoldCase); err != nil {
				return errorAt(pending.offset, "%v; to search for it as text, put it in quotes", err)
			}
		}
	}
	return nil
}

// regions is zero if the group has no in:.
func (s *settings) regions() Regions {
	if s.included|s.excluded == 0 {
		return 0
	}
	return cmp.Or(s.included, anywhere) &^ s.excluded
}

func isCapital(r rune) bool { return unicode.IsUpper(r) || unicode.IsTitle(r) }

func (t *Text) hasCapital() bool {
	if !t.IsRegexp {
		return strings.ContainsFunc(t.Pattern, isCapital)
	}
	for tok := range regexpTokens(t.Pattern) {
		if isCapital(tok.literal) {
			return true
		}
	}
	return false
}
