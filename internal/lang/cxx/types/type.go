// Package types has what the steps of semantic analysis share: types, classes, scopes and symbols.
//
// A template is never copied. Instantiating it makes a Scope that binds its parameters, and a member's type is its
// syntax tree evaluated in that scope. All values belong to one translation unit.
package types

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
)

// A Kind is a kind of type, or of template argument.
type Kind uint8

// The kinds.
const (
	// Unknown could not be worked out. It may have the Name that was written.
	Unknown Kind = iota
	// Invalid is a substitution failure.
	Invalid
	Builtin
	Pointer
	// MemberPointer has its class as its one argument.
	MemberPointer
	LValueRef
	RValueRef
	// Array has its length as its one argument.
	Array
	// Function has its result as Elem, and its parameters as Args.
	Function
	Record
	Enum
	// Closure is the type of a lambda, whose function is its Symbol.
	Closure
	// Parameter is a template parameter that is not bound. With Args, it is a template that is applied to them.
	Parameter
	// Dependent depends on a parameter in a way that nothing can be deduced from.
	Dependent
	Constant
	// Template is a template's name as an argument.
	Template
	// Pack is what a parameter pack is bound to.
	Pack
	// Expansion is Elem followed by "...", for a pack that is not bound.
	Expansion
	// List is the type of a braced list, and Overloads that of the name of several functions.
	List
	Overloads
)

// A Type is never changed once made.
type Type struct {
	Kind    Kind
	Builtin ast.Builtin
	IsConst bool
	// IsVariadic and IsConstMethod describe a Function.
	IsVariadic, IsConstMethod bool

	Elem   *Type
	Args   []*Type
	Class  *Class
	Symbol Symbol
	Value  int64
	Name   string
	// Guess returns what a Dependent is if no template on the way is specialized. It may be nil.
	Guess func() *Type
}

// The types without parts.
var (
	UnknownType   = &Type{Kind: Unknown}
	InvalidType   = &Type{Kind: Invalid}
	DependentType = &Type{Kind: Dependent}

	builtins = func() (all [ast.NullPointer + 1]Type) {
		for i := range all {
			all[i] = Type{Kind: Builtin, Builtin: ast.Builtin(i)}
		}
		return all
	}()
)

// Basic returns a fundamental type.
func Basic(builtin ast.Builtin) *Type { return &builtins[builtin] }

// ConstantOf returns a value as a template argument.
func ConstantOf(value int64) *Type { return &Type{Kind: Constant, Value: value} }

// Is says whether the type is a given fundamental one.
func (t *Type) Is(builtin ast.Builtin) bool { return t.Kind == Builtin && t.Builtin == builtin }

// IsArithmetic is true for integers, bool and floating-point types.
func (t *Type) IsArithmetic() bool {
	return t.Kind == Builtin && t.Builtin >= ast.Bool && t.Builtin <= ast.LongDouble
}

// IsReference is true for both kinds of reference.
func (t *Type) IsReference() bool { return t.Kind == LValueRef || t.Kind == RValueRef }

// IsOpaque says that nothing is known about what kind of type it is.
func (t *Type) IsOpaque() bool {
	return t.Kind == Unknown || t.Kind == Invalid || t.Kind == Parameter || t.Kind == Dependent || t.Kind == Expansion
}

// IsDependent says whether a template parameter that is not bound occurs in the type.
func (t *Type) IsDependent() bool {
	switch t.Kind {
	case Parameter, Dependent, Expansion:
		return true
	case Record:
		return t.Class.IsDependent
	}
	return t.Elem != nil && t.Elem.IsDependent() || slices.ContainsFunc(t.Args, (*Type).IsDependent)
}

// Referent strips a reference.
func (t *Type) Referent() *Type {
	if t.IsReference() {
		return t.Elem
	}
	return t
}

// WithConst adds or removes the outermost const. An array is const if its elements are.
func (t *Type) WithConst(isConst bool) *Type {
	if t.IsConst == isConst || t.IsReference() || t.Kind == Function || t.Kind == Invalid {
		return t
	}
	changed := *t
	changed.IsConst = isConst
	if t.Kind == Array {
		changed.Elem = t.Elem.WithConst(isConst)
	}
	return &changed
}

// PointerTo returns a pointer type.
func PointerTo(elem *Type) *Type {
	if elem.Kind == Invalid || elem.IsReference() {
		return InvalidType
	}
	return &Type{Kind: Pointer, Elem: elem}
}

// ReferenceTo returns a reference of some kind. A reference to a reference collapses.
func ReferenceTo(kind Kind, elem *Type) *Type {
	switch {
	case elem.Kind == Invalid || elem.Is(ast.Void):
		return InvalidType
	case elem.Kind == LValueRef:
		return elem
	}
	return &Type{Kind: kind, Elem: elem.Referent()}
}

// ArrayOf returns an array type.
func ArrayOf(elem, length *Type) *Type {
	if elem.Kind == Invalid {
		return elem
	}
	return &Type{Kind: Array, Elem: elem, Args: []*Type{length}, IsConst: elem.IsConst}
}

// Decay returns the type that a value has once it is passed or copied.
func (t *Type) Decay() *Type {
	switch t = t.Referent(); t.Kind {
	case Array:
		return PointerTo(t.Elem)
	case Function:
		return PointerTo(t)
	}
	return t.WithConst(false)
}

// A Category is a value category.
type Category uint8

// The value categories.
const (
	PRValue Category = iota
	LValue
	XValue
)

// A Value is what is known about the result of an expression.
type Value struct {
	// Type is never a reference.
	Type     *Type
	Category Category
	// IsZero marks the literal 0, which is also a null pointer.
	IsZero bool
	// Elements returns those of a List.
	Elements func() []Value
}

// ListElements returns those of a List. They are not known if only its type was passed on, as by decltype.
func (v Value) ListElements() []Value {
	if v.Elements == nil {
		return nil
	}
	return v.Elements()
}

// ValueOf returns the result of calling a function that returns a type.
func ValueOf(t *Type) Value {
	switch t.Kind {
	case LValueRef:
		return Value{Type: t.Elem, Category: LValue}
	case RValueRef:
		return Value{Type: t.Elem, Category: XValue}
	}
	return Value{Type: t}
}

// Decltype is the inverse of ValueOf.
func (v Value) Decltype() *Type {
	switch v.Category {
	case LValue:
		return ReferenceTo(LValueRef, v.Type)
	case XValue:
		return ReferenceTo(RValueRef, v.Type)
	}
	return v.Type
}

// ListElement returns the element type of an array or a std::initializer_list, or nil.
func ListElement(t *Type) *Type {
	switch {
	case t.Kind == Array:
		return t.Elem
	case t.Kind == Record && len(t.Class.Args) == 1 && t.Class.Primary.Decl.Text() == "initializer_list":
		return t.Class.Args[0]
	}
	return nil
}
