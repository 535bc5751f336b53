package simple

import (
	"bytes"

	"github.com/tine-search/tine/internal/lang/symbol"
)

// ScanMLIR finds functions, modules and globals of any dialect, and the aliases of attributes and types.
func ScanMLIR(text []byte) *symbol.Outline {
	s := mlirScanner{function: -1}
	code := LexerFor(symbol.MLIR).codeOf(text)
	number := 0
	for at := 0; at < len(code); at++ {
		end := endOfLine(code, at)
		number++
		s.read(code[at:end], text[at:end], number)
		at = end
	}
	return &symbol.Outline{Symbols: s.symbols}
}

type mlirScanner struct {
	symbols []symbol.Symbol
	// function is the one being read, or -1. depth counts the brackets that it has open.
	function, depth int
}

func (s *mlirScanner) read(code, text []byte, number int) {
	start := endOfBlanks(code, 0)
	if start == len(code) {
		return
	}
	// With all brackets closed, only the rest of a signature continues a function.
	if s.depth <= 0 && code[start] != '{' && !hasAt(code, start, "->") && !hasAt(code, start, "attributes") {
		s.function = -1
	}
	if found, ok := mlirSymbol(code, text, start, number); ok {
		if found.Kind == symbol.Function {
			found.Role = symbol.Declaration
			s.function = len(s.symbols)
			s.depth = 0
		}
		s.symbols = append(s.symbols, found)
	}
	if s.function < 0 {
		return
	}
	for _, c := range code {
		switch c {
		case '(', '{':
			s.depth++
		case ')', '}':
			s.depth--
		}
	}
	function := &s.symbols[s.function]
	function.LastLine = number
	opensBody := s.depth == 1 && bytes.HasSuffix(bytes.TrimSpace(code), []byte("{"))
	if opensBody || function.Role == symbol.Declaration && bytes.Contains(code, []byte(" return")) {
		function.Role = symbol.Definition
	}
}

func mlirSymbol(code, text []byte, start, number int) (symbol.Symbol, bool) {
	if c := code[start]; c == '#' || c == '!' {
		if _, end := irName(code, start); !hasAt(code, endOfBlanks(code, end), "=") {
			return symbol.Symbol{}, false
		}
		return irSymbol(code, start, symbol.Typedef, number)
	}
	_, end := irName(code, start-1)
	operation := code[start:end]
	var kind symbol.Kind
	switch string(operation[bytes.LastIndexByte(operation, '.')+1:]) {
	case "func", "function", "named_sequence":
		kind = symbol.Function
	case "module":
		kind = symbol.Namespace
	case "global", "GlobalVariable":
		kind = symbol.Variable
	default:
		return symbol.Symbol{}, false
	}
	sigil := bytes.IndexAny(code, "@({")
	if sigil < 0 || code[sigil] != '@' {
		return symbol.Symbol{}, false
	}
	return irSymbol(text, sigil, kind, number)
}
