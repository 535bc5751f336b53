package symbol

import "strings"

// MaxScopeLen bounds the bytes of a scope's name. Every symbol in the scope repeats the name, so without a bound
// an outline's size could be quadratic.
const MaxScopeLen = 1024

// Join qualifies a name with a scope. Either may be empty.
func Join(scope, name string) string {
	if scope == "" || name == "" {
		return scope + name
	}
	return scope + "::" + name
}

// Split splits a qualified name at its last "::".
func Split(qualified string) (scope, name string) {
	i := strings.LastIndex(qualified, "::")
	if i < 0 {
		return "", qualified
	}
	return qualified[:i], qualified[i+2:]
}

// EndsWith reports whether the last components of a scope are those of a qualifier.
// A qualifier that starts with "::" must be the whole scope.
func EndsWith(scope, qualifier string) bool {
	if whole, rooted := strings.CutPrefix(qualifier, "::"); rooted {
		return scope == whole
	}
	rest, found := strings.CutSuffix(scope, qualifier)
	return found && (qualifier == "" || rest == "" || strings.HasSuffix(rest, "::"))
}

// BaseName is the bare name of a base class as written: Vec for adt::Vec<std::string>.
func BaseName(written string) string {
	start := 0
	end := len(written)
	depth := 0
	for i := range len(written) {
		switch c := written[i]; {
		case c == '<':
			if depth == 0 {
				end = i
			}
			depth++
		case c == '>':
			depth--
		case c == ':' && depth == 0:
			start = i + 1
			end = len(written)
		}
	}
	return strings.TrimSpace(written[start:end])
}

// AliasedClass returns the bare name of the class that a typedef may stand for, or "".
// Other classes may derive from that class through the typedef.
func (s *Symbol) AliasedClass() string {
	if s.Kind != Typedef || strings.HasSuffix(s.Type, "*") || strings.HasPrefix(s.Type, "std::") || IsBasicType(s.Type) {
		return ""
	}
	return BaseName(s.Type)
}

// IsBasicType reports whether a type is one of the commonest built-in types of C.
func IsBasicType(written string) bool {
	return written == "void" || written == "int" || written == "bool"
}

// HashName folds a name's FNV-1a hash into a byte. The values are stored, so it must not change.
func HashName[Text string | []byte](name Text) byte {
	// This is hash/fnv's New32a, without converting a string to bytes.
	hash := uint32(2166136261)
	for i := range len(name) {
		hash = (hash ^ uint32(name[i])) * 16777619
	}
	return byte(hash ^ hash>>8 ^ hash>>24)
}
