package query

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"strings"
)

// maxSteps bounds the compiled size of a query's expressions. It is ample for 8 KiB without counted repetition.
const maxSteps = 20_000

// lineEndMark names the groups that Syntax puts around what may match a line end. Without them the parser would
// merge `a|\n` into a class, and read `[\s\S]` as `(?s).`.
const lineEndMark = "_eol_"

func (p *parser) checkRegexp(expression string, foldCase bool) error {
	if err := p.classes.add(expression, foldCase); err != nil {
		return err
	}
	re, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return explainRegexpError(err)
	}
	p.regexpSize += steps(re)
	if p.regexpSize > maxSteps {
		return fmt.Errorf("the regular expression is too large: its repeats unroll past the limit of %d steps", maxSteps)
	}
	if nesting(expression) > MaxDepth {
		return fmt.Errorf("the regular expression is nested deeper than the limit of %d", MaxDepth)
	}
	return nil
}

func explainRegexpError(err error) error {
	var bad *syntax.Error
	if !errors.As(err, &bad) {
		return err
	}
	hint := ""
	switch {
	case bad.Code == syntax.ErrInvalidRepeatSize && isBackwards(bad.Expr):
		hint = " (the minimum is greater than the maximum)"
	case bad.Code == syntax.ErrInvalidRepeatSize:
		hint = " (the limit is 1000, and nested counts multiply)"
	case bad.Code == syntax.ErrLarge || bad.Code == syntax.ErrNestingDepth:
		return fmt.Errorf("the regular expression is over the limit: %s", bad.Code)
	case bad.Code == syntax.ErrInvalidUTF8:
		return errors.New("bad regular expression: it is not valid UTF-8")
	case bad.Code == syntax.ErrInvalidEscape && len(bad.Expr) == 2 && '1' <= bad.Expr[1] && bad.Expr[1] <= '9':
		hint = " (RE2 has no backreferences)"
	case bad.Expr == "(?=" || bad.Expr == "(?!" ||
		strings.HasPrefix(bad.Expr, "(?<=") || strings.HasPrefix(bad.Expr, "(?<!"):
		hint = " (RE2 has no lookahead or lookbehind)"
	}
	return fmt.Errorf("bad regular expression: %s: %#q%s", bad.Code, bad.Expr, hint)
}

// isBackwards reports whether a repeat is like {2,1}.
func isBackwards(repeat string) bool {
	var low, high int
	_, err := fmt.Sscanf(repeat, "{%d,%d}", &low, &high)
	return err == nil && low > high
}

// steps estimates the number of instructions that an expression compiles to.
func steps(re *syntax.Regexp) int {
	// Package regexp may copy a class for each repeat. A range takes 8 bytes.
	const rangesPerStep = 64
	count := 1 + len(re.Rune)/(2*rangesPerStep)
	if re.Op == syntax.OpLiteral {
		count = len(re.Rune)
	}
	for _, sub := range re.Sub {
		count += steps(sub)
	}
	if re.Op == syntax.OpRepeat {
		count *= max(re.Min, re.Max, 1)
	}
	return count
}

// nesting is how deep the groups of a valid expression go.
func nesting(expression string) (deepest int) {
	depth := 0
	for tok := range regexpTokens(expression) {
		switch {
		case tok.enclosed:
		case tok.source == ")":
			depth--
		case tok.source[0] == '(' && !strings.HasSuffix(tok.source, ")"):
			depth++
			deepest = max(deepest, depth)
		}
	}
	return deepest
}

// Syntax parses an expression term by the query language's rules: no class holds LF, and every anchor is a line's.
// The tree has no capturing groups.
func (t *Text) Syntax() (*syntax.Regexp, error) {
	flags := syntax.Perl
	if t.FoldCase {
		flags |= syntax.FoldCase
	}
	re, err := syntax.Parse(t.Pattern, flags)
	if err == nil {
		if marked := markLineEnds(t.Pattern); marked != t.Pattern {
			re, err = syntax.Parse(marked, flags)
		}
	}
	if err != nil {
		return nil, explainRegexpError(err)
	}
	return restrictToLines(re), nil
}

func markLineEnds(expression string) string {
	var marked strings.Builder
	dotAll := false
	for tok := range regexpTokens(expression) {
		dotAll = dotAll || strings.HasPrefix(tok.source, "(?") && strings.Contains(tok.source, "s")
		if !tok.enclosed && (tok.literal == '\n' || tok.literal == '\r' || dotAll && tok.source == ".") {
			marked.WriteString("(?P<" + lineEndMark + ">" + tok.source + ")")
		} else {
			marked.WriteString(tok.source)
		}
	}
	return marked.String()
}

func restrictToLines(re *syntax.Regexp) *syntax.Regexp {
	switch re.Op {
	case syntax.OpCapture:
		if re.Name == lineEndMark && re.Sub[0].Op == syntax.OpAnyChar {
			return re.Sub[0]
		}
		return restrictToLines(re.Sub[0])
	case syntax.OpAnyChar:
		re.Op = syntax.OpAnyCharNotNL
	case syntax.OpBeginText:
		re.Op = syntax.OpBeginLine
	case syntax.OpEndText:
		re.Op = syntax.OpEndLine
	case syntax.OpCharClass:
		re.Rune = withoutLineFeed(re.Rune)
	default:
		for i, sub := range re.Sub {
			re.Sub[i] = restrictToLines(sub)
		}
	}
	return re
}

func withoutLineFeed(ranges []rune) []rune {
	kept := make([]rune, 0, len(ranges)+2)
	for i := 0; i < len(ranges); i += 2 {
		low, high := ranges[i], ranges[i+1]
		if low < '\n' {
			kept = append(kept, low, min(high, '\n'-1))
		}
		if high > '\n' {
			kept = append(kept, max(low, '\n'+1), high)
		}
	}
	return kept
}
