package match

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// The assertions of word:yes, in the bits that package syntax leaves free.
const (
	notAfterWord  syntax.EmptyOp = 1 << 6
	notBeforeWord syntax.EmptyOp = 1 << 7
)

// decodeClass is the byte class of the bytes that are not a character by themselves: CR, and those outside ASCII.
const decodeClass = 0

// A program is an expression's NFA, with what its DFAs share.
type program struct {
	*syntax.Prog
	// backward says that the NFA reads a match from its end.
	backward bool
	// assertions are all that the NFA makes.
	assertions syntax.EmptyOp
	// byteClasses maps a byte to its column in a DFA's table. Bytes that the NFA cannot tell apart share one.
	byteClasses [256]uint8
	// stride is the number of classes, and so the length of a row.
	stride int
}

func newProgram(re *syntax.Regexp, word, backward bool) *program {
	first, last := notAfterWord, notBeforeWord
	if backward {
		re = reversed(re)
		first, last = last, first
	}
	nfa, _ := syntax.Compile(re.Simplify()) // It has no error to return for a simplified tree.
	p := &program{Prog: nfa, backward: backward}
	if word {
		p.enclose(first, last)
	}
	p.computeByteClasses()
	return p
}

// reversed matches the mirror image of what re does. Assertions keep their meaning in the unmirrored text.
func reversed(re *syntax.Regexp) *syntax.Regexp {
	reverse := *re
	reverse.Sub = make([]*syntax.Regexp, len(re.Sub))
	for i, sub := range re.Sub {
		reverse.Sub[len(re.Sub)-1-i] = reversed(sub)
	}
	if re.Op == syntax.OpLiteral {
		reverse.Rune = slices.Clone(re.Rune)
		slices.Reverse(reverse.Rune)
	}
	return &reverse
}

// enclose puts an assertion at each end of the NFA.
func (p *program) enclose(first, last syntax.EmptyOp) {
	added := len(p.Inst)
	for i := range p.Inst {
		if p.Inst[i].Op == syntax.InstMatch {
			p.Inst[i] = syntax.Inst{Op: syntax.InstEmptyWidth, Arg: uint32(last), Out: uint32(added)}
		}
	}
	p.Inst = append(p.Inst,
		syntax.Inst{Op: syntax.InstMatch},
		syntax.Inst{Op: syntax.InstEmptyWidth, Arg: uint32(first), Out: uint32(p.Start)})
	p.Start = added + 1
}

func (p *program) computeByteClasses() {
	var startsClass [utf8.RuneSelf + 1]bool
	markRange := func(low, high rune) {
		startsClass[min(low, utf8.RuneSelf)] = true
		startsClass[min(high+1, utf8.RuneSelf)] = true
	}
	for _, inst := range p.Inst {
		if inst.Op == syntax.InstEmptyWidth {
			p.assertions |= syntax.EmptyOp(inst.Arg)
		}
		if len(inst.Rune) == 1 {
			r := inst.Rune[0]
			markRange(r, r)
			for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
				markRange(other, other)
			}
		}
		for i := 0; i+1 < len(inst.Rune) && inst.Rune[i] < utf8.RuneSelf; i += 2 {
			markRange(inst.Rune[i], inst.Rune[i+1])
		}
	}
	markRange('\n', '\n')
	p.stride = decodeClass + 1
	for b := range rune(utf8.RuneSelf) {
		if b == 0 || startsClass[b] || p.kindOf(b) != p.kindOf(b-1) {
			p.stride++
		}
		p.byteClasses[b] = uint8(p.stride - 1)
	}
	p.byteClasses['\r'] = decodeClass
}

// kindOf tells apart only the kinds that the NFA's assertions do, which saves states.
func (p *program) kindOf(r rune) charKind {
	const lineEnds = syntax.EmptyBeginLine | syntax.EmptyEndLine
	kind := kindOf(r)
	relevant := p.assertions
	switch {
	case kind.isWord():
		relevant &^= lineEnds
	case kind == lineFeed:
		relevant &= lineEnds
	}
	if relevant == 0 {
		return plainChar
	}
	return kind
}

// assertionsBetween returns the assertions that hold between the character read last and the next one.
func (p *program) assertionsBetween(last, next charKind) (ops syntax.EmptyOp) {
	left, right := last, next
	if p.backward {
		left, right = next, last
	}
	if left == carriageReturn {
		// Inside a CRLF a match can only end, as that of `\r$` does.
		return syntax.EmptyEndLine | notBeforeWord
	}
	if left == lineFeed {
		ops |= syntax.EmptyBeginLine
	}
	if right == lineFeed || right == carriageReturn {
		ops |= syntax.EmptyEndLine
	}
	if (left == asciiWord) != (right == asciiWord) {
		ops |= syntax.EmptyWordBoundary
	} else {
		ops |= syntax.EmptyNoWordBoundary
	}
	if !left.isWord() {
		ops |= notAfterWord
	}
	if !right.isWord() {
		ops |= notBeforeWord
	}
	return ops
}

// accepts reports whether an instruction that reads a character takes this one.
// The CR of a CRLF is part of a line end, so it takes a written CR, or the dot of (?s).
func accepts(inst *syntax.Inst, r rune) bool {
	if r == crBeforeLF {
		return inst.Op == syntax.InstRuneAny || inst.Op == syntax.InstRune1 && inst.Rune[0] == '\r'
	}
	return inst.MatchRune(r)
}
