package preprocess

import (
	"slices"
	"strconv"

	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// An expansion is what is left to read of a macro's replacement. The macro does not expand within it.
type expansion struct {
	tokens []token.Token
	macro  *Macro
}

// expanded returns the next token that is not a macro invocation.
func (s *Stream) expanded() token.Token {
	for {
		t := s.unexpanded()
		if len(s.pending) == 0 && len(s.lent) > 0 {
			s.spare = append(s.spare, s.lent...)
			s.lent = s.lent[:0]
		}
		if t.Kind != token.Identifier || t.Flags&token.NoExpand != 0 {
			return t
		}
		macro := s.macro(t.Text)
		switch {
		case macro == nil:
			return t
		case !s.spend((len(s.pending)+len(macro.Parameters))/8 + 1):
			return t
		case s.isExpanding(macro):
			t.Flags |= token.NoExpand
			return t
		case macro.IsFunctionLike && !s.accept("("):
			return t
		}
		if s.onExpand != nil {
			s.onExpand(t.Text)
		}
		use := invocation{stream: s, macro: macro, name: t}
		if macro.IsFunctionLike {
			var isClosed bool
			if use.arguments, isClosed = s.arguments(macro.maxArguments()); !isClosed {
				return t
			}
		}
		s.pending = append(s.pending, expansion{tokens: use.substitute(), macro: macro})
	}
}

func (s *Stream) macro(name string) *Macro {
	c := &s.files[len(s.files)-1]
	hash := token.Hash(name)
	macro := c.in.unit.macros.find(hash, c.time)
	if s.recorder != nil {
		s.recorder.record(c, hash, macro)
	}
	return macro
}

func (s *Stream) isExpanding(macro *Macro) bool {
	for i := range s.pending {
		if s.pending[i].macro == macro {
			return true
		}
	}
	return false
}

func (m *Macro) maxArguments() int {
	if m.isVariadic {
		return len(m.Parameters)
	}
	return -1
}

// arguments reads up to the parenthesis that closes a call. The last of limit arguments takes all further commas.
func (s *Stream) arguments(limit int) (arguments [][]token.Token, isClosed bool) {
	tokens := s.borrow()
	start := 0
	depth := 0
	for {
		t := s.unexpanded()
		isEnd := t.Kind == token.EOF || t.Text == ")" && depth == 0 || !s.spend(1)
		if isEnd || t.Text == "," && depth == 0 && len(arguments)+1 != limit {
			arguments = append(arguments, slices.Clip(tokens[start:]))
			start = len(tokens)
			if isEnd {
				s.lend(tokens)
				return arguments, t.Text == ")"
			}
			continue
		}
		switch t.Text {
		case "(":
			depth++
		case ")":
			depth--
		}
		tokens = append(tokens, t)
	}
}

// An invocation is one use of a macro.
type invocation struct {
	stream    *Stream
	macro     *Macro
	name      token.Token
	arguments [][]token.Token
	// expanded has each argument after its own macros, once it is needed.
	expanded [][]token.Token
	output   []token.Token
}

func (v *invocation) argument(parameter int32) []token.Token {
	if int(parameter) >= len(v.arguments) {
		return nil
	}
	return v.arguments[parameter]
}

func (v *invocation) expandedArgument(parameter int32) []token.Token {
	s := v.stream
	tokens := v.argument(parameter)
	if s.nesting >= maxNesting {
		s.root.unit.Truncated = true
		return tokens
	}
	if v.expanded == nil {
		v.expanded = make([][]token.Token, len(v.macro.Parameters))
	}
	if v.expanded[parameter] == nil && len(tokens) > 0 {
		floor := s.floor
		s.nesting++
		s.floor = len(s.pending) + 1
		s.pending = append(s.pending, expansion{}, expansion{tokens: tokens})
		v.expanded[parameter] = s.all()
		s.pending = s.pending[:s.floor-1]
		s.floor = floor
		s.nesting--
	}
	return v.expanded[parameter]
}

func (v *invocation) substitute() []token.Token {
	if v.macro.isCut {
		v.stream.root.unit.Truncated = true
	}
	v.output = v.stream.borrow()
	v.substituteRange(0, len(v.macro.body))
	if len(v.output) > 0 {
		v.output[0].Flags = v.output[0].Flags&^token.Spaced | v.name.Flags&token.Spaced
	}
	return v.stream.lend(v.output)
}

func (v *invocation) substituteRange(from, to int) {
	body := v.macro.body
	// leftStart is where the left operand of a ## starts in the output. An empty argument leaves it nothing.
	leftStart := len(v.output)
	isPasting := false
	for i := from; i < to && v.stream.spend(1); i++ {
		if body[i].Text == "##" {
			isPasting = true
			continue
		}
		start := len(v.output)
		isOperand := isPasting || i+1 < to && body[i+1].Text == "##"
		isVariadic := v.macro.isVariadic && int(v.macro.parameterOf[i]) == len(v.macro.Parameters)-1
		i = v.substituteToken(i, to, isOperand)
		switch {
		case !isPasting:
			leftStart = start
		case start == leftStart:
		case isVariadic && v.output[start-1].Text == ",":
			// In GNU C, this drops the comma before an empty list, and pastes nothing.
			if start == len(v.output) {
				v.output = v.output[:start-1]
			}
		case start < len(v.output):
			v.output[start-1] = paste(v.output[start-1], v.output[start])
			v.output = slices.Delete(v.output, start, start+1)
		}
		isPasting = false
	}
}

// substituteToken appends what the body's token at i stands for, and returns the index of the last token it took.
func (v *invocation) substituteToken(i, to int, isPasteOperand bool) int {
	m := v.macro
	t := m.body[i]
	t.Pos = v.name.Pos
	t.Flags |= token.Expanded
	switch parameter := m.parameterOf[i]; {
	case t.Text == "#" && i+1 < to && m.parameterOf[i+1] >= 0:
		argument := v.argument(m.parameterOf[i+1])
		t.Kind = token.String
		t.Text = strconv.Quote(token.Join(argument))
		v.stream.spend(len(t.Text) / 8)
		v.output = append(v.output, t)
		return i + 1
	case t.Text == "__VA_OPT__" && m.isVariadic:
		end := closingParenthesis(m.body[:to], i+1)
		v.stream.spend(end - i)
		if len(v.expandedArgument(int32(len(m.Parameters)-1))) > 0 && v.stream.nesting < maxNesting {
			v.stream.nesting++
			v.substituteRange(i+2, end)
			v.stream.nesting--
		}
		return end
	case parameter >= 0:
		tokens := v.argument(parameter)
		if !isPasteOperand {
			tokens = v.expandedArgument(parameter)
		}
		if start := len(v.output); v.stream.spend(len(tokens)) && len(tokens) > 0 {
			v.output = append(v.output, tokens...)
			v.output[start].Flags = tokens[0].Flags&^token.Spaced | t.Flags&token.Spaced
		}
	default:
		v.output = append(v.output, t)
	}
	return i
}

func closingParenthesis(tokens []token.Token, open int) int {
	depth := 0
	for i := open; i < len(tokens); i++ {
		switch tokens[i].Text {
		case "(":
			depth++
		case ")":
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return len(tokens)
}

// maxPastedBytes stops a token from doubling at each level of a macro.
const maxPastedBytes = 1024

func paste(left, right token.Token) token.Token {
	pasted := left
	if left.Flags&token.Expanded != 0 {
		pasted.Pos = right.Pos
	}
	if len(left.Text)+len(right.Text) <= maxPastedBytes {
		pasted.Text += right.Text
	}
	if right.Kind == token.String || right.Kind == token.Char {
		pasted.Kind = right.Kind
	}
	pasted.Flags = left.Flags&token.Spaced | left.Flags&right.Flags&token.Expanded | token.Pasted
	return pasted
}
