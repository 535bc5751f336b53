package simple

import (
	"bytes"

	"github.com/tine-search/tine/internal/lang/symbol"
)

func hasAt(text []byte, at int, want string) bool {
	return at+len(want) <= len(text) && string(text[at:at+len(want)]) == want
}

// endOfLine returns the offset of the next line feed, or the end of the text.
func endOfLine(text []byte, at int) int {
	if length := bytes.IndexByte(text[at:], '\n'); length >= 0 {
		return at + length
	}
	return len(text)
}

func isInWord(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c >= 0x80
}

func endOfWord(text []byte, at int) int {
	for at < len(text) && isInWord(text[at]) {
		at++
	}
	return at
}

func endOfBlanks(text []byte, at int) int {
	for at < len(text) && text[at] <= ' ' {
		at++
	}
	return at
}

// definitionAt returns a one-line definition whose name starts at an offset in that line.
func definitionAt(name []byte, kind symbol.Kind, line, offset int) symbol.Symbol {
	return symbol.Symbol{
		Name: string(name), Kind: kind, Role: symbol.Definition,
		Line: line, Column: offset + 1, FirstLine: line, LastLine: line,
	}
}

// byteBefore returns a line feed at the start of the text, since every chunk starts a line.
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
