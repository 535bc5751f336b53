package query

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A form says how a term or a filter's value is delimited.
type form uint8

const (
	bare form = iota
	quoted
	slashed
)

// A word is what stands between spaces, with the parentheses at its ends still undecided.
type word struct {
	start, end int
	// opens and closes count the parentheses at its ends that group.
	opens, closes int
}

// isSpace includes what comes unseen with a pasted query: no-break and zero-width spaces, and a byte-order mark.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

// endsWord reports whether a word ends where the rest of a query starts.
func endsWord(rest string) bool {
	r, _ := utf8.DecodeRuneInString(rest)
	return rest == "" || isSpace(r)
}

func isOperator(text string) bool { return text == "AND" || text == "OR" || text == "NOT" }

// readWords returns the words of a query, with their parentheses decided.
func readWords(text string) []word {
	words := splitWords(text, true)
	pairParentheses(text, words)
	for i := 1; i < len(words); i++ {
		// NOT(a OR b) is an operator and a group, but NOT(a) is a call.
		if words[i].start == words[i-1].end && words[i].opens == 0 {
			words = splitWords(text, false)
			pairParentheses(text, words)
			break
		}
	}
	return words
}

// splitWords cuts a query at the spaces that are outside quotes and expressions, and on request after the NOT of "NOT(".
func splitWords(text string, afterNot bool) []word {
	words := make([]word, 0, 4)
	for at := 0; at < len(text); {
		if r, size := utf8.DecodeRuneInString(text[at:]); isSpace(r) {
			at += size
			continue
		}
		_, _, value := cutKey(strings.TrimLeft(text[at:], "("))
		end := len(text) - len(value)
		if afterNot && strings.HasPrefix(value, "NOT(") && strings.Trim(text[at:end], "(") == "" {
			words = append(words, word{start: at, end: end + len("NOT")})
			at = end + len("NOT")
			continue
		}
		if _, length := delimited(value); endsWord(strings.TrimLeft(value[length:], ")")) {
			end += length
		}
		for !endsWord(text[end:]) {
			end++
		}
		words = append(words, word{start: at, end: end})
		at = end
	}
	return words
}

// delimited returns the form and length of the quoted text or the expression that text starts with, if any.
func delimited(text string) (form, int) {
	if len(text) < 2 {
		return bare, 0
	}
	kind := quoted
	if text[0] == '/' && text[1] != '/' && text[1] != '*' {
		kind = slashed
	} else if text[0] != '"' {
		return bare, 0
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return kind, i + 1
		}
	}
	return bare, 0
}

var unescaper = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// undelimit takes off the quotes or slashes that enclose all of text.
func undelimit(text string) (form, string) {
	kind, length := delimited(text)
	if kind == bare || length != len(text) {
		return bare, text
	}
	body := text[1 : length-1]
	if kind == quoted && strings.Contains(body, `\`) {
		body = unescaper.Replace(body)
	}
	return kind, body
}

// cutKey splits "-key:value". The key is empty, and the value all of text, unless text starts with a known key,
// one colon and a value.
func cutKey(text string) (key string, minus bool, value string) {
	const longestKey = len("notin")
	rest, minus := strings.CutPrefix(text, "-")
	colon := strings.IndexByte(rest[:min(len(rest), longestKey+1)], ':')
	if colon < 0 || endsWord(rest[colon+1:]) || rest[colon+1] == ':' {
		return "", false, text
	}
	switch key = rest[:colon]; key {
	case "repo", "path", "file", "lang", "is", "case", "word", "in", "notin":
		return key, minus, rest[colon+1:]
	case "def", "sym", "ref":
		if !minus {
			return key, false, rest[colon+1:]
		}
	}
	return "", false, text
}

func isSymbolKey(key string) bool { return key == "def" || key == "sym" || key == "ref" }

// makesGroup reports whether parentheses around this word, taken without its own, group.
func makesGroup(core string) bool {
	key, _, _ := cutKey(core)
	return key != "" || isOperator(core)
}

// A pairing decides which parentheses group: those at the ends of words whose pair encloses an operator or a filter.
type pairing struct {
	words []word
	open  []opener
	// lastCall is the offset of the last ")" that ended a word and closed a "(" inside a word, while a group was open.
	lastCall int
}

type opener struct {
	word int
	// leading is false for a parenthesis inside a word, which is always text.
	leading bool
	groups  bool
}

// pairParentheses sets opens and closes of each word.
func pairParentheses(text string, words []word) {
	if !strings.Contains(text, "(") {
		return
	}
	p := pairing{words: words}
	p.run(text, -1)
	// In "(get( OR set()" the last parenthesis looks like the end of a call, but the group has no other.
	if p.inGroup() && p.lastCall > 0 {
		p.run(text, p.lastCall)
	}
}

// run pairs the parentheses. The one at offset groupEnd closes no parenthesis inside a word.
func (p *pairing) run(text string, groupEnd int) {
	p.open = p.open[:0]
	for i := range p.words {
		w := &p.words[i]
		w.opens = 0
		w.closes = 0
		at := w.start
		for ; at < w.end && text[at] == '('; at++ {
			p.open = append(p.open, opener{word: i, leading: true})
		}
		core := strings.TrimRight(text[at:w.end], ")")
		tail := at + len(core)
		if makesGroup(core) {
			p.dropInner()
			for j := len(p.open) - 1; j >= 0 && !p.open[j].groups; j-- {
				p.open[j].groups = p.open[j].leading
			}
		}
		_, _, value := cutKey(core)
		if _, length := delimited(value); length == len(value) {
			at = tail
		}
		for ; at < w.end; at++ {
			if at == groupEnd {
				p.dropInner()
			}
			switch text[at] {
			case '(':
				p.open = append(p.open, opener{word: i})
			case ')':
				p.close(w, at, at >= tail)
			}
		}
	}
}

func (p *pairing) close(w *word, at int, isLast bool) {
	if len(p.open) == 0 {
		return
	}
	top := p.open[len(p.open)-1]
	if top.groups && !isLast {
		return
	}
	p.open = p.open[:len(p.open)-1]
	switch {
	case top.groups:
		p.words[top.word].opens++
		w.closes++
	case !top.leading && at == w.end-1 && p.inGroup():
		p.lastCall = at
	}
}

// dropInner forgets the open parentheses inside words: none of them reaches past an operator or a filter.
func (p *pairing) dropInner() {
	kept := len(p.open)
	for kept > 0 && !p.open[kept-1].groups {
		kept--
	}
	for _, o := range p.open[kept:] {
		if o.leading {
			p.open[kept] = o
			kept++
		}
	}
	p.open = p.open[:kept]
}

func (p *pairing) inGroup() bool { return len(p.open) > 0 && p.open[0].groups }
