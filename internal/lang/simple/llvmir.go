package simple

import (
	"bytes"

	"github.com/tine-search/tine/internal/lang/symbol"
)

// ScanLLVMIR finds the functions, globals and named types of LLVM IR, and the machine functions of MIR.
// It decides on nearly every line from its first letter, since IR is a third of LLVM's text.
func ScanLLVMIR(text []byte) *symbol.Outline {
	var symbols []symbol.Symbol
	// open is the function whose end is still to come.
	open := -1
	isMachineFunction := false
	finish := func(line int) {
		if open >= 0 {
			symbols[open].LastLine = line
			open = -1
			isMachineFunction = false
		}
	}
	number := 0
	for at := 0; at < len(text); at++ {
		line := text[at:endOfLine(text, at)]
		at += len(line)
		number++
		start := endOfBlanks(line, 0)
		if start == len(line) {
			continue
		}
		switch c := line[start]; {
		case c == '}' && !isMachineFunction && isAlone(line, start), start == 0 && hasAt(line, 0, "..."):
			finish(number)
		case c == 'd' && (hasAt(line, start, "define") || hasAt(line, start, "declare")):
			s, found := irSymbol(line, bytes.IndexByte(line, '@'), symbol.Function, number)
			if !found || !bytes.ContainsAny(line[start+6:min(start+8, len(line))], " \t") {
				continue
			}
			finish(number - 1)
			if line[start+2] == 'c' {
				s.Role = symbol.Declaration
			} else if !endsWithBrace(line) {
				open = len(symbols)
			}
			symbols = append(symbols, s)
		case c == '@', c == '%' && open < 0:
			if s, found := irGlobal(line, start, number); found {
				symbols = append(symbols, s)
			}
		case c == 'n' && hasAt(line, 0, "name:"):
			start = endOfBlanks(line, len("name:"))
			if hasAt(line, start, "'") {
				start++
			}
			if s, found := irSymbol(line, start-1, symbol.Function, number); found {
				finish(number - 1)
				open = len(symbols)
				isMachineFunction = true
				symbols = append(symbols, s)
			}
		}
	}
	finish(number)
	return &symbol.Outline{Symbols: symbols}
}

// isAlone reports whether at most a comment follows a mark on its line.
func isAlone(line []byte, at int) bool {
	at = endOfBlanks(line, at+1)
	return at == len(line) || line[at] == ';'
}

func endsWithBrace(line []byte) bool {
	brace := bytes.LastIndexByte(line, '}')
	return brace >= 0 && isAlone(line, brace) && bytes.IndexByte(line[:brace], ';') < 0
}

func irGlobal(line []byte, sigil, number int) (symbol.Symbol, bool) {
	start, end := irName(line, sigil)
	equals := endOfBlanks(line, end)
	if hasAt(line, end, `"`) {
		equals = endOfBlanks(line, end+1)
	}
	// Names such as .str.3 are a front end's, and nobody looks for them.
	if !hasAt(line, equals, "=") || hasAt(line, start, ".str") {
		return symbol.Symbol{}, false
	}
	rest := endOfBlanks(line, equals+1)
	if line[sigil] == '%' {
		if !hasAt(line, rest, "type") {
			return symbol.Symbol{}, false
		}
		return irSymbol(line, sigil, symbol.Class, number)
	}
	s, found := irSymbol(line, sigil, symbol.Variable, number)
	if hasAt(line, rest, "extern") {
		s.Role = symbol.Declaration
	}
	return s, found
}

// irSymbol makes a symbol of the name after a sigil. A number is no name.
func irSymbol(line []byte, sigil int, kind symbol.Kind, number int) (symbol.Symbol, bool) {
	if sigil < 0 {
		return symbol.Symbol{}, false
	}
	start, end := irName(line, sigil)
	if start == end || '0' <= line[start] && line[start] <= '9' {
		return symbol.Symbol{}, false
	}
	return definitionAt(line[start:end], kind, number, start), true
}

// irName finds the name after a sigil, less its quotes.
func irName(line []byte, sigil int) (start, end int) {
	start = sigil + 1
	if hasAt(line, start, `"`) {
		return start + 1, start + 1 + max(bytes.IndexByte(line[start+1:], '"'), 0)
	}
	for end = start; end < len(line); end++ {
		if c := line[end]; !isInWord(c) && c != '.' && c != '$' && c != '-' {
			break
		}
	}
	return start, end
}
