package highlight

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lru"
)

// chroma backtracks, so its input and its time are capped. Lines past a cap are highlighted word by word.
const (
	maxLexed     = 64 << 10
	maxLexedLine = 1000
	lexingTime   = 100 * time.Millisecond

	longestKeyword = 24
	maxKnownWords  = 50_000
)

// lexerNames holds the languages that chroma knows by another name.
var lexerNames = map[string]string{
	"MIR": "LLVM", "Assembly": "GAS", "Shell": "Bash", "Starlark": "Python", "Fortran Free Form": "Fortran",
	"Cuda": "C++", "HIP": "C++", "OpenCL": "C", "Objective-C++": "C++", "Metal": "C++", "Makefile": "Make",
}

// newTableGenKeywords are those that chroma's lexer lacks.
var newTableGenKeywords = strings.Fields("assert defset deftype defvar dump else false if include then true")

// A languageLexer highlights one language.
type languageLexer struct {
	lexer  chroma.Lexer
	syntax symbol.Syntax
	// byWords takes comments and strings from our scanner, and asks chroma only about single words.
	// Its lexers of C++ and IR are too slow for a page, that of TableGen knows no block comments,
	// and that of MLIR finds keywords inside names.
	byWords bool

	words *lru.Cache[string, tokenKind]
}

func (h *Highlighter) lexerFor(name string) *languageLexer {
	known, ok := h.byLanguage.Load(name)
	if !ok {
		created := &languageLexer{syntax: detect.SyntaxOf(name), words: lru.New[string, tokenKind](maxKnownWords)}
		if name != "" {
			created.lexer = lexers.Get(cmp.Or(lexerNames[name], name))
		}
		created.byWords = created.lexer == nil || hasPreprocessor(created.syntax) || isIR(created.syntax)
		known, _ = h.byLanguage.LoadOrStore(name, created)
	}
	return known.(*languageLexer)
}

// lex highlights whole lines with chroma from an offset, and returns the offset that it reached.
func (l *languageLexer) lex(c *lineCursor, text []byte, start int) int {
	end := start
	for line := range bytes.Lines(text[start:]) {
		// chroma would replace what is not UTF-8, and its tokens would no longer tell offsets.
		if len(line) > maxLexedLine || end-start+len(line) > maxLexed || !utf8.Valid(line) {
			break
		}
		end += len(line)
	}
	next, err := l.lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, string(text[start:end])+"\n")
	if err != nil {
		return start
	}
	deadline := time.Now().Add(lexingTime)
	at := start
	for token := next(); token != chroma.EOF && at < end; token = next() {
		// To chroma every unquoted argument of CMake is a string, though most are names that should be links.
		if l.syntax == symbol.CMake && token.Type == chroma.LiteralString {
			token.Type = chroma.Name
		}
		c.fill(at, min(at+len(token.Value), end), kindOfToken(token.Type))
		at += len(token.Value)
		if strings.Contains(token.Value, "\n") && time.Now().After(deadline) {
			break
		}
	}
	return min(at, end)
}

// highlightWords highlights the keywords, numbers and sigils of a line whose comments and strings are already marked.
func (l *languageLexer) highlightWords(line *Line) {
	if l.syntax == symbol.Plain {
		return
	}
	for start, end := range line.words {
		if line.kinds[start] != plain {
			continue
		}
		before := line.Text[:start]
		word := line.Text[start:end]
		var sigil byte
		if start > 0 {
			sigil = before[start-1]
		}
		switch {
		case hasPreprocessor(l.syntax) && string(bytes.TrimSpace(before)) == "#":
			line.fill(0, end, directive)
		case isIR(l.syntax) && sigil == '%', l.syntax == symbol.TableGen && sigil == '$':
			line.fill(start-1, end, variable)
		case isIR(l.syntax) && sigil == '@':
			line.fill(start-1, end, function)
		case (isIR(l.syntax) || l.syntax == symbol.TableGen) && sigil == '!':
			line.fill(start-1, end, directive)
		case '0' <= word[0] && word[0] <= '9':
			line.fill(start, end, number)
		case l.syntax == symbol.MLIR && bytes.ContainsRune(word, '.'):
			line.fill(start, end, keyword) // An operation of a dialect.
		case sigil != '.':
			line.fill(start, end, l.kindOfWord(word))
		}
	}
}

// kindOfWord tells keywords from names.
func (l *languageLexer) kindOfWord(word []byte) tokenKind {
	isUpper := func(r rune) bool { return 'A' <= r && r <= 'Z' }
	if l.lexer == nil || len(word) > longestKeyword || bytes.ContainsFunc(word, isUpper) {
		return plain
	}
	kind, known := l.words.Get(string(word))
	if !known {
		kind = l.lexWord(string(word))
		l.words.Add(string(word), kind, 1)
	}
	return kind
}

func (l *languageLexer) lexWord(word string) tokenKind {
	if l.syntax == symbol.TableGen && slices.Contains(newTableGenKeywords, word) {
		return keyword
	}
	next, err := l.lexer.Tokenise(nil, word+" ")
	if err != nil {
		return plain
	}
	token := next()
	for token != chroma.EOF && token.Value == "" {
		token = next()
	}
	switch kind := kindOfToken(token.Type); {
	case strings.TrimSpace(token.Value) != word:
		return plain
	case kind == keyword, kind == typeName:
		return kind
	case token.Type == chroma.NameBuiltin && l.syntax == symbol.CFamily:
		return keyword
	}
	return plain
}

// words yields the runs of letters, digits and underscores, which in IR may have dots.
func (l *Line) words(yield func(start, end int) bool) {
	for start := 0; start < len(l.Text); start++ {
		end := start
		for end < len(l.Text) && (isWordByte(l.Text[end]) || l.Text[end] == '.' && isIR(l.syntax)) {
			end++
		}
		if end > start && !yield(start, end) {
			return
		}
		start = end
	}
}

func isIR(syntax symbol.Syntax) bool { return syntax == symbol.LLVMIR || syntax == symbol.MLIR }

// hasPreprocessor says whether a syntax has C's directives and comments.
func hasPreprocessor(syntax symbol.Syntax) bool {
	return syntax == symbol.CFamily || syntax == symbol.TableGen
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' || c >= utf8.RuneSelf
}
