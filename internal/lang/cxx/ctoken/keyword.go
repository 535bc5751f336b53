package ctoken

var keywordsByKind = map[Kind][]string{
	Builtin: {
		"void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "wchar_t",
		"char8_t", "char16_t", "char32_t", "_Bool", "_Complex", "__int128",
	},
	Auto: {"auto"},
	Qualifier: {
		"const", "volatile", "restrict", "__restrict", "__restrict__", "_Nullable", "_Nonnull", "__global",
		"__local", "__constant", "__private",
	},
	Specifier: {
		"constexpr", "consteval", "constinit", "mutable", "explicit", "register", "thread_local", "__thread",
		"_Noreturn", "__inline", "__inline__", "__forceinline", "__extension__", "__cdecl", "__stdcall",
		"__device__", "__host__", "__global__", "__shared__", "__constant__", "__forceinline__", "__kernel",
	},
	Static:    {"static"},
	Extern:    {"extern"},
	Inline:    {"inline"},
	Virtual:   {"virtual"},
	Typedef:   {"typedef"},
	Friend:    {"friend"},
	ClassKey:  {"class", "struct", "union"},
	Enum:      {"enum"},
	Namespace: {"namespace"},
	Using:     {"using"},
	Template:  {"template"},
	Typename:  {"typename"},
	Operator:  {"operator"},
	Attribute: {
		"__attribute__", "__attribute", "__declspec", "alignas", "_Alignas", "asm", "__asm", "__asm__", "noexcept",
		"_Pragma",
	},
	Decltype: {"decltype", "typeof", "__typeof", "__typeof__"},
	Access:   {"public", "protected", "private"},
	Control:  {"if", "for", "while", "switch", "catch"},
	Else:     {"else"},
	Statement: {
		"return", "case", "default", "do", "goto", "break", "continue", "delete", "throw", "try", "sizeof",
		"alignof", "static_assert", "_Static_assert", "co_await", "co_return", "co_yield",
	},
	New:     {"new"},
	This:    {"this"},
	Cast:    {"static_cast", "const_cast", "dynamic_cast", "reinterpret_cast"},
	Literal: {"true", "false", "nullptr"},
}

const maxKeywordLen = len("reinterpret_cast")

type keyword struct {
	text string
	kind Kind
}

// keywordBuckets groups the keywords by their length and the low bits of their first byte.
// Every word is looked up, and most buckets are empty, so this is faster than hashing for a map.
var keywordBuckets = func() (buckets [maxKeywordLen + 1][32][]keyword) {
	for kind, words := range keywordsByKind {
		for _, word := range words {
			bucket := &buckets[len(word)][word[0]%32]
			*bucket = append(*bucket, keyword{word, kind})
		}
	}
	return buckets
}()

func kindOfWord(word []byte) Kind {
	if word[0] < '_' || len(word) > maxKeywordLen {
		return Identifier
	}
	for _, k := range keywordBuckets[len(word)][word[0]%32] {
		if k.text == string(word) {
			return k.kind
		}
	}
	return Identifier
}
