package simple

import (
	"bytes"
	"strings"

	"github.com/tine-search/tine/internal/lang/symbol"
)

// ScanCMake finds functions, macros, options and targets, and where each variable is first set.
func ScanCMake(text []byte) *symbol.Outline {
	code := LexerFor(symbol.CMake).codeOf(text)
	s := cmakeScanner{isSet: map[string]bool{}}
	line := 1
	lineStart := 0
	depth := 0
	// command is the one whose first argument comes next.
	var command string
	var commandLine int
	for at := 0; at < len(code); at++ {
		switch c := code[at]; {
		case c == '\n':
			line++
			lineStart = at + 1
		case c == '(':
			depth++
		case c == ')':
			depth = max(depth-1, 0)
			command = ""
		case c > ' ':
			end := at + 1
			for end < len(code) && code[end] > ' ' && code[end] != '(' && code[end] != ')' {
				end++
			}
			word := code[at:end]
			switch {
			// A command in the first column shows that a parenthesis is missing.
			case depth == 0, at == lineStart && hasAt(code, end, "("):
				depth = 0
				command = strings.ToLower(string(word))
				commandLine = line
				s.end(command, line)
			case command != "":
				if !bytes.ContainsAny(word, `$"@`) && len(word) < symbol.MaxScopeLen {
					found := definitionAt(word, symbol.Other, line, at-lineStart)
					found.FirstLine = commandLine
					s.define(command, found)
				}
				command = ""
			}
			at = end - 1
		}
	}
	return &symbol.Outline{Symbols: s.symbols}
}

type cmakeScanner struct {
	symbols []symbol.Symbol
	// open are the functions and macros whose end is still to come.
	open  []int
	isSet map[string]bool
}

func (s *cmakeScanner) end(command string, line int) {
	if last := len(s.open) - 1; last >= 0 && (command == "endfunction" || command == "endmacro") {
		s.symbols[s.open[last]].LastLine = line
		s.open = s.open[:last]
	}
}

func (s *cmakeScanner) define(command string, found symbol.Symbol) {
	switch command {
	case "function", "macro":
		found.Kind = symbol.Function
		if command == "macro" {
			found.Kind = symbol.Macro
		}
		s.open = append(s.open, len(s.symbols))
	case "set", "option", "cmake_dependent_option":
		found.Kind = symbol.Variable
		if last := len(s.open) - 1; last >= 0 && command == "set" {
			found.Scope = s.symbols[s.open[last]].Name
		}
		if s.isSet[found.QualifiedName()] && command == "set" {
			return
		}
		s.isSet[found.QualifiedName()] = true
	default:
		if !addsTarget(command) {
			return
		}
	}
	s.symbols = append(s.symbols, found)
}

// addsTarget recognises add_library and the like, and the wrappers that projects name after them.
func addsTarget(command string) bool {
	switch command[strings.LastIndexByte(command, '_')+1:] {
	case "library", "executable", "target", "tool", "unittest":
		return strings.HasPrefix(command, "add_")
	}
	return false
}
