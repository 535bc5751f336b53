package query

import (
	"errors"
	"fmt"
	"slices"
)

// The limits of a query.
const (
	MaxBytes = 8 << 10
	MaxDepth = 64
)

// An Error says what is wrong with a query, and at which byte.
type Error struct {
	Offset  int
	Message string
}

func (e *Error) Error() string { return e.Message }

func errorAt(offset int, format string, args ...any) error {
	return &Error{Offset: offset, Message: fmt.Sprintf(format, args...)}
}

// Languages returns the canonical name of a language. For an unknown name it returns a near one, if any, and false.
type Languages func(name string) (canonical string, ok bool)

// Parse reads a query. Its errors are of type *Error.
func Parse(in Input, languages Languages) (*Query, error) {
	if size := max(len(in.Text), len(in.Filter)); size > MaxBytes {
		return nil, errorAt(MaxBytes, "the query has %d bytes, over the limit of 8 KiB (%d bytes)", size, MaxBytes)
	}
	p := parser{languages: languages, query: &Query{}}
	outermost := &settings{}
	if in.Filter != "" {
		if err := p.parseFilterInput(in.Filter, outermost); err != nil {
			if bad, ok := errors.AsType[*Error](err); ok {
				bad.Message = "in the filter: " + bad.Message
			}
			return nil, err
		}
	}
	var tokens []token
	if in.Literal && in.Text != "" {
		tokens = []token{{kind: termToken, value: in.Text}, {kind: endToken}}
	} else {
		tokens = tokenize(in.Text)
	}
	if err := p.parseInput(tokens, &settings{outer: outermost}); err != nil {
		return nil, err
	}
	if err := p.applySettings(); err != nil {
		return nil, err
	}
	if q := p.query; q.Expr == nil && len(q.Filters) == 0 && len(q.NotIn) == 0 {
		return nil, errorAt(0, "the query is empty: give some text to search for, or a filter such as path:")
	}
	return p.query, nil
}

type parser struct {
	languages Languages
	query     *Query
	tokens    []token
	depth     int
	// settings are those of the innermost open group.
	settings *settings
	texts    []pendingText
	// globalFilters are the filters so far outside parentheses, which apply to the whole query.
	globalFilters []Expr
	// regexpSize is the compiled size of the regular expressions so far.
	regexpSize int
	classes    classCost
}

func (p *parser) parseFilterInput(text string, s *settings) error {
	tokens := tokenize(text)
	for _, t := range tokens {
		if t.kind == termToken {
			return errorAt(t.offset, "%q is a search term, and only filters such as repo: and path: belong here", t.value)
		}
	}
	return p.parseInput(tokens, s)
}

// parseInput adds the text or the filter of an Input to the query.
func (p *parser) parseInput(tokens []token, s *settings) error {
	p.tokens = tokens
	p.settings = s
	p.globalFilters = nil
	e, err := p.parseOr()
	if err != nil {
		return err
	}
	parts, isAnd := e.(And)
	if !isAnd && e != nil {
		parts = And{e}
	}
	p.query.Filters = append(p.query.Filters, p.globalFilters...)
	terms := parts[:0]
	for _, part := range parts {
		if onlyFilters(part) {
			p.query.Filters = append(p.query.Filters, part)
		} else {
			terms = append(terms, part)
		}
	}
	p.query.Expr = join[And](terms)
	return nil
}

func (p *parser) next() token {
	t := p.tokens[0]
	p.tokens = p.tokens[1:]
	return t
}

func startsOperand(t token) bool {
	return t.kind != endToken && t.kind != closeToken && t.kind != andToken && t.kind != orToken
}

func dangling(keyword token, side string) error {
	return errorAt(keyword.offset, `%s has nothing %s it; to search for the word, put it in quotes: "%[1]s"`,
		keyword.value, side)
}

// parseKeyword consumes AND, OR or NOT, which must have something after it.
func (p *parser) parseKeyword() (token, error) {
	t := p.next()
	if !startsOperand(p.tokens[0]) {
		return t, dangling(t, "after")
	}
	return t, nil
}

// parseOr parses up to the end of the group or the query. It returns nil if there were only settings and
// global filters.
func (p *parser) parseOr() (Expr, error) {
	if t := p.tokens[0]; t.kind == andToken || t.kind == orToken {
		return nil, dangling(t, "before")
	}
	first, err := p.parseAnd()
	if err != nil || p.tokens[0].kind != orToken {
		return first, err
	}
	branches := []Expr{first}
	for p.tokens[0].kind == orToken {
		or, err := p.parseKeyword()
		if err != nil {
			return nil, err
		}
		branch, err := p.parseAnd()
		if err != nil {
			return nil, err
		}
		if first == nil || branch == nil {
			return nil, errorAt(or.offset, "OR needs a term on each side: a filter outside parentheses applies to the "+
				`whole query, so write (a OR path:b); to search for the word, put it in quotes: "OR"`)
		}
		branches = append(branches, branch)
	}
	return join[Or](branches), nil
}

// parseAnd parses operands that must all hold.
func (p *parser) parseAnd() (Expr, error) {
	var parts []Expr
	for startsOperand(p.tokens[0]) {
		isFilter := p.filterAt(0)
		e, err := p.parseOperand()
		switch {
		case err != nil:
		case isFilter && p.depth == 0:
			err = p.parseGlobalFilter(e)
		case isFilter:
			parts = addFilter(parts, e)
		case e != nil:
			// The And keeps a group's filter from being merged with those beside it.
			if listKey(e) != "" {
				e = And{e}
			}
			parts = append(parts, e)
		}
		if err == nil && p.tokens[0].kind == andToken {
			_, err = p.parseKeyword()
		}
		if err != nil {
			return nil, err
		}
	}
	e := join[And](parts)
	if and, ok := e.(And); ok && len(and) == 1 {
		return and[0], nil
	}
	return e, nil
}

// filterAt reports whether a filter, perhaps after NOT, starts at a token.
func (p *parser) filterAt(i int) bool {
	for p.tokens[i].kind == notToken {
		i++
	}
	return p.tokens[i].kind == filterToken
}

// parseGlobalFilter applies a filter, and those that OR joins to it, to the whole query.
func (p *parser) parseGlobalFilter(first Expr) error {
	filters := []Expr{first}
	for p.tokens[0].kind == orToken && p.filterAt(1) {
		p.next()
		e, err := p.parseOperand()
		if err != nil {
			return err
		}
		filters = append(filters, e)
	}
	p.globalFilters = addFilter(p.globalFilters, join[Or](filters))
	return nil
}

// addFilter appends a filter, or makes it an alternative to an earlier one with the same listKey.
func addFilter(parts []Expr, filter Expr) []Expr {
	if key := listKey(filter); key != "" {
		if i := slices.IndexFunc(parts, func(e Expr) bool { return listKey(e) == key }); i >= 0 {
			parts[i] = join[Or]([]Expr{parts[i], filter})
			return parts
		}
	}
	return append(parts, filter)
}

// listKey returns "repo" or "lang" if e is a filter of that kind or an Or of them, and otherwise "".
// Such filters side by side are alternatives: repo:a repo:b searches both repos.
func listKey(e Expr) string {
	switch e := e.(type) {
	case *Repo:
		return "repo"
	case *Lang:
		return "lang"
	case Or:
		key := listKey(e[0])
		if !slices.ContainsFunc(e[1:], func(part Expr) bool { return listKey(part) != key }) {
			return key
		}
	}
	return ""
}

// parseOperand parses a term, a filter or a group, with the NOTs before it. It returns nil for a setting.
func (p *parser) parseOperand() (e Expr, err error) {
	negated := false
	for depth := p.depth + 1; p.tokens[0].kind == notToken; depth++ {
		not, err := p.parseKeyword()
		if err != nil {
			return nil, err
		}
		if depth > MaxDepth {
			return nil, tooDeep(not)
		}
		negated = !negated
	}
	t := p.next()
	t.negated = t.negated != negated
	switch {
	case t.kind == openToken:
		e, err = p.parseGroup(t)
	case t.value == "":
		err = errorAt(t.offset, `there is nothing between the quotes; to search for two quotes, write "\"\""`)
	case t.key == "":
		e = p.parseText(t)
	default:
		op, _ := lookupOperator(t.key)
		e, err = op.parse(p, t)
	}
	if err == nil && e != nil && t.negated {
		e = negate(e)
	}
	return e, err
}

func tooDeep(t token) error {
	return errorAt(t.offset, "the query is nested deeper than the limit of %d", MaxDepth)
}

func (p *parser) parseGroup(open token) (Expr, error) {
	if p.depth == MaxDepth {
		return nil, tooDeep(open)
	}
	p.depth++
	p.settings = &settings{outer: p.settings}
	e, err := p.parseOr()
	if err != nil {
		return nil, err
	}
	if e == nil {
		return nil, errorAt(open.offset, "these parentheses hold no term for their case:, word: or in: to apply to")
	}
	p.depth--
	p.settings = p.settings.outer
	p.next()
	return e, nil
}
