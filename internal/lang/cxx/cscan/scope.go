package cscan

import (
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ctoken"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// An openScope is a body that is being read.
type openScope struct {
	// kind is Namespace, Class or Enum, or Function around a local class.
	kind symbol.Kind
	// name is the scope's unqualified name, if it has one.
	name string
	// qualified, namespace and qualifier become the Scope, Namespace and Qualifier of its members.
	qualified, namespace, qualifier string
	flags                           symbol.Flags
	// index is the position of the scope's own symbol in the outline, or -1.
	index int
	// firstMember and firstUsing are the positions at which its contents start.
	firstMember, firstUsing int
	// declared is what the declarators after the closing brace have in common.
	declared declSpecifiers
}

// add outlines a symbol of the current scope, named by a token and spanning the statement.
// The pointer is valid until the next call.
func (s *scanner) add(name int, kind symbol.Kind, role symbol.Role) *symbol.Symbol {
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
func (s *scanner) qualify(sym *symbol.Symbol, first, end int) {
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
		rest, found := strings.CutPrefix(sym.Qualifier, outer)
		if found && (rest == "" || rest[0] == ':') && sym.Scope == sym.Namespace {
			sym.Qualifier = strings.TrimPrefix(rest, "::")
			break
		}
	}
	sym.Scope = symbol.Join(sym.Scope, sym.Qualifier)
}

// enter opens a nested scope, unless that would exceed a limit. A named scope belongs to the last symbol.
// A transparent scope, such as an unscoped enum, adds nothing to its members' qualified names.
func (s *scanner) enter(kind symbol.Kind, named, transparent bool) *openScope {
	outer := s.scope()
	scope := openScope{
		kind: kind, qualified: outer.qualified, namespace: outer.namespace, qualifier: outer.qualifier, flags: outer.flags,
		index: -1, firstMember: len(s.outline.Symbols), firstUsing: len(s.outline.Usings),
	}
	if named {
		scope.index = len(s.outline.Symbols) - 1
		sym := &s.outline.Symbols[scope.index]
		scope.name = sym.Name
		scope.qualified = sym.Scope
		scope.qualifier = sym.Qualifier
		if !transparent {
			scope.qualified = sym.QualifiedName()
			if sym.Qualifier != "" {
				scope.qualifier = symbol.Join(sym.Qualifier, sym.Name)
			}
		}
	}
	if kind == symbol.Namespace {
		scope.namespace = scope.qualified
	}
	if len(s.scopes) < maxScopeDepth && len(scope.qualified) < symbol.MaxScopeLen && len(scope.name) < symbol.MaxScopeLen {
		s.scopes = append(s.scopes, scope)
		return s.scope()
	}
	return &scope
}

// leave closes the current scope.
func (s *scanner) leave(line int) {
	scope := *s.scope()
	s.scopes = s.scopes[:len(s.scopes)-1]
	if scope.index >= 0 {
		s.outline.Symbols[scope.index].LastLine = line
		// The components of namespace a::b have a symbol each, and one brace.
		for i := scope.index - 1; i >= 0 && scope.kind == symbol.Namespace && s.outline.Symbols[i].LastLine == 0; i-- {
			s.outline.Symbols[i].LastLine = line
		}
	}
	// The names that an anonymous namespace uses stay visible around it.
	if scope.index >= 0 || len(s.scopes) == 0 {
		for i := scope.firstUsing; i < len(s.outline.Usings); i++ {
			if using := &s.outline.Usings[i]; using.LastLine == 0 {
				using.LastLine = line
			}
		}
	}
	if scope.kind != symbol.Namespace {
		s.justClosed = &scope
	}
}

// guessNamespace puts the A::f of a file that uses just one namespace into that namespace,
// unless the file itself has an A. This is only for display: a resolver uses the Qualifier.
func (s *scanner) guessNamespace() {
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
