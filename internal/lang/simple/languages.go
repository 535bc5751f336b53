package simple

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/tine-search/tine/internal/lang/symbol"
)

// LexerFor returns the lexer of a syntax, or nil if a table of delimiters cannot describe it.
func LexerFor(syntax symbol.Syntax) *Lexer { return lexers()[syntax&^symbol.FromCtags] }

var lexers = sync.OnceValue(func() *[256]*Lexer {
	var (
		slashes    = delimiter{open: "//"}
		hash       = delimiter{open: "#"}
		spacedHash = delimiter{open: "#", applies: followsBlank}
		dashes     = delimiter{open: "--"}
		semicolon  = delimiter{open: ";"}
		block      = delimiter{open: "/*", close: "*/", traits: spansLines}
		nested     = delimiter{open: "/*", close: "*/", traits: spansLines | nests}
		double     = quotes(`"`, hasEscapes)
		oneLine    = quotes(`"`, hasEscapes|endsWithLine)
		single     = quotes(`'`, hasEscapes)
		triple     = quotes(`"""`, hasEscapes|spansLines)
		long       = quotes(`"`, hasEscapes|spansLines)
		character  = delimiter{open: "'", close: "'", traits: isString | hasEscapes, applies: isCharacter}
		here       = delimiter{open: "<<", traits: isHereDocument, applies: startsHereDocument}
		lisp       = newLexer(semicolon, delimiter{open: `"`, close: `"`, traits: long.traits, applies: isUnescaped})
		script     = newLexer(slashes, delimiter{open: "/*", close: "*/", traits: spansLines, applies: isUnescaped},
			double, single, quotes("`", hasEscapes|spansLines|hasVariables))
		modern = newLexer(slashes, nested, triple, quotes(`"`, hasEscapes|hasVariables), character)
		ada    = newLexer(dashes, quotes(`"`, 0), character)
	)
	return &[256]*Lexer{
		// A code block is C++, whose uses of a name count, unless it is a record's documentation.
		symbol.TableGen: newLexer(slashes, nested, oneLine,
			delimiter{open: "[{", close: "}]", traits: isString | spansLines, applies: startsDocumentation},
			delimiter{open: "[{", close: "}]", inside: newLexer(slashes, delimiter{open: "/*", close: "*/"}, oneLine)}),
		// The comments of MIR, which is YAML around IR, start in the first column.
		symbol.LLVMIR: newLexer(semicolon, delimiter{open: "#", applies: startsLine},
			delimiter{open: `"`, close: `"`, traits: isString}),
		symbol.MLIR: newLexer(slashes, oneLine),
		symbol.CMake: newLexer(brackets("#[", 0), delimiter{open: "#", applies: isUnescaped}, brackets("[", isString),
			delimiter{open: `"`, close: `"`, traits: long.traits | hasVariables, applies: isUnescaped}),
		symbol.Python: newLexer(slices.Concat(fStrings("f"), fStrings("rf"), fStrings("fr"),
			[]delimiter{hash, triple, quotes(`'''`, hasEscapes|spansLines), double, single})...),

		symbol.Shell: newLexer(spacedHash, here,
			delimiter{open: `"`, close: `"`, traits: double.traits | hasVariables, applies: isUnescaped},
			delimiter{open: `'`, close: `'`, traits: isString, applies: isUnescaped}),
		symbol.Assembly: newLexer(slashes, block, double, delimiter{open: "#", applies: startsAssemblyComment},
			delimiter{open: ";", applies: startsAssemblyComment}, delimiter{open: "@", applies: startsAssemblyComment},
			delimiter{open: "!", applies: startsAssemblyComment}),
		symbol.YAML: newLexer(spacedHash, delimiter{open: `"`, close: `"`, traits: double.traits, applies: startsScalar},
			delimiter{open: `'`, close: `'`, traits: isString, applies: startsScalar}),
		symbol.Rust: newLexer(slashes, nested, long, character,
			delimiter{open: "r", fence: '#', openEnd: `"`, close: `"`, traits: isString | spansLines}),
		symbol.Go:         newLexer(slashes, block, double, single, quotes("`", spansLines)),
		symbol.Java:       newLexer(slashes, block, triple, double, single),
		symbol.JavaScript: script, symbol.TypeScript: script,
		symbol.CSharp: newLexer(slashes, block, quotes(`"""`, spansLines),
			delimiter{open: `@"`, close: `"`, traits: isString | spansLines}, double, single),
		symbol.Kotlin: modern, symbol.Swift: modern, symbol.Scala: modern,
		symbol.D: newLexer(slashes, block, delimiter{open: "/+", close: "+/", traits: spansLines | nests},
			long, single, quotes("`", spansLines)),
		symbol.PHP:      newLexer(slashes, block, spacedHash, quotes(`"`, hasEscapes|hasVariables), single),
		symbol.Protobuf: newLexer(slashes, block, double, single),
		symbol.Verilog:  newLexer(slashes, block, double),
		symbol.CSS:      newLexer(block, double, single),
		symbol.JSON:     newLexer(slashes, double),
		symbol.Fortran: newLexer(delimiter{open: "!"}, delimiter{open: "*", applies: startsLine},
			quotes(`"`, 0), quotes(`'`, 0),
			delimiter{open: "C", applies: startsFixedComment}, delimiter{open: "c", applies: startsFixedComment}),
		symbol.Ruby: newLexer(delimiter{open: "=begin", close: "=end", traits: spansLines, applies: startsLine},
			spacedHash, quotes(`"`, hasEscapes|hasFields), single),
		symbol.Perl: newLexer(delimiter{open: "=", close: "=cut", traits: spansLines, applies: startsPOD},
			spacedHash, quotes(`"`, hasEscapes|hasVariables), single),
		symbol.Tcl: newLexer(spacedHash, quotes(`"`, hasEscapes|hasVariables)),
		symbol.R:   newLexer(hash, double, single),
		symbol.Julia: newLexer(delimiter{open: "#=", close: "=#", traits: spansLines | nests},
			hash, triple, double, character),
		symbol.Make:    newLexer(delimiter{open: "#", applies: isUnescaped}),
		symbol.Config:  newLexer(spacedHash, triple, quotes(`"`, hasEscapes|hasVariables)),
		symbol.Lua:     newLexer(brackets("--[", 0), dashes, brackets("[", isString), double, single),
		symbol.SQL:     newLexer(dashes, block, quotes(`'`, 0)),
		symbol.Haskell: newLexer(dashes, delimiter{open: "{-", close: "-}", traits: spansLines | nests}, double, character),
		symbol.Ada:     ada, symbol.VHDL: ada,
		symbol.OCaml: newLexer(delimiter{open: "(*", close: "*)", traits: spansLines | nests}, long, character),
		symbol.Lisp:  lisp, symbol.EmacsLisp: lisp, symbol.Scheme: lisp, symbol.Clojure: lisp,
		symbol.Markup: newLexer(delimiter{open: "<!--", close: "-->", traits: spansLines},
			delimiter{open: `"`, close: `"`, traits: isString, applies: followsEquals}),
		symbol.Zig:    newLexer(slashes, delimiter{open: `\\`, traits: isString}, double, single),
		symbol.Erlang: newLexer(delimiter{open: "%"}, double, single),
		symbol.Elixir: newLexer(hash, triple, quotes(`"`, hasEscapes|hasFields), single),
		symbol.Pascal: newLexer(slashes, delimiter{open: "{", close: "}", traits: spansLines},
			delimiter{open: "(*", close: "*)", traits: spansLines}, quotes(`'`, 0)),
		symbol.Awk: newLexer(spacedHash, double),
		symbol.PowerShell: newLexer(delimiter{open: "<#", close: "#>", traits: spansLines}, spacedHash,
			quotes(`"`, hasVariables), quotes(`'`, 0)),
		symbol.GenericCLike: newLexer(slashes, block, double, character),
	}
})

func quotes(mark string, traits delimiterTraits) delimiter {
	return delimiter{open: mark, close: mark, traits: isString | traits}
}

func brackets(open string, traits delimiterTraits) delimiter {
	return delimiter{open: open, fence: '=', openEnd: "[", close: "]", closeEnd: "]", traits: spansLines | traits}
}

// fStrings lists Python's f-strings with one prefix.
func fStrings(prefix string) []delimiter {
	forms := []delimiter{quotes(`"""`, spansLines), quotes(`'''`, spansLines), quotes(`"`, 0), quotes(`'`, 0)}
	for i := range forms {
		forms[i].open = prefix + forms[i].open
		forms[i].traits |= hasEscapes | hasFields
		forms[i].applies = func(text []byte, at int) bool { return !isInWord(byteBefore(text, at)) }
	}
	return forms
}

func startsLine(text []byte, at int) bool    { return byteBefore(text, at) == '\n' }
func followsBlank(text []byte, at int) bool  { return byteBefore(text, at) <= ' ' }
func followsEquals(text []byte, at int) bool { return byteBefore(text, at) == '=' }
func isUnescaped(text []byte, at int) bool   { return byteBefore(text, at) != '\\' }

func startsHereDocument(text []byte, at int) bool { return byteBefore(text, at) != '<' }

func startsDocumentation(text []byte, at int) bool {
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

// startsAssemblyComment handles all dialects at once. A character that starts a comment in one marks an immediate,
// a modifier or a separator in another, but there it is not surrounded by spaces.
func startsAssemblyComment(text []byte, at int) bool {
	if next := byteAfter(text, at); next <= ' ' || next == text[at] {
		return followsBlank(text, at)
	}
	// Preprocessor lines are in lower case, and FileCheck's prefixes are not.
	return startsLine(text, at) && (text[at] != '#' || byteAfter(text, at) < 'a')
}

// startsFixedComment finds fixed-form Fortran's C in the first column, but not an assignment to a variable c.
func startsFixedComment(text []byte, at int) bool {
	if !startsLine(text, at) || byteAfter(text, at) > ' ' {
		return false
	}
	line := text[at:endOfLine(text, at)]
	return !hasAt(line, endOfBlanks(line, 1), "=")
}
