package cxx

import (
	"math"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A prefilter rules out lines by their text alone, since a translation unit costs milliseconds.
// The zero prefilter passes every line.
type prefilter struct {
	// isFree says that the subject is no member, type or macro, so that it cannot follow "." or "->".
	isFree bool
	// minArguments is the fewest arguments that any overload of a method takes.
	minArguments int
}

func newPrefilter(subjects []*solve.MatchSet) prefilter {
	p := prefilter{isFree: true, minArguments: math.MaxInt}
	for _, subject := range subjects {
		if subject.NameOnly || len(subject.Matches) == 0 {
			return prefilter{}
		}
		for i := range subject.Matches {
			m := &subject.Matches[i]
			if m.File.Syntax != symbol.CFamily {
				return prefilter{}
			}
			isValue := m.Kind == symbol.Function || m.Kind == symbol.Variable
			// The scope of a definition such as `void A::f()` may be a class that was not found.
			p.isFree = p.isFree && isValue && !isMember(m.Def) && m.Qualifier == ""
			p.minArguments = min(p.minArguments, requiredArguments(m))
		}
	}
	if p.minArguments == math.MaxInt {
		p.minArguments = 0
	}
	return p
}

// requiredArguments is zero unless the match is a method whose parameters are known.
func requiredArguments(m *solve.Match) int {
	switch {
	case m.Kind != symbol.Method || isConstructor(m) || strings.HasPrefix(m.Name, "operator"):
		return 0
	case m.Exact != nil:
		return m.Exact.MinArguments
	case m.Qualifier != "":
		// A definition outside its class does not repeat the default arguments.
		return math.MaxInt
	}
	return int(m.Def.Signature.Required)
}

// isLong is true for a line that a shard may have shown only in part.
func isLong(line *wire.Line) bool {
	const surelyWholeBytes = 1 << 10
	return line.Offset > 0 || len(line.Text) > surelyWholeBytes || len(line.Ranges) == 0
}

// passing returns the lines on which some occurrence may refer to the subject.
func (p prefilter) passing(lines []*wire.Line) []*wire.Line {
	return slices.DeleteFunc(slices.Clone(lines), func(line *wire.Line) bool {
		mayRefer := func(match [2]int) bool {
			if p.isFree && sema.FollowsMemberAccess(line.Text[:match[0]]) {
				return false
			}
			return maxArguments(line.Text[match[1]:]) >= p.minArguments
		}
		return !isLong(line) && !slices.ContainsFunc(line.Ranges, mayRefer)
	})
}

// maxArguments bounds the arguments of the list that a text starts with. It is MaxInt if the text does not tell.
func maxArguments(text string) int {
	const maxListBytes = 256
	lexer := token.NewLexer(&token.File{Text: text}, 0, int32(min(len(text), maxListBytes)))
	if lexer.Next().Text != "(" {
		return math.MaxInt
	}
	count := 0
	depth := 0
	for t := lexer.Next(); t.Kind != token.EOF && t.Text != "..." && !looksLikeMacro(&t); t = lexer.Next() {
		switch {
		case t.Text == ")" && depth == 0:
			return count
		case t.Text == ")":
			depth--
		case t.Text == "(":
			depth++
		case t.Text == "," && depth == 0:
			count++
		}
		count = max(count, 1)
	}
	return math.MaxInt
}

// looksLikeMacro is true for a word that may stand for several arguments. Shorter capitals are usually variables.
func looksLikeMacro(t *token.Token) bool {
	const minMacroBytes = 4
	return t.Kind == token.Identifier && len(t.Text) >= minMacroBytes && strings.ToUpper(t.Text) == t.Text
}
