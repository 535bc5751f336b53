package preprocess

import (
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// NeedsCxx says whether the file has C++ that no conditional hides from a C compiler.
func (f *File) NeedsCxx() bool {
	f.once.Do(func() {
		for i := 0; i <= len(f.directives) && !f.isCxx; i++ {
			f.isCxx = f.hasCxx(i)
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

func (f *File) hasCxx(segment int) bool {
	start, end := f.segment(segment)
	lexer := token.NewLexer(f.File, start, end)
	var before [4]string
	// inStruct says that the last brace opened a struct.
	inStruct := false
	for t := lexer.Next(); t.Kind != token.EOF; t = lexer.Next() {
		if isOnlyCxx(&before, &t) || inStruct && startsMethod(&before, &t) {
			return true
		}
		if t.Text == "{" || t.Text == "}" {
			inStruct = t.Text == "{" && before[1] == "struct"
		}
		before = [4]string{t.Text, before[0], before[1], before[2]}
	}
	return false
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

// operatorWords are the keywords that take parentheses inside a declaration.
var operatorWords = map[string]bool{"sizeof": true, "typeof": true, "alignas": true, "alignof": true, "offsetof": true}

// startsMethod says whether a token in a struct starts the parameters of `int name(`. In C, only a macro or a
// pointer to a function has parentheses there.
func startsMethod(before *[4]string, t *token.Token) bool {
	name := before[1]
	followsType := before[2] == "*" || before[2] == "&" || isWord(before[2])
	isPlainName := isWord(name) && name[0] != '_' && strings.ToUpper(name) != name && !operatorWords[name]
	isPointer := t.Text == "*" || t.Text == "^" || strings.ToUpper(t.Text) == t.Text && t.Kind == token.Identifier
	return before[0] == "(" && followsType && isPlainName && !isPointer && t.Kind != token.Number
}

func isWord(text string) bool { return text != "" && token.WordEnd(text, 0) == len(text) }
