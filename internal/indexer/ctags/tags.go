package ctags

import (
	"bytes"
	"strings"

	"github.com/tine-search/tine/internal/lang/symbol"
)

// extensions make ctags pick a parser. The real path is kept from it, since one blob may have many.
// For .s it would guess between assembly and R.
var extensions = map[symbol.Syntax]string{
	symbol.Shell: "sh", symbol.Assembly: "asm", symbol.Rust: "rs", symbol.Go: "go", symbol.Java: "java",
	symbol.JavaScript: "js", symbol.TypeScript: "ts", symbol.CSharp: "cs", symbol.Kotlin: "kt", symbol.D: "d",
	symbol.PHP: "php", symbol.Protobuf: "proto", symbol.Verilog: "sv", symbol.Fortran: "f90", symbol.Ruby: "rb",
	symbol.Perl: "pm", symbol.Tcl: "tcl", symbol.R: "r", symbol.Julia: "jl", symbol.Make: "mk", symbol.Lua: "lua",
	symbol.SQL: "sql", symbol.Haskell: "hs", symbol.Ada: "adb", symbol.VHDL: "vhdl", symbol.OCaml: "ml",
	symbol.Lisp: "lisp", symbol.EmacsLisp: "el", symbol.Scheme: "scm", symbol.Erlang: "erl", symbol.Elixir: "ex",
	symbol.Clojure: "clj", symbol.Pascal: "pas", symbol.Awk: "awk", symbol.PowerShell: "ps1",
}

// separators are for the languages in which ctags leaves a name qualified, such as Lua's M.f.
var separators = map[symbol.Syntax]string{symbol.Lua: ".:", symbol.CSharp: ".", symbol.PHP: `\`}

// colons writes a qualified name as Tine does.
var colons = strings.NewReplacer(".", "::", `\`, "::")

// Reads reports whether ctags is the one to outline a syntax.
func Reads(syntax symbol.Syntax) bool { return extensions[syntax] != "" }

// A reply is one line of ctags' output.
type reply struct {
	Type     string `json:"_type"`
	Name     string `json:"name"`
	Kind     string `json:"kind"`
	Line     int    `json:"line"`
	End      int    `json:"end"`
	Scope    string `json:"scope"`
	Inherits string `json:"inherits"`
	Message  string `json:"message"`
	Fatal    bool   `json:"fatal"`
}

func symbolsOf(tags []reply, lines [][]byte, separators string) (symbols []symbol.Symbol) {
	for _, tag := range tags {
		kind, defines := kindOf(tag.Kind)
		if !defines || tag.Name == "" || tag.Line < 1 || tag.Line > len(lines) {
			continue
		}
		// A name that is not on its line is one that ctags made up for something anonymous.
		offset := findWord(lines[tag.Line-1], tag.Name)
		if offset < 0 {
			continue
		}
		if last := strings.LastIndexAny(tag.Name, separators); last > 0 && last+1 < len(tag.Name) {
			tag.Scope = symbol.Join(tag.Scope, tag.Name[:last])
			tag.Name = tag.Name[last+1:]
			offset += last + 1
		}
		found := symbol.Symbol{
			Name: tag.Name, Scope: colons.Replace(tag.Scope), Kind: kind, Role: symbol.Definition,
			Line: tag.Line, Column: offset + 1, FirstLine: tag.Line, LastLine: max(tag.End, tag.Line),
		}
		for base := range strings.FieldsFuncSeq(tag.Inherits, func(c rune) bool { return c == ',' || c <= ' ' }) {
			found.Bases = append(found.Bases, colons.Replace(base))
		}
		symbols = append(symbols, found)
	}
	return symbols
}

// findWord returns the offset of a name where it is not part of a longer one, or -1.
func findWord(line []byte, name string) int {
	inWord := func(at int) bool {
		if at < 0 || at >= len(line) {
			return false
		}
		c := line[at]
		return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
	}
	for at := 0; ; at++ {
		skipped := bytes.Index(line[at:], []byte(name))
		if skipped < 0 {
			return -1
		}
		at += skipped
		if !inWord(at-1) && !inWord(at+len(name)) {
			return at
		}
	}
}

func kindOf(name string) (kind symbol.Kind, defines bool) {
	switch name {
	case "heredoc", "implementation", "packageName", "makefile", "script", "source", "library", "anonMember":
		return symbol.Other, false
	case "class", "struct", "union", "interface", "trait", "object", "message", "record", "entity", "service", "protocol":
		return symbol.Class, true
	case "function", "func", "subroutine", "procedure", "subprogram", "program", "task", "generator", "rpc":
		return symbol.Function, true
	case "method", "methodSpec", "singletonMethod", "constructor", "getter", "setter":
		return symbol.Method, true
	case "field", "member", "property", "component", "RecordField":
		return symbol.Field, true
	case "variable", "var", "const", "constant", "val", "globalVar":
		return symbol.Variable, true
	case "enum":
		return symbol.Enum, true
	case "enumerator", "enumConstant", "Constructor":
		return symbol.Enumerator, true
	case "type", "typedef", "typealias", "talias", "alias", "subtype":
		return symbol.Typedef, true
	case "macro", "define":
		return symbol.Macro, true
	case "namespace", "module", "package":
		return symbol.Namespace, true
	}
	return symbol.Other, true
}
