package types

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
)

// A Symbol is a declaration in the scope that it stands in. In an instance of a template, that scope is the instance's.
type Symbol struct {
	Decl  *ast.Decl
	Scope *Scope
}

// A ScopeKind says what opens a scope.
type ScopeKind uint8

// The kinds of scope.
const (
	NamespaceScope ScopeKind = iota
	ClassScope
	// TemplateScope has template parameters.
	TemplateScope
	// FunctionScope has a function's parameters.
	FunctionScope
	// LocalScope has what one statement declares, and so holds for the statements after it.
	LocalScope
	// EnumScope has enumerators, for their initializers. They are members of the scope around it.
	EnumScope
)

// A Point orders the declarations at namespace scope of a translation unit.
type Point int64

// A Scope is where names are looked up from. The outermost one is a namespace.
type Scope struct {
	Kind   ScopeKind
	Parent *Scope
	// Namespace is the qualified name of the innermost namespace, without anonymous and inline ones.
	Namespace string
	// Point is that of the enclosing declaration at namespace scope. Later ones are not visible.
	Point Point
	// Inclusion is the root inclusion that blocks in the scope are read from.
	Inclusion *preprocess.Inclusion
	// IsInternal says that it is within an anonymous namespace.
	IsInternal bool

	// Class is set for a ClassScope.
	Class *Class
	// Decls are those of the other inner scopes. Args has what they are bound to, if they are.
	Decls []*ast.Decl
	Args  []*Type
	// Function is set for a FunctionScope.
	Function Symbol
	// beyondLocals is the nearest scope around this one that is no LocalScope. A function may have thousands of those.
	beyondLocals *Scope
}

// BeyondLocals returns the nearest scope around this one that is no LocalScope, or nil.
func (s *Scope) BeyondLocals() *Scope { return s.beyondLocals }

// Nested returns a scope inside this one.
func (s *Scope) Nested(kind ScopeKind, decls []*ast.Decl) *Scope {
	beyondLocals := s
	if s.Kind == LocalScope {
		beyondLocals = s.beyondLocals
	}
	return &Scope{
		Kind: kind, Parent: s, Decls: decls, beyondLocals: beyondLocals,
		Namespace: s.Namespace, Point: s.Point, Inclusion: s.Inclusion, IsInternal: s.IsInternal,
	}
}

// Bind returns a scope with template parameters, or this one if there are none. Nil arguments leave them unbound.
func (s *Scope) Bind(parameters []*ast.Decl, args []*Type) *Scope {
	if len(parameters) == 0 {
		return s
	}
	bound := s.Nested(TemplateScope, parameters)
	bound.Args = args
	return bound
}

// Enclosing returns the innermost scope of a kind other than LocalScope, or nil.
func (s *Scope) Enclosing(kind ScopeKind) *Scope {
	for s != nil && s.Kind != kind {
		s = s.beyondLocals
	}
	return s
}

// IsWithin says whether the scope is inside a class, which makes that class the current instantiation.
func (s *Scope) IsWithin(class *Class) bool {
	for s != nil && s.Class != class {
		s = s.beyondLocals
	}
	return s != nil
}

// IsDependent says whether the scope is inside a template whose parameters are not bound.
func (s *Scope) IsDependent() bool {
	for ; s != nil; s = s.beyondLocals {
		if s.Class != nil {
			return s.Class.IsDependent
		}
		if s.Kind == TemplateScope && (s.Args == nil || slices.ContainsFunc(s.Args, isUnbound)) {
			return true
		}
	}
	return false
}

func isUnbound(arg *Type) bool { return arg == nil || arg.IsDependent() }

// maxQualifierBytes bounds the qualifier that every name in a scope repeats. Of a longer one, the end is kept.
const maxQualifierBytes = 1024

// Join qualifies a name.
func Join(scope, name string) string {
	if scope == "" {
		return name
	}
	return scope[max(len(scope)-maxQualifierBytes, 0):] + "::" + name
}

// Outer returns the namespace around one.
func Outer(namespace string) string { return namespace[:max(strings.LastIndex(namespace, "::"), 0)] }

// A Class is a class, or one instance of a class template. Each exists once, so classes compare as pointers.
type Class struct {
	// Primary is the class or the primary template: its definition, if the translation unit has one.
	Primary Symbol
	// Args are all the template arguments, with packs spread out.
	Args        []*Type
	IsDependent bool
	// Size is the sum of the sizes of Args, and of those of the classes around it.
	Size int
	// Type is the class as a type.
	Type *Type
}

// A Definition is the body of a class: the primary template's, or the specialization's that fits.
type Definition struct {
	Symbol Symbol
	// Scope is the class's own. Members is nil if the class is only declared.
	Scope   *Scope
	Members *ast.Members
	// Rivals are the specializations that may be the right one instead.
	Rivals []Symbol
}

// A Hierarchy knows the direct bases of classes. A base that could not be worked out is not a Record.
type Hierarchy interface {
	Bases(class *Class) []*Type
}

// maxBases bounds a search through bases.
const maxBases = 4096

// FindBase searches a class and then its bases, nearest first, and returns the number of steps to the one found.
// It answers Maybe if there is none, but some base is unknown.
func FindBase(h Hierarchy, class *Class, matches func(*Class) Answer) (distance int, answer Answer) {
	type step struct {
		class    *Class
		distance int
	}
	queue := append(make([]step, 0, 16), step{class, 0})
	for i := 0; i < len(queue); i++ {
		if answer = max(answer, matches(queue[i].class)); answer == Yes {
			return queue[i].distance, Yes
		}
		for _, base := range h.Bases(queue[i].class) {
			if base.Kind == Record && len(queue) < maxBases {
				queue = append(queue, step{base.Class, queue[i].distance + 1})
			} else {
				answer = Maybe
			}
		}
	}
	return 1, answer
}

// Derives says whether a class is another, or derives from it.
func Derives(h Hierarchy, class, base *Class) (distance int, answer Answer) {
	return FindBase(h, class, func(c *Class) Answer { return sameClass(c, base) })
}
