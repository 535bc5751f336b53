// Package ctoken splits C, C++ and their dialects into tokens. It has no preprocessor, and it never fails.
package ctoken

// A Kind is a punctuation character, or one of the constants below.
type Kind uint8

// The kinds that are not one character. A '>' always stands alone, as it may close a template's arguments.
const (
	End Kind = iota + 128
	Identifier
	Literal
	// Scope is "::".
	Scope
	Arrow
	Ellipsis
	AndAnd
	// Compound is any other operator of two characters.
	Compound
	// Step is "++" or "--".
	Step
	// Skipped stands for a pair of braces and everything between them.
	Skipped

	// The rest are keywords, by what they do to a declaration.

	Builtin
	Auto
	// Qualifier is const and the like.
	Qualifier
	// Specifier is a declaration specifier that an outline ignores, such as constexpr.
	Specifier
	Static
	Extern
	Inline
	Virtual
	Typedef
	Friend
	// ClassKey is class, struct or union.
	ClassKey
	Enum
	Namespace
	Using
	Template
	Typename
	Operator
	// Attribute may take parentheses, which mean nothing to an outline.
	Attribute
	Decltype
	Access
	// Control takes a condition in parentheses.
	Control
	Else
	// Statement cannot start a declaration.
	Statement
	New
	This
	Cast
)

// IsWord reports whether tokens of the kind need a space between them.
func (k Kind) IsWord() bool { return k == Identifier || k == Literal || k >= Builtin }

// A Token is a piece of the text.
type Token struct {
	Kind         Kind
	Start, End   int32
	Line, Column int32
	// Match is the index of a bracket's partner, once Tokens.Pair has run. A bracket without one has its own.
	Match int32
}

// IsMacroLike reports whether a word looks like a macro: two or more upper-case letters and no lower-case ones.
func IsMacroLike[Text string | []byte](word Text) bool {
	capitals := 0
	for i := range len(word) {
		switch c := word[i]; {
		case 'a' <= c && c <= 'z':
			return false
		case 'A' <= c && c <= 'Z':
			capitals++
		}
	}
	return capitals > 1
}
