package cscan

import "github.com/tine-search/tine/internal/lang/cxx/ctoken"

// statement reads and outlines everything up to a semicolon or the opening brace of a body.
func (s *scanner) statement() {
	justClosed := s.justClosed
	s.List = s.List[:0]
	s.justClosed = nil
	switch next := s.peek(); next.Kind {
	case '}':
		s.drop()
		if len(s.scopes) > 1 {
			s.leave(int(next.Line))
		}
		return
	case '@':
		s.objectiveC()
		return
	}
	terminator := s.readStatement(justClosed != nil)
	if terminator == ctoken.End {
		return
	}
	s.Pair()
	if terminator != '}' {
		s.drop()
	}
	hasBody := terminator == '{'
	opened := len(s.scopes)
	first := len(s.outline.Symbols)
	if justClosed == nil || !s.declaratorsAfterBody(justClosed, hasBody) {
		s.declaration(hasBody)
	}
	switch {
	case !hasBody || len(s.scopes) > opened:
	case len(s.outline.Symbols) > first:
		s.skipBody()
	default:
		s.lexer.SkipBlock()
	}
}

// A statementState tracks where in a statement the next token is.
type statementState struct {
	// depth counts open parentheses and square brackets, and angles counts the open '<' of template parameters.
	depth, angles        int
	inInitializer        bool
	inMemberInitializers bool
	afterParameters      bool
}

func (state *statementState) isTopLevel() bool { return state.depth == 0 && state.angles == 0 }

// readStatement collects a statement's tokens, and returns the kind of the token that ends it without consuming that.
// It returns End if it has already outlined or discarded the statement.
func (s *scanner) readStatement(afterBrace bool) ctoken.Kind {
	var state statementState
	for {
		switch kind := s.peek().Kind; kind {
		case ctoken.End, '}':
			if s.isFragment(afterBrace) {
				s.addEnumerator()
				return ctoken.End
			}
			return '}'
		case ';':
			return kind
		case '{':
			if s.opensBody(&state) {
				return kind
			}
			s.takeBlock()
			continue
		case '(', '[':
			state.depth++
		case ')', ']':
			state.depth = max(state.depth-1, 0)
			if state.depth == 0 && kind == ')' {
				s.take()
				if !state.afterParameters && s.isMacroCall() {
					s.macroCall()
					return ctoken.End
				}
				state.afterParameters = true
				continue
			}
		case '<', '>', '=':
			if state.depth == 0 {
				s.trackOperator(kind, &state)
			}
		case ':', ',', '@':
			if state.depth == 0 && s.separator(kind, &state, afterBrace) {
				return ctoken.End
			}
		}
		s.take()
	}
}

// previous returns the kind of the statement's nth last token, counting from 1.
func (s *scanner) previous(n int) ctoken.Kind { return s.Kind(len(s.List) - n) }

// opensBody reports whether the next token, a brace, opens a body and not a braced initializer.
func (s *scanner) opensBody(state *statementState) bool {
	last := s.previous(1)
	initializesMember := state.inMemberInitializers && (last == ctoken.Identifier || last == '>')
	isTemplateDefault := state.angles > 0 && last == '>'
	if state.depth > 0 || initializesMember || isTemplateDefault {
		return false
	}
	return !state.inInitializer || s.isAliasOfBody()
}

// trackOperator handles a '<', '>' or '=' outside parentheses.
func (s *scanner) trackOperator(kind ctoken.Kind, state *statementState) {
	switch kind {
	case '<':
		if state.angles > 0 || s.previous(1) == ctoken.Template {
			state.angles++
		}
	case '>':
		state.angles = max(state.angles-1, 0)
	case '=':
		isOperatorName := s.previous(1) == ctoken.Operator || s.previous(2) == ctoken.Operator
		if state.angles == 0 && !isOperatorName {
			state.inInitializer = true
		}
	}
}

// separator handles a ':', ',' or '@' outside parentheses, and reports whether it ends the statement.
func (s *scanner) separator(kind ctoken.Kind, state *statementState, afterBrace bool) bool {
	switch kind {
	case ':':
		if s.isAccessLabel() {
			s.drop()
			return true
		}
		if state.isTopLevel() && state.afterParameters && s.endsFunctionHead() {
			state.inMemberInitializers = true
		}
	case ',':
		if s.isFragment(afterBrace) {
			s.addEnumerator()
			s.drop()
			return true
		}
	case '@':
		return !state.inInitializer
	}
	return false
}

// isAccessLabel reports whether the statement so far is like `public`, or Qt's `public slots` or `signals`.
func (s *scanner) isAccessLabel() bool {
	return s.previous(1) == ctoken.Access || len(s.List) <= 2 && (s.Kind(0) == ctoken.Access || s.Is(0, "signals"))
}

// endsFunctionHead reports whether the statement so far ends in parameters, or in an attribute after them.
func (s *scanner) endsFunctionHead() bool {
	last := s.previous(1)
	return last == ')' || last == ctoken.Attribute || s.previous(2) == ')' && s.isAttributeMacro(len(s.List)-1)
}
