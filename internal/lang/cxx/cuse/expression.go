package cuse

import "github.com/tine-search/tine/internal/lang/cxx/ctoken"

const (
	// mostSteps bounds the description of one use, however its locals are chained.
	mostSteps = 96
	// deepestArgument bounds the calls within calls. A node refuses a message that is nested much deeper.
	deepestArgument = 6
)

func unknown() []Step { return []Step{{Op: Unknown}} }

func (u *unit) spend() bool {
	u.budget--
	return u.budget >= 0
}

// typeText spells a type or a name, with local aliases replaced by what they stand for.
func (u *unit) typeText(first, end int) string { return string(u.appendType(nil, first, end)) }

func (u *unit) appendType(dst []byte, first, end int) []byte {
	end = min(end, first+farthest)
	for i := first; i < end; i++ {
		if u.Kind(i) != ctoken.Identifier {
			continue
		}
		l := u.localAt(i)
		if l == nil || l.name == i && l.kind != class {
			continue
		}
		dst = u.AppendType(dst, first, i)
		first = i + 1
		switch {
		case l.kind == class:
			dst = appendLocalClass(dst, u.declared[l.name])
		case (l.kind == alias || l.kind == importedName) && l.typeEnd <= i && u.spend():
			dst = u.appendType(dst, l.typeStart, l.typeEnd)
		default:
			dst = append(dst, UnknownType...)
		}
	}
	return u.AppendType(dst, first, end)
}

// named describes the name whose last identifier is at i, and whose template arguments end before end.
func (u *unit) named(i, end int) []Step {
	start := u.StartOfName(i)
	before := start - 1
	callsDestructor := u.Kind(before) == '~' && (u.Kind(before-1) == '.' || u.Kind(before-1) == ctoken.Arrow)
	if u.Kind(before) == ctoken.Template || callsDestructor {
		before--
	}
	// In object.Base::f, Base says more than the object does.
	if kind := u.Kind(before); start == i && u.Kind(start-1) != '~' && u.accessesMember(before) {
		op := Dot
		if kind == ctoken.Arrow {
			op = Arrow
		}
		return append(u.receiver(before), Step{Op: op, Text: string(u.appendType(u.AppendType(nil, i, i+1), i+1, end))})
	}
	if u.Kind(start) == ctoken.Scope && u.Kind(start-1) == ')' && u.Kind(u.Before(start-1)) == ctoken.Decltype {
		return []Step{{Op: Name, Text: UnknownType + u.typeText(start, end)}}
	}
	if l := u.localAt(i); l != nil && l.isValue() {
		return u.valueOf(l, i)
	}
	return []Step{{Op: Name, Text: u.typeText(start, end)}}
}

// accessesMember says whether a token is a dot, or an arrow that does not lead to a result type.
func (u *unit) accessesMember(i int) bool {
	if u.Kind(i) != ctoken.Arrow {
		return u.Kind(i) == '.'
	}
	switch u.Kind(i - 1) {
	case ctoken.Qualifier, ctoken.Specifier, ctoken.Attribute:
		return false
	case ')':
		open := u.Match(i - 1)
		return !u.opensLambda(open) && u.declared[open-1] == nil
	}
	return true
}

// receiver describes what stands before the dot or arrow at i.
func (u *unit) receiver(i int) []Step {
	if kind := u.Kind(i - 1); kind != '{' && kind != ',' {
		return u.endingAt(i - 1)
	}
	// A designated initializer names a member of the variable that it is for.
	open := u.parent(i)
	if u.Kind(open-1) == '=' {
		open--
	}
	if u.Kind(open-1) == ctoken.Identifier {
		if s := u.declared[open-1]; s != nil {
			return []Step{{Op: Value, Text: s.Type}}
		}
		return u.endingAt(open - 1)
	}
	return unknown()
}

// valueOf describes a local variable that is used at a token.
func (u *unit) valueOf(l *local, usedAt int) []Step {
	if !u.spend() {
		return unknown()
	}
	if l.kind == variable && l.typeEnd > l.typeStart && u.Kind(l.typeStart) != ctoken.Auto {
		text := u.appendType(nil, l.typeStart, l.typeEnd)
		for range l.pointers {
			text = append(text, '*')
		}
		if u.Kind(l.name+1) == '[' {
			text = append(text, '*')
		}
		return []Step{{Op: Value, Text: string(text)}}
	}
	after := l.name + 1
	if l.kind == binding {
		after = u.After(u.parent(l.name))
	}
	start, end := after+1, u.endOfExpression(after+1, true)
	if start <= usedAt && usedAt < end {
		return unknown() // it is still being initialized
	}
	var steps []Step
	switch u.Kind(after) {
	case '=', '(', '{':
		steps = u.expression(start, end)
	case ':':
		steps = append(u.expression(start, end), Step{Op: Element})
	default:
		return unknown()
	}
	if l.kind == binding {
		steps = append(steps, Step{Op: Binding, Count: (l.name - u.parent(l.name)) / 2})
	}
	return steps
}

// endOfExpression returns the index after the expression that starts at i.
func (u *unit) endOfExpression(i int, atComma bool) int {
	for range farthest {
		switch kind := u.Kind(i); {
		case kind == ';' || kind == ')' || kind == '}' || kind == ']' || kind == ctoken.End || kind == ',' && atComma:
			return min(i, len(u.List))
		case kind == '<':
			i = max(u.AfterArguments(i), i+1)
		default:
			i = u.After(i)
		}
	}
	return min(i, len(u.List))
}

// endingAt describes the postfix expression whose last token is at i.
func (u *unit) endingAt(i int) []Step {
	if !u.spend() {
		return unknown()
	}
	switch open := u.Match(i); u.Kind(i) {
	case ctoken.Identifier:
		return u.named(i, i+1)
	case ctoken.This:
		return []Step{{Op: This}}
	case ctoken.Step:
		return u.endingAt(i - 1)
	case '>':
		if name := u.BeforeArguments(i); u.Kind(name) == ctoken.Identifier {
			return u.named(name, i+1)
		}
	case ']':
		if open < i {
			return append(u.endingAt(open-1), Step{Op: Index})
		}
	case '}':
		if open < i && u.Kind(u.BeforeArguments(open-1)) == ctoken.Identifier {
			return u.call(open)
		}
	case ')':
		if open < i {
			return u.parenthesesAt(open)
		}
	}
	return unknown()
}

// parenthesesAt describes a call, a cast, or an expression in parentheses.
func (u *unit) parenthesesAt(open int) []Step {
	switch callee := u.BeforeArguments(open - 1); u.Kind(callee) {
	case ctoken.Cast:
		return []Step{{Op: Value, Text: u.typeText(callee+2, open-1)}}
	case ctoken.Identifier, ']':
		return u.call(open)
	case ')':
		// Neither a condition nor a cast is called.
		if before := u.Kind(u.Before(callee)); before != ctoken.Control && !u.isCast(u.Match(callee)) {
			return u.call(open)
		}
	}
	return u.expression(open+1, u.Match(open))
}

func (u *unit) call(open int) []Step {
	steps := u.endingAt(open - 1)
	call := Step{Op: Call, Count: u.countArguments(open)}
	// Only a free function is likely to return its argument, or something made of it.
	if len(steps) == 1 && steps[0].Op == Name && call.Count > 0 && u.Kind(open-1) != '>' && u.nesting < deepestArgument {
		u.nesting++
		call.Argument = u.expression(open+1, u.NextComma(open+1, u.Match(open)))
		u.nesting--
	}
	return append(steps, call)
}

// isCast says whether parentheses hold what can only be a type.
func (u *unit) isCast(open int) bool {
	last := u.Kind(u.Match(open) - 1)
	return last == '*' || last == '&' || last == ctoken.Builtin
}

// expression describes the tokens from start up to end.
func (u *unit) expression(start, end int) []Step {
	if start >= end || !u.spend() {
		return unknown()
	}
	steps := 0
	for i := start; i < end && steps < farthest; i = u.After(i) {
		steps++
		if u.Kind(i) == '?' {
			return u.eitherArm(i+1, end)
		}
		// Text that is joined is often of another type than its pieces.
		if u.Kind(i) == '+' && (u.isString(i-1) || u.isString(i+1)) {
			return unknown()
		}
	}
	switch u.Kind(start) {
	case '*':
		return append(u.expression(start+1, end), Step{Op: Dereference})
	case '&':
		return append(u.expression(start+1, end), Step{Op: Address})
	case ctoken.Step, '-', '~':
		return u.expression(start+1, end)
	case ctoken.New:
		if start++; u.Kind(start) == '(' {
			start = u.After(start)
		}
		after, _ := u.AfterName(start)
		return []Step{{Op: Value, Text: u.typeText(start, after) + "*"}}
	case '{':
		return unknown()
	case '(':
		if after := u.After(start); after < end && (u.isCast(start) || u.Kind(after).IsWord()) {
			return []Step{{Op: Value, Text: u.typeText(start+1, after-1)}}
		}
	}
	// Arithmetic and assignment mostly have the type of their left side, and comparisons have no members.
	return u.endingAt(u.afterPostfix(start, end) - 1)
}

func (u *unit) isString(i int) bool { return u.Kind(i) == ctoken.Literal && u.Bytes(i)[0] == '"' }

// eitherArm describes a conditional expression, from the token after its question mark.
func (u *unit) eitherArm(start, end int) []Step {
	colon := start
	for steps := 0; colon < end && u.Kind(colon) != ':' && steps < farthest; steps++ {
		colon = u.After(colon)
	}
	if steps := u.expression(start, min(colon, end)); steps[0].Op != Unknown {
		return steps
	}
	return u.expression(colon+1, end)
}

// afterPostfix returns the index after the postfix expression that starts at i.
func (u *unit) afterPostfix(i, end int) int {
	for steps := 0; i < end && steps < farthest; steps++ {
		switch u.Kind(i) {
		case ctoken.Identifier, ctoken.Cast:
			if after := u.AfterArguments(i + 1); u.Kind(after) == '(' || u.Kind(after) == ctoken.Scope || u.Kind(after) == '{' {
				i = after
			} else {
				i++
			}
		case ctoken.This, ctoken.Scope, '.', ctoken.Arrow, ctoken.Template, ctoken.Step, '(', '[', '{':
			i = u.After(i)
		default:
			return i
		}
	}
	return min(i, end)
}
