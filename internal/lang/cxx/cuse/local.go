package cuse

import (
	"sort"

	"github.com/tine-search/tine/internal/lang/cxx/ctoken"
)

const (
	// farthest bounds each search through tokens or shadowed names, so that no text takes quadratic time.
	farthest   = 256
	mostUsings = 16
)

type localKind uint8

const (
	variable localKind = iota
	// binding is a name in auto [a, b].
	binding
	// alias is a typedef, and importedName a using-declaration.
	alias
	importedName
	// opaque is a template's or a macro's parameter, a label, or a local type or enumerator that the outline lacks.
	opaque
	// class is one that the outline has. Only the text says where its name can be used.
	class
)

// A local is a name that is declared in a unit, and is in no scope of the outline. Its numbers are indexes of tokens.
type local struct {
	kind localKind
	// The name is visible up to end.
	name, end int
	// The type is from typeStart up to typeEnd.
	typeStart, typeEnd int
	pointers           int
}

func (u *unit) addLocal(l local) {
	name := u.Bytes(l.name)
	u.locals[string(name)] = append(u.locals[string(name)], l)
}

// localAt returns the local that the name at a token means, if any.
func (u *unit) localAt(i int) *local {
	if u.Kind(i-1) == ctoken.Scope || u.accessesMember(i-1) {
		return nil
	}
	locals := u.locals[string(u.Bytes(i))]
	if len(locals) == 0 || u.initializesMember(i) {
		return nil
	}
	declared := sort.Search(len(locals), func(j int) bool { return locals[j].name > i })
	for j := declared - 1; j >= max(declared-farthest, 0); j-- {
		// Only a type or a namespace can stand before "::", whatever variable has its name.
		if l := &locals[j]; i <= l.end && (!l.isValue() || u.Kind(i+1) != ctoken.Scope && !u.isHiddenByClass(l, i)) {
			return l
		}
	}
	return nil
}

func (l *local) isValue() bool { return l.kind == variable || l.kind == binding }

// initializesMember says whether a name is the first in `: width(width)`.
func (u *unit) initializesMember(i int) bool {
	if next := u.Kind(i + 1); next != '(' && next != '{' {
		return false
	}
	for range farthest {
		switch u.Kind(i - 1) {
		case ':':
			open := i - 2
			if u.Kind(open) == ctoken.Attribute {
				open--
			}
			return u.Kind(open) == ')' && u.declared[u.Match(open)-1] != nil
		case ',':
			if closing := u.Kind(i - 2); closing != ')' && closing != '}' {
				return false
			}
			i = u.StartOfName(u.BeforeArguments(u.Before(i - 2)))
		default:
			return false
		}
	}
	return false
}

func (u *unit) findLocals() {
	for i := range u.List {
		switch u.List[i].Kind {
		case ctoken.Using:
			u.localUsing(i)
		case ctoken.ClassKey:
			u.localClass(i)
		case ctoken.Identifier:
			switch u.Kind(i + 1) {
			case '=', ';', ',', ')', '(', '{', '[', ']', ':', '>', '}':
				if l, found := u.declarationAt(i); found && u.declared[i] == nil {
					l.name = i
					l.end = u.endOfScope(i, l.kind)
					u.addLocal(l)
				}
			}
		}
	}
}

func (u *unit) localUsing(i int) {
	if u.Kind(u.parent(i)) != '{' {
		return
	}
	end := u.Match(u.parent(i))
	start := i + 1
	if u.Kind(start) == ctoken.Namespace || u.Kind(start) == ctoken.Typename {
		start++
	}
	after, last := u.AfterName(start)
	switch {
	case u.Kind(i+1) == ctoken.Namespace:
		u.usings = append(u.usings, using{namespace: string(u.AppendType(nil, start, after)), from: i, to: end})
	case u.declared[last] != nil || u.Kind(last) != ctoken.Identifier:
	case u.Kind(after) == '=':
		u.addLocal(local{kind: alias, name: last, end: end, typeStart: after + 1, typeEnd: u.endOfExpression(after+1, false)})
	case last > start:
		u.addLocal(local{kind: importedName, name: last, end: end, typeStart: start, typeEnd: after})
	}
}

// declarationAt says whether the identifier at i is being declared, by what stands before it.
func (u *unit) declarationAt(i int) (local, bool) {
	var l local
	j := i - 1
	hasOperator := false
	for ; j > i-8; j-- {
		kind := u.Kind(j)
		if kind != '*' && kind != '&' && kind != ctoken.AndAnd && kind != ctoken.Qualifier && kind != ctoken.Ellipsis {
			break
		}
		hasOperator = hasOperator || kind != ctoken.Qualifier
		if kind == '*' {
			l.pointers++
		}
	}
	next := u.Kind(i + 1)
	switch u.Kind(j) {
	case ctoken.Typename, ctoken.ClassKey, ctoken.Enum:
		isParameter := (u.Kind(j-1) == '<' || u.Kind(j-1) == ',') && (next == ',' || next == '>' || next == '=')
		isDefined := u.Kind(j) != ctoken.Typename && (next == '{' || next == ':')
		return local{kind: opaque}, isParameter && u.Kind(u.parent(i)) != '(' || isDefined
	case ',', '[', '{':
		return u.listedDeclaration(i, j, l)
	case ';', '}':
		if name, isClass := u.classes[u.Match(j)]; isClass {
			l.typeStart = name
			l.typeEnd = name + 1
			if _, isTypedef, _ := u.beforeSpecifiers(name - 1); isTypedef {
				l.kind = alias
			}
			return l, true
		}
		return local{kind: opaque}, next == ':' && j == i-1
	case ctoken.Builtin, ctoken.Auto:
		l.typeStart = j
		l.typeEnd = j + 1
		return l, true
	case ')':
		l.typeStart = u.Before(j)
		l.typeEnd = j + 1
		return l, u.Kind(l.typeStart) == ctoken.Decltype
	case ctoken.Identifier, '>':
		last := u.BeforeArguments(j)
		if u.Kind(last) != ctoken.Identifier {
			return l, false
		}
		l.typeStart = u.StartOfName(last)
		l.typeEnd = j + 1
	default:
		return l, false
	}
	before, isTypedef, isCertain := u.beforeSpecifiers(l.typeStart - 1)
	if isTypedef {
		l.kind = alias
	}
	// Two names in a row are a declaration anywhere. With an operator between them they may be an expression.
	if !hasOperator && u.Kind(j) == ctoken.Identifier {
		return l, !u.Is(i, "override") && !u.Is(i, "final") && next != ']' && next != '}'
	}
	return l, u.mayDeclareAfter(before, i) || isCertain && next != '>'
}

func (u *unit) beforeSpecifiers(i int) (before int, isTypedef, found bool) {
	for stop := i - 8; i > stop; i-- {
		switch u.Kind(i) {
		case ctoken.Typedef:
			isTypedef = true
		case ctoken.Qualifier, ctoken.Specifier, ctoken.Static, ctoken.Extern, ctoken.Typename, ctoken.ClassKey, ctoken.Enum:
		default:
			return i, isTypedef, found
		}
		found = true
	}
	return i, isTypedef, found
}

// mayDeclareAfter says whether what looks like a declaration of the name at i can be one after a given token.
func (u *unit) mayDeclareAfter(before, i int) bool {
	next := u.Kind(i + 1)
	open := u.parent(i)
	if u.Kind(open) == '(' && u.Kind(open-1) != ctoken.Control {
		if kind := u.Kind(before); (kind == '(' || kind == ',') && u.areParameters(open) {
			return true
		}
	}
	switch u.Kind(before) {
	case ';', '}', ctoken.End:
		return next != ')' && next != '}' && next != ']' && next != '>' && (u.Kind(open) != '(' || next == '=' || next == ':')
	case '{':
		return next == '=' || next == ';' || next == '(' || next == '[' || next == '{' ||
			next == ',' && u.Kind(u.endOfExpression(i, false)) == ';'
	case ':', ctoken.Else, ')', ']':
		return next == '=' || u.Kind(i-1) == '>' && (next == ';' || next == '(')
	case '(':
		// A macro's arguments may be statements too.
		return next == '=' || u.Kind(before-1) == ctoken.Control &&
			(next == ':' || next == '{' || u.Is(before-1, "catch") || u.Is(before-1, "for"))
	}
	return false
}

// opensLambda says whether a parenthesis follows a lambda's captures, and not an index.
func (u *unit) opensLambda(open int) bool {
	before := u.Kind(u.Before(open - 1))
	return u.Kind(open-1) == ']' && before != ctoken.Identifier && before != ')' && before != ']'
}

// areParameters says whether a parenthesis opens those of a function or a lambda.
func (u *unit) areParameters(open int) bool {
	switch u.Kind(open - 1) {
	case ']':
		return u.opensLambda(open)
	case ctoken.Identifier, '>':
		if u.declared[u.BeforeArguments(open-1)] != nil {
			return true
		}
	}
	for i := open - 2; i >= open-4; i-- {
		if u.Kind(i) == ctoken.Operator {
			return true
		}
	}
	// The methods of a local class without a name are in no outline.
	after := u.Kind(u.After(open))
	return after == '{' || after == ctoken.Qualifier || u.Is(u.After(open), "override")
}

// listedDeclaration looks at a name after a comma or a bracket: int a, b; auto [a, b]; enum { a, b }; [a = b].
func (u *unit) listedDeclaration(i, separator int, l local) (local, bool) {
	open := u.parent(i)
	next := u.Kind(i + 1)
	switch u.Kind(open) {
	case '[':
		before := open - 1
		if u.Kind(before) == '&' || u.Kind(before) == ctoken.AndAnd {
			before--
		}
		if u.Kind(before) == ctoken.Auto || u.Kind(before) == ctoken.Qualifier {
			return local{kind: binding}, true
		}
		return local{typeStart: i, typeEnd: i}, next == '=' && u.Kind(open-1) != ctoken.Identifier
	case '{':
		for back := 1; back <= 5 && u.Kind(open-back) != ';' && u.Kind(open-back) != ')'; back++ {
			if u.Kind(open-back) == ctoken.Enum {
				return local{kind: opaque}, true
			}
		}
	case '(':
		if u.Kind(open-1) != ctoken.Control {
			return l, false
		}
	}
	if u.Kind(separator) != ',' || next == '>' || next == '}' {
		return l, false
	}
	start := separator
	for steps := 0; start-1 > open && u.Kind(start-1) != ';'; steps++ {
		if steps == farthest/2 {
			return l, false
		}
		if u.Kind(start-1) == '}' && u.Kind(start) != ',' {
			break
		}
		start = u.Before(start-1) + 1
	}
	first, found := u.firstDeclarator(start, separator)
	first.pointers = l.pointers
	// The comma may be among the template arguments in an initializer.
	comma := first.name
	for found && comma < separator {
		comma = u.NextComma(comma+1, min(separator+farthest, len(u.List)))
	}
	return first, found && comma == separator
}

// firstDeclarator returns the local that the statement from start declares first, before end.
func (u *unit) firstDeclarator(start, end int) (local, bool) {
	for i := start; i < min(end, start+farthest); i = max(u.AfterArguments(i), i+1) {
		switch u.Kind(i + 1) {
		case '=', ',', '(', '{', '[':
			if locals := u.locals[string(u.Bytes(i))]; len(locals) > 0 && locals[len(locals)-1].name == i {
				return locals[len(locals)-1], true
			}
			return local{}, false
		}
	}
	return local{}, false
}

// endOfScope returns the last token that sees a name declared at i.
func (u *unit) endOfScope(i int, kind localKind) int {
	open := u.parent(i)
	isEnumerator := kind == opaque && u.Kind(open) == '{' && u.Kind(i+1) != ':' &&
		(u.Kind(i-1) == ',' || u.Kind(i-1) == '{')
	if kind == binding || isEnumerator {
		open = u.parent(open)
	}
	switch {
	case open < 0:
		return u.endOfStatement(i, false)
	case u.Kind(open) == '{' || u.Kind(open) == '(' && u.Kind(open-1) == ctoken.Identifier && u.Kind(u.After(open)) == ';':
		return u.Match(open)
	}
	return u.endOfStatement(u.After(open), u.Kind(open-1) == ctoken.Control)
}

// endOfStatement returns the index of the last token of the statement or partial declaration that starts at i.
func (u *unit) endOfStatement(i int, withElse bool) int {
	for range farthest {
		switch kind := u.Kind(i); kind {
		case ctoken.End, '}', ')':
			return i
		case ';', '{':
			after := u.Kind(u.After(i))
			initializesMember := kind == '{' && u.Kind(i-1) == ctoken.Identifier && (after == ',' || after == '{')
			if !initializesMember && (!withElse || after != ctoken.Else) {
				return u.Match(i)
			}
		}
		i = u.After(i)
	}
	return len(u.List)
}
