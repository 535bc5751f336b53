package simple

import (
	"bytes"

	"github.com/tine-search/tine/internal/lang/symbol"
)

// ScanLLVMIR finds the functions, globals and named types of LLVM IR, and the machine functions of MIR.
// It rejects most lines by their first letter, since IR is a third of LLVM's text.
func ScanLLVMIR(text []byte) *symbol.Outline {
	s := irScanner{open: -1}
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
		case c == '}' && !s.inMachineFunction && isAlone(line, start), start == 0 && hasAt(line, 0, "..."):
			s.endFunction(number)
		case c == 'd' && (hasAt(line, start, "define") || hasAt(line, start, "declare")):
			s.function(line, start, number)
		case c == '@', c == '%' && s.open < 0:
			if global, found := irGlobal(line, start, number); found {
				s.symbols = append(s.symbols, global)
			}
		case c == 'n' && hasAt(line, 0, "name:"):
			s.machineFunction(line, number)
		}
	}
	s.endFunction(number)
	return &symbol.Outline{Symbols: s.symbols}
}

type irScanner struct {
	symbols []symbol.Symbol
	// open is the index of the function whose body is being read, or -1.
	open              int
	inMachineFunction bool
}

func (s *irScanner) endFunction(lastLine int) {
	if s.open >= 0 {
		s.symbols[s.open].LastLine = lastLine
		s.open = -1
		s.inMachineFunction = false
	}
}

// function reads a line that has "define" or "declare" at start.
func (s *irScanner) function(line []byte, start, number int) {
	function, found := irSymbol(line, bytes.IndexByte(line, '@'), symbol.Function, number)
	afterKeyword := line[start+len("define") : min(start+len("declare "), len(line))]
	if !found || !bytes.ContainsAny(afterKeyword, " \t") {
		return
	}
	s.endFunction(number - 1)
	if hasAt(line, start, "declare") {
		function.Role = symbol.Declaration
	} else if !endsWithBrace(line) {
		s.open = len(s.symbols)
	}
	s.symbols = append(s.symbols, function)
}

// machineFunction reads a line of MIR that starts with "name:".
func (s *irScanner) machineFunction(line []byte, number int) {
	start := endOfBlanks(line, len("name:"))
	if hasAt(line, start, "'") {
		start++
	}
	if function, found := irSymbol(line, start-1, symbol.Function, number); found {
		s.endFunction(number - 1)
		s.open = len(s.symbols)
		s.inMachineFunction = true
		s.symbols = append(s.symbols, function)
	}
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
	// Names such as .str.3 are made up by a compiler, and nobody searches for them.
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

// irSymbol makes a symbol of the name after a sigil. It rejects numbered values.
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

// irName finds the name after a sigil, without its quotes.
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
