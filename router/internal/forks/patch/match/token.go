package match

import "strings"

// A token is a word or a punctuation mark. White space is none, so reformatting changes no token.
type token struct {
	key uint32
	// weight is how much it says about a match: a long word more than a short one, and code more than a comment.
	weight int32
	// line counts from the start of the text that was split.
	line int32
	// changed marks a token of a hunk that is not on a line of context.
	changed bool
}

const (
	// A token weighs this much for each of its first maxWeighedBytes bytes.
	codeWeight      = 8
	commentWeight   = 2
	maxWeighedBytes = 8
)

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c >= 0x80
}

// commentStart guesses where a comment starts on a line, since a hunk does not show what came before it.
func commentStart(line string) int {
	trimmed := strings.TrimLeft(line, " \t")
	for _, mark := range []string{"/* ", "/**", "* ", "# "} {
		if strings.HasPrefix(trimmed, mark) && (mark != "# " || !isDirective(trimmed[1:])) {
			return 0
		}
	}
	if i := strings.Index(line, "//"); i >= 0 && strings.Count(line[:i], `"`)%2 == 0 && !strings.HasSuffix(line[:i], ":") {
		return i
	}
	return len(line)
}

func isDirective(afterHash string) bool {
	word, _, _ := strings.Cut(strings.TrimSpace(afterHash), " ")
	switch word {
	case "if", "ifdef", "ifndef", "elif", "else", "endif", "define", "undef", "include", "pragma", "error":
		return true
	}
	return false
}

// A tokenizer splits lines into tokens. It takes what follows a line's first bytes as one token, to bound the work.
type tokenizer struct{ splitBytes int }

var (
	byWords = tokenizer{splitBytes: 1000}
	// byLines is for a very large hunk.
	byLines = tokenizer{}
)

func (z tokenizer) appendLine(tokens []token, line string, number int, changed bool) []token {
	add := func(key uint32, weight int) {
		tokens = append(tokens, token{key: key, weight: int32(weight), line: int32(number), changed: changed})
	}
	rest := line[min(len(line), z.splitBytes):]
	line = line[:len(line)-len(rest)]
	comment := commentStart(line)
	for start := 0; start < len(line); {
		end := start + 1
		for isWordByte(line[start]) && end < len(line) && isWordByte(line[end]) {
			end++
		}
		switch size := min(end-start, maxWeighedBytes); {
		case line[start] <= ' ':
		case start < comment:
			add(keyOf(line[start:end]), size*codeWeight)
		default:
			// A fix that a fork has commented out is not there.
			add(^keyOf(line[start:end]), size*commentWeight)
		}
		start = end
	}
	if rest = strings.TrimSpace(rest); rest != "" {
		add(keyOf(rest), min(len(rest)*codeWeight, lineWeight))
	}
	return tokens
}

func (z tokenizer) split(t *text, s span) []token {
	const tokensPerLine = 10
	tokens := make([]token, 0, (s.end-s.start)*min(z.splitBytes+1, tokensPerLine))
	for i := s.start; i < s.end; i++ {
		tokens = z.appendLine(tokens, t.line(i), i, false)
	}
	return tokens
}
