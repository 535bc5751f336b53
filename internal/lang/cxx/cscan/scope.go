package cscan

import (
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ctoken"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// A cScope is a body that is being read.
type cScope struct {
	// kind is Namespace, Class or Enum, or Function around a local class.
	kind symbol.Kind
	// name is the scope's own, if it has one. The other three are what its members get.
	name, qualified, namespace, qualifier string
	flags                                 symbol.Flags
	// symbol is the index of the scope's own symbol, or -1. firstMember and firstUsing are those of the first things in it.
	symbol, firstMember, firstUsing int
	// declared is what the declarators after the closing brace have in common.
	declared cSpecifiers
}

// add outlines a symbol of the present scope, named by a token and spanning the statement.
// The pointer is good until the next call.
func (s *cScanner) add(name int, kind symbol.Kind, role symbol.Role) *symbol.Symbol {
	scope := s.scope()
	token := &s.List[name]
	s.outline.Symbols = append(s.outline.Symbols, symbol.Symbol{
		Name: string(s.Bytes(name)), Scope: scope.qualified, Namespace: scope.namespace, Qualifier: scope.qualifier,
		Kind: kind, Role: role, Flags: scope.flags, Line: int(token.Line), Column: int(token.Column),
		FirstLine: int(s.List[0].Line), LastLine: int(max(s.List[len(s.List)-1].Line, s.ahead.Line)),
	})
	return &s.outline.Symbols[len(s.outline.Symbols)-1]
}

// qualify moves a symbol into the scope that is written before its name, in the tokens from first up to end.
func (s *cScanner) qualify(sym *symbol.Symbol, first, end int) {
	s.scratch = s.scratch[:0]
	for i := first; i < end && len(s.scratch) < symbol.MaxScopeLen; i++ {
		if s.Kind(i) == ctoken.Identifier {
			if len(s.scratch) > 0 {
				s.scratch = append(s.scratch, "::"...)
			}
			s.scratch = append(s.scratch, s.Bytes(i)...)
			i = s.AfterArguments(i+1) - 1
		}
	}
	if len(s.scratch) == 0 {
		return
	}
	sym.Qualifier = s.intern()
	// In namespace a::b, the qualifier a::b::C means C.
	for outer := sym.Scope; outer != ""; _, outer, _ = strings.Cut(outer, "::") {
		if rest, found := strings.CutPrefix(sym.Qualifier, outer); found && (rest == "" || rest[0] == ':') && sym.Scope == sym.Namespace {
			sym.Qualifier = strings.TrimPrefix(rest, "::")
			break
		}
	}
	sym.Scope = symbol.Join(sym.Scope, sym.Qualifier)
}

// enter opens a scope in the present one, unless that would pass a bound. It is that of the last symbol if it has a name.
func (s *cScanner) enter(kind symbol.Kind, named, transparent bool) *cScope {
	outer := s.scope()
	scope := cScope{
		kind: kind, qualified: outer.qualified, namespace: outer.namespace, qualifier: outer.qualifier, flags: outer.flags,
		symbol: -1, firstMember: len(s.outline.Symbols), firstUsing: len(s.outline.Usings),
	}
	if named {
		scope.symbol = len(s.outline.Symbols) - 1
		own := &s.outline.Symbols[scope.symbol]
		scope.name = own.Name
		scope.qualified = own.Scope
		scope.qualifier = own.Qualifier
		if !transparent {
			scope.qualified = own.QualifiedName()
			if own.Qualifier != "" {
				scope.qualifier = symbol.Join(own.Qualifier, own.Name)
			}
		}
	}
	if kind == symbol.Namespace {
		scope.namespace = scope.qualified
	}
	if len(s.scopes) < deepestCScope && len(scope.qualified) < symbol.MaxScopeLen && len(scope.name) < symbol.MaxScopeLen {
		s.scopes = append(s.scopes, scope)
		return s.scope()
	}
	return &scope
}

// leave closes the present scope.
func (s *cScanner) leave(line int) {
	scope := *s.scope()
	s.scopes = s.scopes[:len(s.scopes)-1]
	if scope.symbol >= 0 {
		s.outline.Symbols[scope.symbol].LastLine = line
		// The components of namespace a::b have a symbol each, and one brace.
		for i := scope.symbol - 1; i >= 0 && scope.kind == symbol.Namespace && s.outline.Symbols[i].LastLine == 0; i-- {
			s.outline.Symbols[i].LastLine = line
		}
	}
	// The names that an anonymous namespace uses stay visible around it.
	if scope.symbol >= 0 || len(s.scopes) == 0 {
		for i := scope.firstUsing; i < len(s.outline.Usings); i++ {
			if using := &s.outline.Usings[i]; using.LastLine == 0 {
				using.LastLine = line
			}
		}
	}
	if scope.kind != symbol.Namespace {
		s.carried = &scope
	}
}

// presumeNamespace puts the A::f of a file that uses just one namespace into that namespace,
// unless the file itself has an A. It is for show: a resolver looks at the Qualifier.
func (s *cScanner) presumeNamespace() {
	only := ""
	for _, using := range s.outline.Usings {
		if using.Scope == "" && using.Namespace != "std" && using.Namespace != only {
			if only != "" {
				return
			}
			only = using.Namespace
		}
	}
	if only == "" {
		return
	}
	root, _, _ := strings.Cut(only, "::")
	global := map[string]bool{root: true, "std": true}
	for i := range s.outline.Symbols {
		sym := &s.outline.Symbols[i]
		first, _, _ := strings.Cut(sym.Qualifier, "::")
		switch {
		case sym.Scope == "" && (sym.Kind == symbol.Class || sym.Kind == symbol.Namespace):
			global[sym.Name] = true
		case first != "" && sym.Scope == sym.Qualifier && !global[first]:
			sym.Scope = symbol.Join(only, sym.Scope)
		}
	}
}
