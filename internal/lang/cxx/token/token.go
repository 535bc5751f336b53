// Package token splits C and C++ text into preprocessing tokens.
package token

import (
	"iter"
	"slices"
	"strings"
	"sync"
)

// A Kind is a class of token. Keywords are identifiers, and punctuators are told apart by their text.
type Kind uint8

// The kinds of token.
const (
	EOF Kind = iota
	Identifier
	Number
	Char
	String
	Punctuator
	// Braces stands for a whole {...}, which is parsed only when it is needed.
	Braces
)

// Flags say where a token came from.
type Flags uint8

// The flags of a token.
const (
	// Spaced marks a token that follows white space or a comment.
	Spaced Flags = 1 << iota
	// Expanded marks a token of a macro's body. Its position is that of the outermost macro's name.
	Expanded
	// Pasted marks a token that ## made. Its position is that of an argument in it, unless it is also Expanded.
	Pasted
	// NoExpand marks a macro's name within its own expansion.
	NoExpand
)

// A Pos is a byte of a file.
type Pos struct {
	File   *File
	Offset int32
}

// A Token is one preprocessing token. The operator >> is two tokens, since it may also close two lists.
type Token struct {
	Text string
	Pos
	// Block is set for Braces.
	Block *Block
	Kind  Kind
	Flags Flags
}

// A Block is the inside of a pair of braces: either a range of a file, or tokens that are already expanded.
type Block struct {
	// Open and Close are the positions of the braces.
	Open, Close Pos
	// Via numbers the #include directives that lead from the file being parsed to the range's file.
	Via []int32
	// Tokens are the content if IsExpanded, which is so when a macro made or carried the opening brace.
	Tokens     []Token
	IsExpanded bool
}

// A File is a named text. It is safe for concurrent use.
type File struct {
	Path string
	Text string

	once       sync.Once
	lineStarts []int32
}

func (f *File) lines() []int32 {
	f.once.Do(func() {
		f.lineStarts = make([]int32, 1, strings.Count(f.Text, "\n")+1)
		for offset := 0; ; {
			length := strings.IndexByte(f.Text[offset:], '\n')
			if length < 0 {
				return
			}
			offset += length + 1
			f.lineStarts = append(f.lineStarts, int32(offset))
		}
	})
	return f.lineStarts
}

// Position returns the line and the byte column of an offset, both from 1.
func (f *File) Position(offset int32) (line, column int) {
	starts := f.lines()
	line, _ = slices.BinarySearch(starts, offset+1)
	return line, int(offset-starts[line-1]) + 1
}

// Line returns the range of a line, with its line end. It is empty for a line that the file lacks.
func (f *File) Line(line int) (start, end int32) {
	starts := f.lines()
	size := int32(len(f.Text))
	switch {
	case line < 1 || line > len(starts):
		return size, size
	case line == len(starts):
		return starts[line-1], size
	}
	return starts[line-1], starts[line]
}

// Hash is the key of a name in the tables of macros and declarations.
func Hash(name string) uint64 {
	const offsetBasis, prime = 14695981039346656037, 1099511628211
	hash := uint64(offsetBasis)
	for i := range len(name) {
		hash = (hash ^ uint64(name[i])) * prime
	}
	return hash ^ hash>>29
}

// Join spells tokens on one line, with a space wherever the source had white space.
func Join(tokens []Token) string {
	var text strings.Builder
	for i, t := range tokens {
		isWordPair := i > 0 && t.Kind == Identifier && tokens[i-1].Kind == Identifier
		if i > 0 && t.Flags&Spaced != 0 || isWordPair {
			text.WriteByte(' ')
		}
		text.WriteString(t.Text)
	}
	return text.String()
}

// Occurrences yields the offsets at which a text has a whole word, in comments and literals too.
func Occurrences(text, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; word != ""; {
			at := strings.Index(text[from:], word)
			if at < 0 {
				return
			}
			at += from
			from = WordEnd(text, at+len(word))
			if WordStart(text, at) == at && from == at+len(word) && !yield(at) {
				return
			}
		}
	}
}
