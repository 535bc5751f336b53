package preprocess

import (
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// NeedsCxx says whether the file has C++ that no conditional hides from a C compiler.
func (f *File) NeedsCxx() bool {
	f.once.Do(func() {
		detector := cxxDetector{firstParameters: map[string]string{}}
		for i := 0; i <= len(f.directives) && !f.isCxx; i++ {
			f.isCxx = detector.finds(f, i)
			if i == 0 && f.guard != 0 {
				continue
			}
			for i < len(f.directives) && f.directives[i].startsArm() {
				i = int(f.directives[i].next)
			}
		}
	})
	return f.isCxx
}

// A cxxDetector reads the code of a file for anything that C does not allow.
type cxxDetector struct {
	// before has the last tokens, the last first.
	before [4]string
	// depth counts open braces. structName is set while the last brace is one that opened a struct.
	depth      int
	structName string
	// firstParameters has the first word of the parameters of each function outside braces.
	firstParameters map[string]string
}

func (d *cxxDetector) finds(f *File, segment int) bool {
	start, end := f.segment(segment)
	lexer := token.NewLexer(f.File, start, end)
	d.before = [4]string{}
	for t := lexer.Next(); t.Kind != token.EOF; t = lexer.Next() {
		if isOnlyCxx(&d.before, &t) || d.before[0] == "(" && d.isCxxFunction(&t, lexer) {
			return true
		}
		d.advance(t.Text)
	}
	return false
}

func (d *cxxDetector) advance(text string) {
	switch text {
	case "{":
		d.depth++
		d.structName = ""
		if d.before[1] == "struct" {
			d.structName = d.before[0]
		}
	case "}":
		d.depth--
		d.structName = ""
	}
	d.before = [4]string{text, d.before[0], d.before[1], d.before[2]}
}

// isCxxFunction says whether the token after a parenthesis is in a constructor, a method or a second overload.
func (d *cxxDetector) isCxxFunction(t *token.Token, rest token.Lexer) bool {
	name := d.before[1]
	followsType := d.before[2] == "*" || d.before[2] == "&" || isWord(d.before[2]) && !nonTypeWords[d.before[2]]
	isFunction := followsType && isWord(name) && name[0] != '_' && !isCapitals(name) && !nonTypeWords[name]
	if d.structName != "" {
		return (isFunction || name == d.structName) && areParameters(t, rest)
	}
	// C may declare a function again with () for its parameters.
	if !isFunction || d.depth > 0 || t.Kind != token.Identifier || !areParameters(t, rest) {
		return false
	}
	earlier, isDeclared := d.firstParameters[name]
	d.firstParameters[name] = t.Text
	return isDeclared && earlier != t.Text
}

// areParameters tells a function's parentheses from those of a macro or around a declarator, by what follows them.
func areParameters(first *token.Token, rest token.Lexer) bool {
	const maxTokens = 32
	if first.Kind != token.Identifier && first.Text != ")" {
		return false
	}
	text := first.Text
	for i := 0; i < maxTokens && text != ")" && text != "("; i++ {
		text = rest.Next().Text
	}
	after := rest.Next().Text
	return text == ")" && (after == ";" || after == "{")
}

// isOnlyCxx says whether C cannot have a token after some others, which are given last first.
func isOnlyCxx(before *[4]string, t *token.Token) bool {
	switch before[0] {
	case "::", "class", "namespace", "using", "virtual", "constexpr":
		return t.Kind == token.Identifier
	case "template":
		return t.Text == "<"
	case "public", "private":
		return t.Text == ":" || before[1] == ":" && t.Kind == token.Identifier
	case "const":
		return before[1] == ")" && (t.Text == ";" || t.Text == "{")
	}
	hasBase := before[1] == ":" && before[3] == "struct" && (t.Text == "{" || t.Text == "<")
	return hasBase || t.Text == "&" && before[1] == "const"
}

// nonTypeWords may stand before a name or parentheses that declare no function.
var nonTypeWords = map[string]bool{
	"sizeof": true, "typeof": true, "alignas": true, "alignof": true, "return": true, "else": true, "typedef": true,
}

func isCapitals(word string) bool { return strings.ToUpper(word) == word }

func isWord(text string) bool { return text != "" && token.WordEnd(text, 0) == len(text) }
