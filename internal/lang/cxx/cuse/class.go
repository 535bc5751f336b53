package cuse

import (
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ctoken"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// No scope leads to a class that a function defines, so a step's text has it as "Name@line".
func appendLocalClass(dst []byte, s *symbol.Symbol) []byte {
	return strconv.AppendInt(append(append(dst, s.Name...), '@'), int64(s.Line), 10)
}

// LocalClass says whether a name in a step's text is that of a class in a function, and on which line the class is.
func LocalClass(text string) (name string, line int, isLocal bool) {
	name, number, found := strings.Cut(text, "@")
	if !found {
		return "", 0, false
	}
	line, err := strconv.Atoi(number)
	return name, line, err == nil
}

// localClass notes the class that a keyword starts, if the outline has it in a function.
func (u *unit) localClass(keyword int) {
	name := keyword + 1
	s := u.declared[name]
	if s == nil || s.Flags&symbol.InFunction == 0 || s.Kind != symbol.Class || s.Role != symbol.Definition {
		return
	}
	if _, isMember := u.classes[u.parent(name)]; !isMember {
		u.addLocal(local{kind: class, name: name, end: u.endOfScope(name, class)})
	}
	if body := u.ownerAt(name, u.declared[name]).body; body < len(u.List) {
		if u.classes == nil {
			u.classes = map[int]int{}
		}
		u.classes[body] = name
	}
}

// isHiddenByClass says whether the token at i is in a class that cannot use a variable of the function around it.
// The name then means a member.
func (u *unit) isHiddenByClass(l *local, i int) bool {
	if len(u.classes) == 0 {
		return false
	}
	steps := 0
	for open := u.parent(i); open > l.name && steps < farthest; open = u.parent(open) {
		steps++
		if _, isClass := u.classes[open]; isClass {
			return !u.isStaticOrConstant(l)
		}
	}
	return false
}

func (u *unit) isStaticOrConstant(l *local) bool {
	const longestSpecifiers = 6
	for i := l.typeStart - 1; i >= l.typeStart-longestSpecifiers; i-- {
		switch u.Kind(i) {
		case ctoken.Static, ctoken.Specifier:
			return true
		case ctoken.Qualifier:
			if u.Kind(l.name-1) == ctoken.Builtin && u.Kind(l.name+1) == '=' {
				return true
			}
		case ctoken.Builtin:
		default:
			return false
		}
	}
	return false
}
