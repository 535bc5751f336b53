// Package ctoken cuts C, C++ and their relatives into tokens, without a preprocessor and without ever failing.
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
	// Skipped stands for braces and all that is in them.
	Skipped

	// The rest are keywords, by what they do to a declaration.

	Builtin
	Auto
	// Qualifier is const and the like.
	Qualifier
	// Specifier says nothing that an outline keeps.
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

// IsWord says whether tokens of the kind need a space between them.
func (k Kind) IsWord() bool { return k == Identifier || k == Literal || k >= Builtin }

// A Token is a piece of the text.
type Token struct {
	Kind         Kind
	Start, End   int32
	Line, Column int32
	// Match is the index of a bracket's partner, once Tokens.Pair has run. A bracket without one has its own.
	Match int32
}

func kindOfWord(word []byte) Kind {
	if c := word[0]; c < '_' || len(word) > len("reinterpret_cast") {
		return Identifier
	}
	switch string(word) {
	case "void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "wchar_t",
		"char8_t", "char16_t", "char32_t", "_Bool", "_Complex", "__int128":
		return Builtin
	case "auto":
		return Auto
	case "const", "volatile", "restrict", "__restrict", "__restrict__", "_Nullable", "_Nonnull",
		"__global", "__local", "__constant", "__private":
		return Qualifier
	case "constexpr", "consteval", "constinit", "mutable", "explicit", "register", "thread_local", "__thread", "_Noreturn",
		"__inline", "__inline__", "__forceinline", "__extension__", "__cdecl", "__stdcall",
		"__device__", "__host__", "__global__", "__shared__", "__constant__", "__forceinline__", "__kernel":
		return Specifier
	case "static":
		return Static
	case "extern":
		return Extern
	case "inline":
		return Inline
	case "virtual":
		return Virtual
	case "typedef":
		return Typedef
	case "friend":
		return Friend
	case "class", "struct", "union":
		return ClassKey
	case "enum":
		return Enum
	case "namespace":
		return Namespace
	case "using":
		return Using
	case "template":
		return Template
	case "typename":
		return Typename
	case "operator":
		return Operator
	case "__attribute__", "__attribute", "__declspec", "alignas", "_Alignas", "asm", "__asm", "__asm__", "noexcept", "_Pragma":
		return Attribute
	case "decltype", "typeof", "__typeof", "__typeof__":
		return Decltype
	case "public", "protected", "private":
		return Access
	case "if", "for", "while", "switch", "catch":
		return Control
	case "else":
		return Else
	case "return", "case", "default", "do", "goto", "break", "continue", "delete", "throw", "try", "sizeof", "alignof",
		"static_assert", "_Static_assert", "co_await", "co_return", "co_yield":
		return Statement
	case "new":
		return New
	case "this":
		return This
	case "static_cast", "const_cast", "dynamic_cast", "reinterpret_cast":
		return Cast
	case "true", "false", "nullptr":
		return Literal
	}
	return Identifier
}

// IsMacroLike says whether a word is spelled as macros are: with capitals and without small letters.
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
