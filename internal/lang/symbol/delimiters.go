package symbol

import (
	"bytes"
	"slices"
	"strings"
	"sync"
)

// delimitersOf returns the comments and strings of a syntax that a table can describe, or nil.
func delimitersOf(syntax Syntax) *delimiters { return delimiterTables()[syntax&^Tagged] }

var delimiterTables = sync.OnceValue(func() *[256]*delimiters {
	var (
		slashes   = delimiter{open: "//"}
		hash      = delimiter{open: "#"}
		spacedOut = delimiter{open: "#", applies: followsBlank}
		dashes    = delimiter{open: "--"}
		semicolon = delimiter{open: ";"}
		block     = delimiter{open: "/*", close: "*/", traits: spansLines}
		nested    = delimiter{open: "/*", close: "*/", traits: spansLines | nests}
		double    = quotes(`"`, hasEscapes)
		tight     = quotes(`"`, hasEscapes|endsWithLine)
		single    = quotes(`'`, hasEscapes)
		triple    = quotes(`"""`, hasEscapes|spansLines)
		long      = quotes(`"`, hasEscapes|spansLines)
		character = delimiter{open: "'", close: "'", traits: isString | hasEscapes, applies: isCharacter}
		here      = delimiter{open: "<<", traits: isHereDocument, applies: startsHereDocument}
		lisp      = delimit(semicolon, delimiter{open: `"`, close: `"`, traits: long.traits, applies: isUnescaped})
		script    = delimit(slashes, delimiter{open: "/*", close: "*/", traits: spansLines, applies: isUnescaped},
			double, single, quotes("`", hasEscapes|spansLines|hasVariables))
		modern = delimit(slashes, nested, triple, quotes(`"`, hasEscapes|hasVariables), character)
		ada    = delimit(dashes, quotes(`"`, 0), character)
	)
	return &[256]*delimiters{
		// A code block is C++, whose uses of a name count, unless it is a record's documentation.
		TableGen: delimit(slashes, nested, tight,
			delimiter{open: "[{", close: "}]", traits: isString | spansLines, applies: holdsProse},
			delimiter{open: "[{", close: "}]", inside: delimit(slashes, delimiter{open: "/*", close: "*/"}, tight)}),
		// The comments of MIR, which is YAML around IR, start in the first column.
		LLVMIR: delimit(semicolon, delimiter{open: "#", applies: startsLine},
			delimiter{open: `"`, close: `"`, traits: isString}),
		MLIR: delimit(slashes, tight),
		CMake: delimit(brackets("#[", 0), delimiter{open: "#", applies: isUnescaped}, brackets("[", isString),
			delimiter{open: `"`, close: `"`, traits: long.traits | hasVariables, applies: isUnescaped}),
		Python: delimit(slices.Concat(formatted("f"), formatted("rf"), formatted("fr"),
			[]delimiter{hash, triple, quotes(`'''`, hasEscapes|spansLines), double, single})...),

		Shell: delimit(spacedOut, here,
			delimiter{open: `"`, close: `"`, traits: double.traits | hasVariables, applies: isUnescaped},
			delimiter{open: `'`, close: `'`, traits: isString, applies: isUnescaped}),
		Assembly: delimit(slashes, block, double, delimiter{open: "#", applies: startsAssemblyComment},
			delimiter{open: ";", applies: startsAssemblyComment}, delimiter{open: "@", applies: startsAssemblyComment},
			delimiter{open: "!", applies: startsAssemblyComment}),
		YAML: delimit(spacedOut, delimiter{open: `"`, close: `"`, traits: double.traits, applies: startsScalar},
			delimiter{open: `'`, close: `'`, traits: isString, applies: startsScalar}),
		Rust: delimit(slashes, nested, long, character,
			delimiter{open: "r", fence: '#', openEnd: `"`, close: `"`, traits: isString | spansLines}),
		Go:         delimit(slashes, block, double, single, quotes("`", spansLines)),
		Java:       delimit(slashes, block, triple, double, single),
		JavaScript: script, TypeScript: script,
		CSharp: delimit(slashes, block, quotes(`"""`, spansLines),
			delimiter{open: `@"`, close: `"`, traits: isString | spansLines}, double, single),
		Kotlin: modern, Swift: modern, Scala: modern,
		D: delimit(slashes, block, delimiter{open: "/+", close: "+/", traits: spansLines | nests},
			long, single, quotes("`", spansLines)),
		PHP:      delimit(slashes, block, spacedOut, quotes(`"`, hasEscapes|hasVariables), single),
		Protobuf: delimit(slashes, block, double, single),
		Verilog:  delimit(slashes, block, double),
		CSS:      delimit(block, double, single),
		JSON:     delimit(slashes, double),
		Fortran: delimit(delimiter{open: "!"}, delimiter{open: "*", applies: startsLine}, quotes(`"`, 0), quotes(`'`, 0),
			delimiter{open: "C", applies: startsFixedComment}, delimiter{open: "c", applies: startsFixedComment}),
		Ruby: delimit(delimiter{open: "=begin", close: "=end", traits: spansLines, applies: startsLine},
			spacedOut, quotes(`"`, hasEscapes|hasFields), single),
		Perl: delimit(delimiter{open: "=", close: "=cut", traits: spansLines, applies: startsPOD},
			spacedOut, quotes(`"`, hasEscapes|hasVariables), single),
		Tcl:     delimit(spacedOut, quotes(`"`, hasEscapes|hasVariables)),
		R:       delimit(hash, double, single),
		Julia:   delimit(delimiter{open: "#=", close: "=#", traits: spansLines | nests}, hash, triple, double, character),
		Make:    delimit(delimiter{open: "#", applies: isUnescaped}),
		Config:  delimit(spacedOut, triple, quotes(`"`, hasEscapes|hasVariables)),
		Lua:     delimit(brackets("--[", 0), dashes, brackets("[", isString), double, single),
		SQL:     delimit(dashes, block, quotes(`'`, 0)),
		Haskell: delimit(dashes, delimiter{open: "{-", close: "-}", traits: spansLines | nests}, double, character),
		Ada:     ada, VHDL: ada,
		OCaml: delimit(delimiter{open: "(*", close: "*)", traits: spansLines | nests}, long, character),
		Lisp:  lisp, EmacsLisp: lisp, Scheme: lisp, Clojure: lisp,
		Markup: delimit(delimiter{open: "<!--", close: "-->", traits: spansLines},
			delimiter{open: `"`, close: `"`, traits: isString, applies: followsEquals}),
		Zig:    delimit(slashes, delimiter{open: `\\`, traits: isString}, double, single),
		Erlang: delimit(delimiter{open: "%"}, double, single),
		Elixir: delimit(hash, triple, quotes(`"`, hasEscapes|hasFields), single),
		Pascal: delimit(slashes, delimiter{open: "{", close: "}", traits: spansLines},
			delimiter{open: "(*", close: "*)", traits: spansLines}, quotes(`'`, 0)),
		Awk: delimit(spacedOut, double),
		PowerShell: delimit(delimiter{open: "<#", close: "#>", traits: spansLines}, spacedOut,
			quotes(`"`, hasVariables), quotes(`'`, 0)),
		Braces: delimit(slashes, block, double, character),
	}
})

func quotes(mark string, traits delimiterTraits) delimiter {
	return delimiter{open: mark, close: mark, traits: isString | traits}
}

func brackets(open string, traits delimiterTraits) delimiter {
	return delimiter{open: open, fence: '=', openEnd: "[", close: "]", closeEnd: "]", traits: spansLines | traits}
}

// formatted lists Python's f-strings with one prefix.
func formatted(prefix string) []delimiter {
	forms := []delimiter{quotes(`"""`, spansLines), quotes(`'''`, spansLines), quotes(`"`, 0), quotes(`'`, 0)}
	for i := range forms {
		forms[i].open = prefix + forms[i].open
		forms[i].traits |= hasEscapes | hasFields
		forms[i].applies = func(text []byte, at int) bool { return !isInWord(byteBefore(text, at)) }
	}
	return forms
}

// byteBefore takes the start of the text for the start of a line, which that of a chunk is.
func byteBefore(text []byte, at int) byte {
	if at == 0 {
		return '\n'
	}
	return text[at-1]
}

func byteAfter(text []byte, at int) byte {
	if at+1 >= len(text) {
		return '\n'
	}
	return text[at+1]
}

func startsLine(text []byte, at int) bool    { return byteBefore(text, at) == '\n' }
func followsBlank(text []byte, at int) bool  { return byteBefore(text, at) <= ' ' }
func followsEquals(text []byte, at int) bool { return byteBefore(text, at) == '=' }
func isUnescaped(text []byte, at int) bool   { return byteBefore(text, at) != '\\' }

func startsHereDocument(text []byte, at int) bool { return byteBefore(text, at) != '<' }

func holdsProse(text []byte, at int) bool {
	before := bytes.TrimRight(text[max(at-32, 0):at], " =")
	return slices.ContainsFunc([]string{"escription", "summary", "Content", "Intro"}, func(field string) bool {
		return bytes.HasSuffix(before, []byte(field))
	})
}

func startsPOD(text []byte, at int) bool {
	return startsLine(text, at) && isInWord(byteAfter(text, at)) && !hasAt(text, at, "=cut")
}

func startsScalar(text []byte, at int) bool {
	return followsBlank(text, at) || strings.IndexByte("[{,", text[at-1]) >= 0
}

// isCharacter tells 'x' and '\n' from a lifetime, a type variable or an attribute.
func isCharacter(text []byte, at int) bool {
	next := byteAfter(text, at)
	return next == '\\' || next >= 0x80 || next != '\n' && hasAt(text, at+2, "'")
}

// startsAssemblyComment serves every dialect at once. What starts a comment in one is an immediate, a modifier or
// a separator in another, but is then not set apart by blanks.
func startsAssemblyComment(text []byte, at int) bool {
	if next := byteAfter(text, at); next <= ' ' || next == text[at] {
		return followsBlank(text, at)
	}
	// Preprocessor lines are in lower case, and FileCheck's prefixes are not.
	return startsLine(text, at) && (text[at] != '#' || byteAfter(text, at) < 'a')
}

// startsFixedComment finds fixed-form Fortran's C in the first column, without taking a variable c for it.
func startsFixedComment(text []byte, at int) bool {
	if !startsLine(text, at) || byteAfter(text, at) > ' ' {
		return false
	}
	line := text[at:endOfLine(text, at)]
	return !hasAt(line, endOfBlanks(line, 1), "=")
}
