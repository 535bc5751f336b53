package query

import (
	"slices"
	"strings"
)

// An operator is a key:value word of the query language, such as path:lib.
type operator struct {
	// kind is termToken, filterToken or settingToken.
	kind tokenKind
	// parse returns the operator's node, which the caller negates if it must. A setting has no node.
	parse func(*parser, token) (Expr, error)
}

// lookupOperator is the list of all operators. The package comment says how to add one.
func lookupOperator(key string) (operator, bool) {
	switch key {
	case "def", "sym", "ref":
		return operator{termToken, (*parser).parseSymbol}, true
	case "repo":
		return operator{filterToken, (*parser).parseRepo}, true
	case "path", "file":
		return operator{filterToken, (*parser).parsePath}, true
	case "lang":
		return operator{filterToken, (*parser).parseLang}, true
	case "is":
		return operator{filterToken, (*parser).parseIs}, true
	case "case":
		return operator{settingToken, (*parser).parseCase}, true
	case "word":
		return operator{settingToken, (*parser).parseWord}, true
	case "in":
		return operator{settingToken, (*parser).parseIn}, true
	case "notin":
		return operator{settingToken, (*parser).parseNotIn}, true
	}
	return operator{}, false
}

// maxKeyLength bounds the search for a key's colon. It is more than any key needs.
const maxKeyLength = 32

// cutKey splits "-key:value". Unless text starts with an operator's key, one colon and a value, the key is empty
// and the value is all of text.
func cutKey(text string) (key string, minus bool, value string) {
	rest, minus := strings.CutPrefix(text, "-")
	colon := strings.IndexByte(rest[:min(len(rest), maxKeyLength+1)], ':')
	if colon < 0 || endsWord(rest[colon+1:]) || rest[colon+1] == ':' {
		return "", false, text
	}
	// Only NOT negates a term, so -def:a.def is plain text.
	op, ok := lookupOperator(rest[:colon])
	if !ok || minus && op.kind == termToken {
		return "", false, text
	}
	return rest[:colon], minus, rest[colon+1:]
}

func (p *parser) parseSymbol(t token) (Expr, error) {
	if t.form == slashed {
		return nil, errorAt(t.offset, "%s: takes a name, not an expression", t.key)
	}
	return &Symbol{Name: t.value, DefinitionsOnly: t.key != "ref"}, nil
}

func (p *parser) parseRepo(t token) (Expr, error) { return p.repo(t) }

func (p *parser) repo(t token) (*Repo, error) {
	pattern, err := p.pattern(t, repoPattern)
	return &Repo{Pattern: pattern, Offset: t.offset}, err
}

func (p *parser) parsePath(t token) (Expr, error) {
	pattern, err := p.pattern(t, pathPattern)
	return &Path{Pattern: pattern}, err
}

func (p *parser) parseLang(t token) (Expr, error) {
	name, ok := p.languages(t.value)
	switch {
	case ok:
		return &Lang{Name: name}, nil
	case name == "":
		return nil, errorAt(t.offset, "unknown language %q", t.value)
	}
	return nil, errorAt(t.offset, "unknown language %q; did you mean lang:%s?", t.value, Quote(strings.ToLower(name)))
}

func (p *parser) parseIs(t token) (Expr, error) {
	name, err := oneOf(t, string(Generated), string(Test), string(Vendored))
	return &Is{Trait: Trait(name)}, err
}

func (p *parser) parseCase(t token) (_ Expr, err error) {
	if t.negated {
		return nil, cannotNegate(t)
	}
	p.settings.casing, err = oneOf(t, "yes", "no", "auto")
	return nil, err
}

func (p *parser) parseWord(t token) (_ Expr, err error) {
	if t.negated {
		return nil, cannotNegate(t)
	}
	p.settings.word, err = oneOf(t, "yes", "no")
	return nil, err
}

func (p *parser) parseIn(t token) (Expr, error) {
	name, err := oneOf(t, regionNames...)
	if err != nil {
		return nil, err
	}
	region := Regions(1) << slices.Index(regionNames, name)
	if t.negated {
		p.settings.excluded |= region
	} else {
		p.settings.included |= region
	}
	if p.settings.regions() == 0 {
		return nil, errorAt(t.offset, "these in: filters leave no kind of text to search")
	}
	return nil, nil
}

func (p *parser) parseNotIn(t token) (Expr, error) {
	if t.negated {
		return nil, cannotNegate(t)
	}
	if p.depth > 0 {
		return nil, errorAt(t.offset, "notin: applies to the whole query, so it must stand outside parentheses")
	}
	repo, err := p.repo(t)
	p.query.NotIn = append(p.query.NotIn, repo)
	return nil, err
}

func cannotNegate(t token) error { return errorAt(t.offset, "%s: cannot be negated", t.key) }

// oneOf returns the choice that a token's value names, or an error that suggests one that is near.
func oneOf(t token, choices ...string) (string, error) {
	value := strings.ToLower(t.value)
	if slices.Contains(choices, value) {
		return value, nil
	}
	nearest := slices.MaxFunc(choices, func(a, b string) int { return similarity(a, value) - similarity(b, value) })
	hint := "."
	if similarity(nearest, value) > max(len(nearest), len(value)) {
		hint = "; did you mean " + t.key + ":" + nearest + "?"
	}
	return "", errorAt(t.offset, "unknown value %q for %s: (it takes %s)%s Text like this needs quotes",
		t.value, t.key, strings.Join(choices, ", "), hint)
}

// similarity scores a choice by the letters, and more by the pairs of letters, that a mistyped value has too.
func similarity(choice, value string) (score int) {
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
