package ast

// A Builtin is a fundamental type.
type Builtin uint8

// The fundamental types. Those from Bool to LongDouble are arithmetic, in the order of their conversion ranks.
const (
	Void Builtin = iota
	Bool
	Char
	SignedChar
	UnsignedChar
	Char8
	Short
	UnsignedShort
	Char16
	WideChar
	Int
	Char32
	Unsigned
	Long
	UnsignedLong
	LongLong
	UnsignedLongLong
	Int128
	UnsignedInt128
	Float
	Double
	LongDouble
	NullPointer
)

// A NamedType is a type given by name. In a template argument, the name may turn out to be that of a value.
type NamedType struct {
	Name
	// Elaborated marks a name after struct, class, union or enum.
	Elaborated bool
}

// A DefinedType is a class or an enum that is defined where it is used.
type DefinedType struct{ Decl *Decl }

// An AutoType is auto or decltype(auto).
type AutoType struct{ IsDecltype bool }

// A Decltype is decltype(X), or typeof(X), whose operand may be a type.
type Decltype struct {
	X        Node
	IsTypeof bool
	// IsUnderlying marks __underlying_type(X).
	IsUnderlying bool
}

// A ConstType is a type with const. Volatile is not kept.
type ConstType struct{ Elem Node }

// A PointerType is a pointer, or with Class a pointer to a member.
type PointerType struct {
	Elem  Node
	Class *Name
}

// A ReferenceType is an lvalue or rvalue reference.
type ReferenceType struct {
	Elem     Node
	IsRValue bool
}

// An ArrayType may have no Length.
type ArrayType struct{ Elem, Length Node }

// A RefQualifier is the & or && after a method's parameters.
type RefQualifier uint8

// The ref-qualifiers.
const (
	AnyValue RefQualifier = iota
	LValueOnly
	RValueOnly
)

// A FunctionType has no Result for a constructor or a destructor.
type FunctionType struct {
	Result     Node
	Parameters []*Decl
	// Clauses are the expressions of noexcept, and other names that belong to no part.
	Clauses []Node
	// Copies says, for a lambda that is not mutable, whether it copies a name. The default is under "".
	Copies     map[string]bool
	IsVariadic bool
	IsConst    bool
	// IsTrailing says that the result follows the parameters, and so may name them.
	IsTrailing bool
	Ref        RefQualifier
}

// An Expansion is a type or an expression followed by "...".
type Expansion struct{ Pattern Node }

func (Builtin) node()        {}
func (*DefinedType) node()   {}
func (*AutoType) node()      {}
func (*Decltype) node()      {}
func (*ConstType) node()     {}
func (*PointerType) node()   {}
func (*ReferenceType) node() {}
func (*ArrayType) node()     {}
func (*FunctionType) node()  {}
func (*Expansion) node()     {}

// IsType says whether a node was parsed as a type.
func IsType(n Node) bool {
	switch n.(type) {
	case Builtin, *NamedType, *DefinedType, *AutoType, *Decltype, *ConstType, *PointerType, *ReferenceType, *ArrayType,
		*FunctionType:
		return true
	}
	return false
}
