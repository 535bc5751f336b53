package highlight

import (
	"bytes"
	"regexp"

	"github.com/tine-search/tine/internal/lang/symbol"
)

var (
	runLine = regexp.MustCompile(`^\s*(?:;|#|//)+\s*RUN:`)
	// option matches a list of passes with the option that takes it, or any other option alone.
	option   = regexp.MustCompile(`\s--?(?:(passes|run-pass|st(?:art|op)-(?:after|before))[= ](\S+)|([a-zA-Z][\w-]+))`)
	passName = regexp.MustCompile(`[a-z][\w-]+`)
)

// optionsAndPasses yields the options in the command of a test, and the passes that they name.
func (l *Line) optionsAndPasses(yield func(start, end int) bool) {
	for _, match := range option.FindAllSubmatchIndex(l.Text, -1) {
		if match[6] >= 0 {
			if !yield(match[6], match[7]) {
				return
			}
			continue
		}
		if !yield(match[2], match[3]) {
			return
		}
		for _, pass := range passName.FindAllIndex(l.Text[match[4]:match[5]], -1) {
			if !yield(match[4]+pass[0], match[4]+pass[1]) {
				return
			}
		}
	}
}

// isSpelling reports whether a word of IR may be defined elsewhere: a global or an intrinsic, an operation, type or
// attribute of an MLIR dialect, or an opcode or register of MIR.
func (l *Line) isSpelling(start, end int) bool {
	var sigil byte
	if start > 0 {
		sigil = l.Text[start-1]
	}
	isDotted := bytes.ContainsRune(l.Text[start:end], '.')
	switch kind := l.kinds[start]; {
	case kind == comment:
		return false
	case kind == literal:
		// The generic form of an operation quotes its name.
		return l.syntax == symbol.MLIR && isDotted && sigil == '"' && bytes.HasPrefix(l.Text[end:], []byte(`"(`))
	case sigil == '@':
		return true
	case l.syntax == symbol.MLIR:
		return isDotted && (kind == keyword || kind == directive) && sigil != '^'
	}
	return l.isMIR && (sigil == '$' || sigil == ' ' && l.isOpcode(start, end))
}

// isOpcode tells an opcode of MIR from a keyword, and from a key of the YAML around it.
func (l *Line) isOpcode(start, end int) bool {
	return 'A' <= l.Text[start] && l.Text[start] <= 'Z' && !bytes.HasPrefix(l.Text[end:], []byte(":"))
}
