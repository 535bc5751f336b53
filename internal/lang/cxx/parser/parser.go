// Package parser makes syntax trees of C and C++ from expanded tokens.
//
// It never fails: what it cannot read, it skips up to the next declaration or statement. A name in capitals that
// stands where no name can is taken for a macro whose header is missing.
//
// A method that may not match returns nil or false. Its caller then goes back with reset.
package parser

import (
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// A Language is C or C++.
type Language uint8

// The languages.
const (
	Cxx Language = iota
	C
)

const (
	// maxDepth bounds the nesting of a tree.
	maxDepth = 200
	// maxChain bounds a run of operators, as in a.b().c().d(). A longer one is cut into pieces.
	// Runs within runs add up, so it halves at every chainHalving levels of depth, down to minChain.
	maxChain     = 500
	minChain     = 8
	chainHalving = 16
	// maxAnonymousDepth bounds the anonymous structs and unions through which a member is seen.
	maxAnonymousDepth = 16
	// maxHeadTokens bounds the text that is kept of a declaration that a macro made. Of a longer one, it is the name.
	maxHeadTokens = 256
	// maxOldStyleParameters bounds the parameters of a K&R definition.
	maxOldStyleParameters = 256
	// maxReads bounds how often each token is read, on average, as the parser tries one reading after another.
	maxReads = 64
	// usualReads is how often a token may be read at no cost to the rest of the translation unit.
	usualReads = 8
)

type parser struct {
	stream   *preprocess.Stream
	language Language
	// tokens are those of the current declaration or statement, as far as they have been read.
	tokens []token.Token
	pos    int
	reads  int
	depth  int
	// released counts the tokens that are gone from tokens, but whose reads still count.
	released int
	// inTemplateArgs says that ">" closes a list, and is no operator.
	inTemplateArgs bool
	// templateArgs has the outcome of reading arguments at each "<", so that nested lists take linear time.
	templateArgs map[int]parsedArgs
	className    string
	// access is that of the members being parsed.
	access ast.Specifiers
	// isDeprecating says that the attribute "deprecated" has been dropped since the last token.
	isDeprecating bool
}

// Declarations parses a file.
func Declarations(stream *preprocess.Stream, language Language) []*ast.Decl {
	p := &parser{stream: stream, language: language}
	return p.declarations(atNamespace)
}

// Members parses the body of a class.
func Members(stream *preprocess.Stream, language Language, class *ast.Decl) *ast.Members {
	p := &parser{stream: stream, language: language}
	return p.members(class)
}

// Statements parses the inside of a block.
func Statements(stream *preprocess.Stream, language Language) (statements []ast.Node) {
	p := &parser{stream: stream, language: language}
	for p.release(); !p.atEnd(); p.release() {
		statements = p.appendStatement(statements)
	}
	return statements
}

// Elements parses the inside of an initializer list.
func Elements(stream *preprocess.Stream, language Language) (elements []ast.Node) {
	p := &parser{stream: stream, language: language}
	for p.release(); !p.atEnd(); p.release() {
		elements = append(elements, p.listItem(p.element))
		p.next()
	}
	return elements
}

// inside returns a parser for a block.
func (p *parser) inside(block *token.Block) *parser {
	return &parser{stream: p.stream.Open(block), language: p.language, depth: p.depth + 1}
}

// release forgets the tokens that have been parsed. No earlier position may be used after it.
func (p *parser) release() {
	rest := p.tokens[min(p.pos, len(p.tokens)):]
	p.pos = 0
	if len(p.templateArgs) > maxReads {
		p.templateArgs = nil // Clearing a map takes as long as it has ever been.
	}
	clear(p.templateArgs)
	if len(rest) > maxReads {
		// Each of many statements may look far ahead in vain, so they share one allowance.
		if !p.isExhausted() {
			p.released += len(p.tokens) - len(rest)
			p.tokens = rest
			return
		}
		p.stream.NoteGap()
		rest = nil
	}
	p.tokens = p.tokens[:copy(p.tokens, rest)]
	p.reads = 0
	p.released = 0
}

func (p *parser) at(i int) *token.Token {
	for i >= len(p.tokens) {
		p.fill()
	}
	return &p.tokens[i]
}

// minDoubledTokens is the size from which append no longer doubles a slice.
const minDoubledTokens = 512

// fill reads one token, and drops what makes no difference to the meaning of any name.
func (p *parser) fill() {
	if size := len(p.tokens); size == cap(p.tokens) && size >= minDoubledTokens {
		// Pointers keep each outgrown buffer alive, and append would make many of them for a very long statement.
		p.tokens = append(make([]token.Token, 0, 2*size), p.tokens...)
	}
	t := p.stream.Next()
	switch word := markKeyword(&t); {
	case word == ignoredWord || t.Text == "restrict" && p.language == C:
		return
	case word == attributeWord:
		if t = p.stream.Next(); t.Text == "(" {
			p.dropUntilClosed(1, "(", ")")
			return
		}
		markKeyword(&t)
	case word == operatorWord && p.language == Cxx:
		t.Kind = token.Punctuator
		t.Text = alternativeOperators[t.Text]
	case t.Text == "[":
		p.tokens = append(p.tokens, t)
		if t = p.stream.Next(); t.Text == "[" {
			p.tokens = p.tokens[:len(p.tokens)-1]
			p.dropUntilClosed(2, "[", "]")
			return
		}
		markKeyword(&t)
	}
	if p.isDeprecating {
		t.Flags |= afterDeprecation
		p.isDeprecating = false
	}
	p.tokens = append(p.tokens, t)
}

const (
	// afterDeprecation marks the token that follows the attribute "deprecated".
	afterDeprecation token.Flags = 1 << 7
	// reserved marks a keyword, so that other words are looked up only once.
	reserved token.Flags = 1 << 6
)

func markKeyword(t *token.Token) wordClass {
	// No keyword starts with a capital, and half of all names do.
	if t.Kind != token.Identifier || t.Text[0] <= 'Z' {
		return notKeyword
	}
	word := keywords[t.Text]
	if word != notKeyword {
		t.Flags |= reserved
	}
	return word
}

// deprecation returns ast.Deprecated if the attribute stands before any of some tokens.
func (p *parser) deprecation(start, end int) ast.Specifiers {
	for i := start; i < end; i++ {
		if p.at(i).Flags&afterDeprecation != 0 {
			return ast.Deprecated
		}
	}
	return 0
}

func (p *parser) dropUntilClosed(depth int, opening, closing string) {
	for depth > 0 {
		switch p.stream.Next().Text {
		case opening:
			depth++
		case closing:
			depth--
		case "deprecated", "__deprecated__":
			p.isDeprecating = true
		case "":
			return
		}
	}
}

func (p *parser) token() *token.Token   { return p.at(p.pos) }
func (p *parser) text() string          { return p.at(p.pos).Text }
func (p *parser) peek(ahead int) string { return p.at(p.pos + ahead).Text }
func (p *parser) is(text string) bool   { return p.at(p.pos).Text == text }
func (p *parser) atEnd() bool           { return p.token().Kind == token.EOF }
func (p *parser) atBraces() bool        { return p.token().Kind == token.Braces }
func (p *parser) reset(pos int)         { p.pos = pos }

func (p *parser) next() token.Token {
	t := *p.token()
	if t.Kind != token.EOF {
		p.pos++
		p.reads++
	}
	return t
}

func (p *parser) accept(text string) bool {
	if !p.is(text) {
		return false
	}
	p.next()
	return true
}

// enter says whether the parser may go deeper. If so, the caller calls leave.
func (p *parser) enter() bool {
	// Going back again and again counts against the whole unit too, which may have thousands of such statements.
	isRereading := p.reads > usualReads*(p.released+len(p.tokens)+maxReads)
	if p.depth >= maxDepth || p.isExhausted() || isRereading && !p.stream.SpendRead() {
		p.stream.NoteGap()
		return false
	}
	p.depth++
	return true
}

func (p *parser) leave() { p.depth-- }

func (p *parser) isExhausted() bool { return p.reads > maxReads*(p.released+len(p.tokens)+maxReads) }

// keyword returns the class of the current token, if the language reserves it.
func (p *parser) keyword() wordClass { return p.keywordAt(p.pos) }

func (p *parser) keywordAt(i int) wordClass {
	t := p.at(i)
	if t.Flags&reserved == 0 || t.Kind != token.Identifier || p.language == C && onlyInCxx[t.Text] {
		return notKeyword
	}
	return keywords[t.Text]
}

// isKeyword says whether the current token is a given keyword.
func (p *parser) isKeyword(text string) bool { return p.is(text) && p.keyword() != notKeyword }

func (p *parser) acceptKeyword(text string) bool { return p.isKeyword(text) && p.accept(text) }

func (p *parser) isIdentifierAt(i int) bool {
	return p.at(i).Kind == token.Identifier && p.keywordAt(i) == notKeyword
}

func (p *parser) atIdentifier() bool { return p.isIdentifierAt(p.pos) }

func (p *parser) ident() ast.Ident {
	t := p.next()
	return ast.Ident{Text: t.Text, File: t.File, Offset: t.Offset, Flags: t.Flags}
}

func (p *parser) simpleName() ast.Name { return ast.Name{Parts: []ast.Part{{Ident: p.ident()}}} }

// looksLikeMacro says whether a name is spelled as macros are by convention.
func looksLikeMacro(name string) bool {
	return len(name) > 2 && (strings.HasPrefix(name, "__") || strings.ToUpper(name) == name)
}

// afterBrackets returns the position after the bracket that closes the one at i, or of the ";" or end that comes first.
func (p *parser) afterBrackets(i int) int {
	for depth := 0; ; i++ {
		p.reads++
		if depth > 0 && p.isExhausted() {
			return i
		}
		switch p.at(i).Text {
		case "(", "[":
			depth++
		case ")", "]":
			if depth--; depth <= 0 {
				return i + 1
			}
		case "", ";":
			return i
		}
	}
}

// skipToken passes over a token, or over a pair of brackets.
func (p *parser) skipToken() {
	if p.is("(") || p.is("[") {
		p.reset(p.afterBrackets(p.pos))
	} else {
		p.next()
	}
}

// nested parses what stands inside brackets, where ">" is an operator again.
func nested[T any](p *parser, parse func() T) T {
	outer := p.inTemplateArgs
	p.inTemplateArgs = false
	result := parse()
	p.inTemplateArgs = outer
	return result
}
