package query

import "strings"

// makesGroup reports whether a word, without its own parentheses, is a keyword or an operator.
// Parentheses around such a word are a group, and not text.
func makesGroup(core string) bool {
	key, _, _ := cutKey(core)
	return key != "" || isKeyword(core)
}

// A parenMatcher decides which parentheses group: those at the ends of words whose pair encloses a keyword or an
// operator.
type parenMatcher struct {
	words []word
	open  []openParen
	// lastCall is the offset of the last ")" that ended a word and closed a "(" inside a word, while a group was open.
	lastCall int
}

type openParen struct {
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
	p := parenMatcher{words: words}
	p.run(text, -1)
	// In "(get( OR set()" the last parenthesis looks like the end of a call, but the group has no other.
	if p.inGroup() && p.lastCall > 0 {
		p.run(text, p.lastCall)
	}
}

// run pairs the parentheses. The one at offset groupEnd closes no parenthesis inside a word.
func (p *parenMatcher) run(text string, groupEnd int) {
	p.open = p.open[:0]
	for i := range p.words {
		w := &p.words[i]
		w.opens = 0
		w.closes = 0
		at := w.start
		for ; at < w.end && text[at] == '('; at++ {
			p.open = append(p.open, openParen{word: i, leading: true})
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
				p.open = append(p.open, openParen{word: i})
			case ')':
				p.close(w, at, at >= tail)
			}
		}
	}
}

func (p *parenMatcher) close(w *word, at int, isLast bool) {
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

// dropInner forgets the open parentheses inside words: none of them reaches past a keyword or an operator.
func (p *parenMatcher) dropInner() {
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

func (p *parenMatcher) inGroup() bool { return len(p.open) > 0 && p.open[0].groups }
