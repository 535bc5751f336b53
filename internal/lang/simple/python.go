package simple

import (
	"bytes"

	"github.com/tine-search/tine/internal/lang/symbol"
)

// ScanPython finds classes, functions, the variables of modules and classes, and what methods assign to self.
func ScanPython(text []byte) *symbol.Outline {
	s := pythonScanner{code: LexerFor(symbol.Python).codeOf(text), isSet: map[string]bool{}}
	depth := 0
	continued := false
	for ; s.lineStart < len(s.code); s.lineStart++ {
		line := s.code[s.lineStart:endOfLine(s.code, s.lineStart)]
		s.line++
		if indent := endOfBlanks(line, 0); indent < len(line) {
			// No expression holds these words, so they show that a bracket is missing.
			if hasAt(line, indent, "def ") || hasAt(line, indent, "class ") {
				depth = 0
				continued = false
			}
			// A line in a string, which is all quotes by now, says nothing by its indentation.
			if depth == 0 && !continued && line[0] != '"' && line[0] != '{' {
				s.leave(indent)
				s.statement(line, indent)
			}
			depth = max(depth+bracketBalance(line), 0)
			continued = bytes.HasSuffix(bytes.TrimSpace(line), []byte(`\`))
			s.lastLine = s.line
		}
		s.lineStart += len(line)
	}
	s.leave(0)
	return &symbol.Outline{Symbols: s.symbols}
}

type pythonScanner struct {
	code            []byte
	symbols         []symbol.Symbol
	open            []pythonBlock
	isSet           map[string]bool
	line, lineStart int
	// lastLine is the last one that had code.
	lastLine int
}

type pythonBlock struct {
	index, indent int
	name          string
}

// bracketBalance leaves out braces next to strings, which are an f-string's.
func bracketBalance(line []byte) (balance int) {
	for i, c := range line {
		switch c {
		case '(', '[':
			balance++
		case '{':
			if end := interpolationEnd(line, i); end == i+1 || !hasAt(line, end, `"`) {
				balance++
			}
		case ')', ']', '}':
			balance--
		}
	}
	return balance
}

func (s *pythonScanner) leave(indent int) {
	for last := len(s.open) - 1; last >= 0 && s.open[last].indent >= indent; last-- {
		s.symbols[s.open[last].index].LastLine = s.lastLine
		s.open = s.open[:last]
	}
}

// around returns the name and the kind of a block, counting outwards. The module is a namespace without a name.
func (s *pythonScanner) around(outwards int) (string, symbol.Kind) {
	if outwards >= len(s.open) {
		return "", symbol.Namespace
	}
	block := s.open[len(s.open)-1-outwards]
	return block.name, s.symbols[block.index].Kind
}

func (s *pythonScanner) statement(line []byte, indent int) {
	at := indent
	if hasAt(line, at, "async ") {
		at = endOfBlanks(line, at+len("async"))
	}
	end := endOfWord(line, at)
	scope, scopeKind := s.around(0)
	switch word := string(line[at:end]); {
	case word == "def" || word == "class":
		at = endOfBlanks(line, end)
		end = endOfWord(line, at)
		found := definitionAt(line[at:end], symbol.Function, s.line, at)
		found.Scope = scope
		if word == "class" {
			found.Kind = symbol.Class
			found.Bases = pythonBases(s.code[s.lineStart+end:])
		} else if scopeKind == symbol.Class {
			found.Kind = symbol.Method
		}
		if at < end && len(scope)+len(found.Name) < symbol.MaxScopeLen {
			s.open = append(s.open, pythonBlock{index: len(s.symbols), indent: indent, name: found.QualifiedName()})
			s.symbols = append(s.symbols, found)
		}
	case word == "self" && scopeKind == symbol.Method && hasAt(line, end, "."):
		class, _ := s.around(1)
		s.assignment(line, end+1, symbol.Field, class)
	case scopeKind == symbol.Class:
		s.assignment(line, at, symbol.Field, scope)
	case scopeKind == symbol.Namespace:
		s.assignment(line, at, symbol.Variable, scope)
	}
}

// assignment records the first place where a name is assigned or given a type.
func (s *pythonScanner) assignment(line []byte, at int, kind symbol.Kind, scope string) {
	end := endOfWord(line, at)
	next := endOfBlanks(line, end)
	switch string(line[at:end]) {
	case "", "else", "try", "except", "finally", "lambda":
		return
	}
	found := definitionAt(line[at:end], kind, s.line, at)
	found.Scope = scope
	assigns := hasAt(line, next, ":") || hasAt(line, next, "=") && !hasAt(line, next, "==")
	if assigns && !s.isSet[found.QualifiedName()] {
		s.isSet[found.QualifiedName()] = true
		s.symbols = append(s.symbols, found)
	}
}

// pythonBases reads the list after a class's name. Dots become "::", as in every other outline.
func pythonBases(code []byte) (bases []string) {
	const maxListLen = 512
	list, ok := bytes.CutPrefix(bytes.TrimLeft(code[:min(len(code), maxListLen)], " "), []byte("("))
	if !ok {
		return nil
	}
	list, _, _ = bytes.Cut(list, []byte(")"))
	depth := 0
	for part := range bytes.SplitSeq(list, []byte(",")) {
		base, _, _ := bytes.Cut(bytes.TrimSpace(part), []byte("["))
		if depth == 0 && len(base) > 0 && !bytes.ContainsAny(base, "=(*\" \n") {
			bases = append(bases, string(bytes.ReplaceAll(base, []byte("."), []byte("::"))))
		}
		depth += bracketBalance(part)
	}
	return bases
}
