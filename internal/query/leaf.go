package query

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// settings are the case:, word: and in: of one group. What it leaves unset comes from the group around it.
type settings struct {
	outer         *settings
	casing, word  string
	in, notWithin Regions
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

func (p *parser) term(t token) (Expr, error) {
	if t.key == "" {
		text := &Text{Pattern: t.value, IsRegexp: t.form == slashed}
		p.texts = append(p.texts, pendingText{text, p.settings, t.offset})
		return text, nil
	}
	if t.form == slashed {
		return nil, errorAt(t.offset, "%s: takes a name, not an expression", t.key)
	}
	return &Symbol{Name: t.value, DefinitionsOnly: t.key != "ref"}, nil
}

func (p *parser) resolveTexts() error {
	for _, pending := range p.texts {
		text := pending.text
		if text.IsRegexp {
			if err := p.checkRegexp(text.Pattern); err != nil {
				return errorAt(pending.offset, "%v; to search for it as text, put it in quotes", err)
			}
		}
		var casing, word string
		for s := pending.settings; s != nil; s = s.outer {
			casing, word, text.In = cmp.Or(casing, s.casing), cmp.Or(word, s.word), cmp.Or(text.In, s.regions())
		}
		if text.In == anywhere {
			text.In = 0
		}
		text.Word = word == "yes"
		text.FoldCase = casing == "no" || casing != "yes" && !text.hasCapital()
	}
	return nil
}

// regions is zero if the group has no in:.
func (s *settings) regions() Regions {
	if s.in|s.notWithin == 0 {
		return 0
	}
	return cmp.Or(s.in, anywhere) &^ s.notWithin
}

func isCapital(r rune) bool { return unicode.IsUpper(r) || unicode.IsTitle(r) }

func (t *Text) hasCapital() bool {
	if !t.IsRegexp {
		return strings.ContainsFunc(t.Pattern, isCapital)
	}
	for piece := range pieces(t.Pattern) {
		if isCapital(piece.literal) {
			return true
		}
	}
	return false
}

func (p *parser) setting(t token, negated bool) (err error) {
	s := p.settings
	switch {
	case t.key == "in":
		return s.addRegion(t, negated)
	case negated:
		return errorAt(t.offset, "%s: cannot be negated", t.key)
	case t.key == "case":
		s.casing, err = oneOf(t, "yes", "no", "auto")
	case t.key == "word":
		s.word, err = oneOf(t, "yes", "no")
	case p.depth > 0:
		return errorAt(t.offset, "notin: applies to the whole query, so it must stand outside parentheses")
	default:
		var repo *Repo
		repo, err = p.repo(t)
		p.query.NotIn = append(p.query.NotIn, repo)
	}
	return err
}

func (s *settings) addRegion(t token, negated bool) error {
	name, err := oneOf(t, regionNames...)
	if err != nil {
		return err
	}
	if region := Regions(1) << slices.Index(regionNames, name); negated {
		s.notWithin |= region
	} else {
		s.in |= region
	}
	if s.regions() == 0 {
		return errorAt(t.offset, "these in: filters leave no kind of text to search")
	}
	return nil
}

func (p *parser) filter(t token) (Expr, error) {
	switch t.key {
	case "repo":
		return p.repo(t)
	case "is":
		name, err := oneOf(t, string(Generated), string(Test), string(Vendored))
		return &Is{Trait: Trait(name)}, err
	case "lang":
		name, ok := p.languages(t.value)
		switch {
		case ok:
			return &Lang{Name: name}, nil
		case name == "":
			return nil, errorAt(t.offset, "unknown language %q", t.value)
		}
		return nil, errorAt(t.offset, "unknown language %q; did you mean lang:%s?", t.value, Quote(strings.ToLower(name)))
	default:
		pattern, err := p.pattern(t, pathPattern)
		return &Path{Pattern: pattern}, err
	}
}

func (p *parser) repo(t token) (*Repo, error) {
	pattern, err := p.pattern(t, repoPattern)
	return &Repo{Pattern: pattern, Offset: t.offset}, err
}

// oneOf returns the choice that a token's value names.
func oneOf(t token, choices ...string) (string, error) {
	value := strings.ToLower(t.value)
	if slices.Contains(choices, value) {
		return value, nil
	}
	nearest := slices.MaxFunc(choices, func(a, b string) int { return sharedLetters(a, value) - sharedLetters(b, value) })
	return "", errorAt(t.offset, "unknown value %q for %s: (it takes %s); did you mean %[2]s:%[4]s? Text like this needs quotes",
		t.value, t.key, strings.Join(choices, ", "), nearest)
}

// sharedLetters scores a choice by the letters, and more by the pairs of letters, that a mistyped value has too.
func sharedLetters(choice, value string) (score int) {
	for i := range len(choice) {
		switch {
		case strings.IndexByte(value, choice[i]) < 0:
			score--
		case i > 0 && strings.Contains(value, choice[i-1:i+1]):
			score += 5
		default:
			score += 2
		}
	}
	return score
}
