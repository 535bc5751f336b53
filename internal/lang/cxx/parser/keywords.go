package parser

import (
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
)

type wordClass uint8

const (
	notKeyword wordClass = iota
	ignoredWord
	// attributeWord is dropped with the parentheses after it.
	attributeWord
	operatorWord
	specifierWord
	constWord
	builtinWord
	tagWord
	// typeWord starts some other type.
	typeWord
	otherWord
)

var specifierWords = map[string]ast.Specifiers{
	"static": ast.Static, "extern": ast.Extern, "virtual": ast.Virtual, "explicit": ast.Explicit, "friend": ast.Friend,
	"inline": ast.Inline, "__inline": ast.Inline, "__inline__": ast.Inline, "__forceinline": ast.Inline,
	"constexpr": ast.Constexpr, "consteval": ast.Constexpr, "mutable": ast.Mutable, "typedef": ast.Typedef,
	"register": 0, "thread_local": 0, "_Thread_local": 0, "__thread": 0, "_Noreturn": 0, "constinit": 0,
}

var alternativeOperators = map[string]string{
	"and": "&&", "or": "||", "not": "!", "xor": "^", "bitand": "&", "bitor": "|", "compl": "~",
	"not_eq": "!=", "and_eq": "&=", "or_eq": "|=", "xor_eq": "^=",
}

// builtinWords give a type by themselves. The words long, signed and unsigned change it.
var builtinWords = map[string]ast.Builtin{
	"void": ast.Void, "bool": ast.Bool, "_Bool": ast.Bool, "char": ast.Char, "char8_t": ast.Char8, "char16_t": ast.Char16,
	"char32_t": ast.Char32, "wchar_t": ast.WideChar, "short": ast.Short, "int": ast.Int, "__int64": ast.LongLong,
	"__int128": ast.Int128, "float": ast.Float, "double": ast.Double, "__float128": ast.LongDouble, "_Float16": ast.Float,
}

var keywords = func() map[string]wordClass {
	classes := map[string]wordClass{}
	for class, words := range map[wordClass]string{
		ignoredWord: "volatile __volatile __volatile__ __restrict __restrict__ __extension__ _Nonnull _Nullable " +
			"_Null_unspecified _Complex __complex__ __cdecl __stdcall __fastcall __unaligned",
		attributeWord: "__attribute__ __attribute __declspec alignas _Alignas _Pragma __pragma",
		constWord:     "const __const __const__",
		builtinWord:   "long signed __signed __signed__ unsigned",
		tagWord:       "class struct union enum",
		typeWord:      "auto __auto_type decltype __decltype typeof __typeof __typeof__ typename _Atomic __underlying_type",
		otherWord: "if else for while do switch case default break continue return goto try catch throw " +
			"sizeof alignof _Alignof __alignof __alignof__ typeid noexcept new delete this true false nullptr operator " +
			"template namespace using public protected private static_assert _Static_assert asm __asm __asm__ " +
			"static_cast dynamic_cast const_cast reinterpret_cast co_await co_return co_yield",
	} {
		for word := range strings.FieldsSeq(words) {
			classes[word] = class
		}
	}
	for word := range specifierWords {
		classes[word] = specifierWord
	}
	for word := range alternativeOperators {
		classes[word] = operatorWord
	}
	for word := range builtinWords {
		classes[word] = builtinWord
	}
	return classes
}()

// onlyInCxx are the keywords that a C program may use as names.
var onlyInCxx = func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq("virtual explicit friend constexpr consteval constinit mutable bool char8_t " +
		"char16_t char32_t wchar_t class decltype typename try catch throw typeid noexcept new delete this true false " +
		"nullptr operator template namespace using public protected private static_cast dynamic_cast const_cast " +
		"reinterpret_cast co_await co_return co_yield") {
		words[word] = true
	}
	for word := range alternativeOperators {
		words[word] = true
	}
	return words
}()

// IsKeyword says whether a language reserves a word.
func IsKeyword(word string, language Language) bool {
	return keywords[word] != notKeyword && (language == Cxx || !onlyInCxx[word])
}

// builtinType adds up the words of a fundamental type.
type builtinType struct {
	base                        ast.Builtin
	longs                       int
	isSet, isSigned, isUnsigned bool
}

func (b *builtinType) add(word string) {
	if !b.isSet {
		b.isSet = true
		b.base = ast.Int
	}
	switch base, isBase := builtinWords[word]; {
	case word == "int":
	case isBase:
		b.base = base
	case word == "long":
		b.longs++
	case word == "unsigned":
		b.isUnsigned = true
	default:
		b.isSigned = true
	}
}

var unsignedTypes = map[ast.Builtin]ast.Builtin{
	ast.Char: ast.UnsignedChar, ast.Short: ast.UnsignedShort, ast.Int: ast.Unsigned, ast.Long: ast.UnsignedLong,
	ast.LongLong: ast.UnsignedLongLong, ast.Int128: ast.UnsignedInt128,
}

func (b *builtinType) result() ast.Builtin {
	base := b.base
	switch {
	case base == ast.Double && b.longs > 0:
		return ast.LongDouble
	case base == ast.Char && b.isSigned:
		return ast.SignedChar
	case b.longs == 1:
		base = ast.Long
	case b.longs > 1:
		base = ast.LongLong
	}
	if b.isUnsigned {
		return unsignedTypes[base]
	}
	return base
}
