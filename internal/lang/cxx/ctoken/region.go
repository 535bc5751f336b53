package ctoken

import (
	"bytes"

	"github.com/tine-search/tine/internal/lang/multibyte"
)

// A State says whether a line starts inside a comment or a string. Zero means that it starts in code.
type State uint32

const (
	inBlockComment State = iota + 1
	// A line comment and a string go on after a backslash at the end of a line.
	inLineComment
	inString
	// inRawString has a hash of the delimiter above its stateBits.
	inRawString

	stateBits = 3
	// maxDelimiterLen is the language's limit on the length of a raw string's delimiter.
	maxDelimiterLen = 16
)

type byteSet [256]bool

func setOf(members string) *byteSet {
	var set byteSet
	for i := range len(members) {
		set[members[i]] = true
	}
	return &set
}

// next returns the offset of the first member at or after i, or the length of the text.
func (s *byteSet) next(text []byte, i int) int {
	for ; uint(i) < uint(len(text)); i++ { // unsigned, to avoid a bounds check
		if s[text[i]] {
			return i
		}
	}
	return len(text)
}

var (
	regionStarts = setOf(`/"'<`)
	stringStops  = setOf("\"\\\n")
	wordBytes    = func() *byteSet {
		set := setOf("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
		for c := 0x80; c < len(set); c++ {
			set[c] = true
		}
		return set
	}()
)

// Regions calls found for each comment and string in some whole lines, and returns the state after them.
func Regions(state State, text []byte, found func(start, end int, isString bool)) State {
	i := 0
	if state != 0 {
		isString := state >= inString
		i, state = endOfRegion(state, text, 0)
		if i > 0 {
			found(0, i, isString)
		}
	}
	for i = regionStarts.next(text, i); i < len(text); i = regionStarts.next(text, i) {
		var end int
		end, state = regionAt(text, i)
		if end == i {
			i++
			continue
		}
		found(i, end, text[i] != '/')
		i = end
	}
	return state
}

// regionAt returns the end of the comment or string that starts at i, or i if none does.
// The state is not zero if the text ends first.
func regionAt(text []byte, i int) (int, State) {
	switch text[i] {
	case '/':
		if i+1 < len(text) && text[i+1] == '*' {
			return endOfRegion(inBlockComment, text, i+2)
		}
		if i+1 < len(text) && text[i+1] == '/' {
			return endOfRegion(inLineComment, text, i+2)
		}
	case '"':
		if open := rawStringOpen(text, i); open > 0 {
			return endOfRegion(rawState(text[i+1:open]), text, open+1)
		}
		return endOfRegion(inString, text, i+1)
	case '\'':
		return endOfCharacter(text, i), 0
	case '<':
		return endOfHeaderName(text, i), 0
	}
	return i, 0
}

// endOfRegion returns the end of the comment or string that is open at i.
func endOfRegion(state State, text []byte, i int) (int, State) {
	switch state {
	case inBlockComment:
		for from := i; ; i++ {
			// Comments have fewer slashes than stars.
			slash := bytes.IndexByte(text[i:], '/')
			if slash < 0 {
				return len(text), state
			}
			i += slash
			if i > from && text[i-1] == '*' {
				return i + 1, 0
			}
		}
	case inLineComment:
		end := endOfLogicalLine(text, i)
		if end == len(text) && bytes.HasSuffix(text, []byte("\n")) {
			return end, state
		}
		return end, 0
	case inString:
		return endOfString(text, i)
	}
	return endOfRawString(state, text, i)
}

// endOfLogicalLine returns the offset of the first newline that no backslash joins to the next line.
func endOfLogicalLine(text []byte, i int) int {
	for {
		newline := bytes.IndexByte(text[i:], '\n')
		if newline < 0 {
			return len(text)
		}
		i += newline
		if !isContinued(text[:i]) {
			return i
		}
		i++
	}
}

// isContinued reports whether a line, given without its newline, continues on the next one.
func isContinued(line []byte) bool {
	line = bytes.TrimSuffix(line, []byte("\r"))
	return multibyte.IsBackslash(line, len(line)-1)
}

func endOfString(text []byte, i int) (int, State) {
	for i = stringStops.next(text, i); i < len(text); i = stringStops.next(text, i) {
		switch {
		case text[i] == '"':
			return i + 1, 0
		case text[i] == '\n':
			return i, 0
		case !multibyte.IsBackslash(text, i):
			i++
		case bytes.HasPrefix(text[i+1:], []byte("\r\n")):
			i += 3
		default:
			i += 2
		}
	}
	return len(text), inString
}

// endOfCharacter returns i for a quote that starts no character literal: an apostrophe or a digit separator.
func endOfCharacter(text []byte, i int) int {
	const maxLen = 12 // '\U0001F642'
	word := i
	for word > 0 && i-word < 3 && wordBytes[text[word-1]] {
		word--
	}
	switch string(text[word:i]) {
	case "", "L", "u", "U", "u8":
	default:
		if !bytes.HasSuffix(text[:i], []byte("case")) && !bytes.HasSuffix(text[:i], []byte("return")) {
			return i
		}
	}
	for j := i + 1; j < min(i+maxLen, len(text)) && text[j] != '\n'; j++ {
		if text[j] == '\'' {
			return j + 1
		}
		if multibyte.IsBackslash(text, j) && j+1 < len(text) && text[j+1] != '\n' {
			j++
		}
	}
	return i
}

// endOfHeaderName makes a string of the <path> of an #include.
func endOfHeaderName(text []byte, i int) int {
	const maxLen = 512
	if i == 0 || text[i-1] != ' ' && text[i-1] != 'e' && text[i-1] != 't' && text[i-1] != '\t' {
		return i
	}
	before := trimBlanks(text[:i])
	for _, directive := range [...]string{"include", "import", "include_next"} {
		rest, found := bytes.CutSuffix(before, []byte(directive))
		if found && bytes.HasSuffix(trimBlanks(rest), []byte("#")) {
			if end := bytes.IndexAny(text[i:min(i+maxLen, len(text))], ">\n"); end > 0 && text[i+end] == '>' {
				return i + end + 1
			}
		}
	}
	return i
}

func trimBlanks(text []byte) []byte {
	for len(text) > 0 && (text[len(text)-1] == ' ' || text[len(text)-1] == '\t') {
		text = text[:len(text)-1]
	}
	return text
}

// rawStringOpen returns the offset of the parenthesis of a raw string whose quote is at i, or zero.
func rawStringOpen(text []byte, i int) int {
	if i == 0 || text[i-1] != 'R' {
		return 0
	}
	word := i - 1
	for word > 0 && i-word < 4 && wordBytes[text[word-1]] {
		word--
	}
	switch string(text[word:i]) {
	case "R", "LR", "uR", "UR", "u8R":
		head := text[i+1 : min(i+2+maxDelimiterLen, len(text))]
		if open := bytes.IndexAny(head, "() \\\"\t\r\n"); open >= 0 && head[open] == '(' {
			return i + 1 + open
		}
	}
	return 0
}

func rawState(delimiter []byte) State {
	hash := State(len(delimiter))
	for _, c := range delimiter {
		hash = hash*16777619 + State(c)
	}
	return hash<<stateBits | inRawString
}

func endOfRawString(state State, text []byte, i int) (int, State) {
	for from := i; ; i++ {
		quote := bytes.IndexByte(text[i:], '"')
		if quote < 0 {
			return len(text), state
		}
		i += quote
		tail := text[max(from, i-1-maxDelimiterLen):i]
		if closing := bytes.LastIndexByte(tail, ')'); closing >= 0 && rawState(tail[closing+1:]) == state {
			return i + 1, 0
		}
	}
}
