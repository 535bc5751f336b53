// Package ast is the syntax tree of C and C++.
//
// A tree is made without knowing what any name means, so one parse of a header serves every file that includes it.
// Where only meaning can tell a type from an expression, the tree keeps the type, and package sema decides.
// The inside of braces is a token.Block, which is parsed when it is needed. Trees are never changed once made.
package ast

import (
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// A Node is a type, an expression or a statement.
type Node interface{ node() }

// An Ident is one name where it stands. An operator's text is like "operator()", and a destructor's like "~Name".
type Ident struct {
	Text   string
	File   *token.File
	Offset int32
	Flags  token.Flags
}

// IsWritten says that the file spells the name at its position, so no macro made it.
func (i *Ident) IsWritten() bool { return i.Flags&(token.Expanded|token.Pasted) == 0 }

// ConversionName is the text of the name of every conversion function.
const ConversionName = "operator conversion"

// GuidePrefix and the name of a class template make the name of its deduction guides.
const GuidePrefix = "(guide)"

// A Name is a possibly qualified name. It is also the expression that consists of one.
type Name struct {
	// Prefix is the decltype in decltype(x)::name.
	Prefix Node
	Parts  []Part
	// Global marks a leading "::".
	Global bool
}

// A Part is one component of a name.
type Part struct {
	Ident
	// Args are the template arguments. They are empty but not nil for <>.
	Args []Node
}

// Last returns the unqualified part. It is empty if nothing is named.
func (n *Name) Last() *Part {
	if len(n.Parts) == 0 {
		return &Part{}
	}
	return &n.Parts[len(n.Parts)-1]
}

// IsQualified says whether anything stands before the last part.
func (n *Name) IsQualified() bool { return len(n.Parts) > 1 || n.Global || n.Prefix != nil }

// A DeclKind is a kind of declaration.
type DeclKind uint8

// The kinds of declaration.
const (
	// Unnamed declares nothing, but has names in its Type or Args: a static_assert, or a friend class.
	Unnamed DeclKind = iota
	Namespace
	NamespaceAlias
	UsingDirective
	Using
	Alias
	Class
	Enum
	Enumerator
	Function
	Variable
	Parameter
	// Bindings is a structured binding declaration, whose Members are each a Binding.
	Bindings
	Binding
	TypeParameter
	ValueParameter
	Label
)

// Specifiers are the keywords and other marks of a declaration.
type Specifiers uint32

// The specifiers.
const (
	Static Specifiers = 1 << iota
	Extern
	Inline
	Virtual
	// Override is for override and final.
	Override
	Explicit
	Friend
	Constexpr
	Mutable
	Typedef
	Pure
	Deleted
	Defaulted
	Constructor
	// Scoped marks `enum class`, and the UsingDirective that is `using enum`.
	Scoped
	Union
	// Pack marks a parameter pack.
	Pack
	// Anonymous marks a struct or union whose members belong to the scope around it.
	Anonymous
	// Defined marks a class, enum or function with a body.
	Defined
	// DirectInit marks Args that stand in parentheses.
	DirectInit
	// RangeInit marks the variable of a range-based for, whose Args hold the range.
	RangeInit
	// Instantiation marks an explicit instantiation.
	Instantiation
	// ClassKey marks what is declared with the word class, so that its members start out private.
	ClassKey
	// Private and Protected are the access of a member.
	Private
	Protected
	Final
	Deprecated
)

// A Decl is one declaration of one name.
type Decl struct {
	Kind       DeclKind
	Specifiers Specifiers
	// Name has no parts if nothing is named.
	Name Name
	// Type is the declared or aliased type, or an enum's underlying type.
	Type Node
	// Templates are the template parameter lists, outermost first.
	Templates [][]*Decl
	// Constraint is what the requires-clauses ask for, or nil.
	Constraint Node
	// Args are the initializer or default argument, a class's bases, or a constructor's initializers.
	Args []Node
	// Members are those of a namespace, an enum or Bindings.
	Members []*Decl
	// Parent is an enumerator's enum, a binding's Bindings, or the typedef that names an unnamed class or enum.
	Parent *Decl
	// Body is that of a function, class, enum or namespace.
	Body *Body
	// Start and End span the declaration in the file of its name.
	Start, End int32
	// Expansion is the text of a declaration that a macro made, up to its body.
	Expansion string
}

// A Body is the block of a definition.
type Body struct {
	*token.Block
	// Members keeps the parses of a class's body.
	Members preprocess.Memo[*Members]
	// Parsed is set instead if the body had to be parsed with the declaration.
	Parsed *Members
}

// Members are the declarations in a class's body.
type Members struct {
	Decls []*Decl
	// Named has what lookup finds in the class, enumerators and members of anonymous unions included.
	Named map[string][]*Decl
	// Friends are the functions that the class declares for its namespace.
	Friends []*Decl
}

// ConstructorName is the key of constructors in Members.Named.
const ConstructorName = "(constructor)"

// Is says whether the declaration has any of some specifiers.
func (d *Decl) Is(specifiers Specifiers) bool { return d.Specifiers&specifiers != 0 }

// Ident returns the declared name, or nil.
func (d *Decl) Ident() *Ident {
	if len(d.Name.Parts) == 0 {
		return nil
	}
	return &d.Name.Last().Ident
}

// Text returns the declared name, or nothing.
func (d *Decl) Text() string {
	if len(d.Name.Parts) == 0 {
		return ""
	}
	return d.Name.Last().Text
}

// IsSpecialization says whether the declared name has template arguments, or follows template<>.
func (d *Decl) IsSpecialization() bool {
	if d.Kind == Using || d.Kind == UsingDirective || len(d.Name.Parts) == 0 {
		return false
	}
	return d.Name.Last().Args != nil || len(d.Templates) > 0 && len(d.Templates[len(d.Templates)-1]) == 0
}

// TemplateParameters returns the declaration's own, without those of the classes that qualify its name.
func (d *Decl) TemplateParameters() []*Decl {
	outer := 0
	for i := 0; i+1 < len(d.Name.Parts); i++ {
		if d.Name.Parts[i].Args != nil {
			outer++
		}
	}
	if len(d.Templates) <= outer {
		return nil
	}
	return d.Templates[len(d.Templates)-1]
}

// IsType says whether the declared name is that of a type or a template of one.
func (d *Decl) IsType() bool {
	return d.Kind == Class || d.Kind == Enum || d.Kind == Alias || d.Kind == TypeParameter
}

// FunctionType returns the type of a function, or nil.
func (d *Decl) FunctionType() *FunctionType {
	function, _ := d.Type.(*FunctionType)
	return function
}

func (*Name) node() {}
func (*Decl) node() {}
