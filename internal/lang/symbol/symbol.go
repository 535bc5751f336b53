// Package symbol defines what a scanner finds in one file: its symbols, and where its comments and strings are.
//
// Package lang has the scanners, and package storage/outline stores their results.
package symbol

// Version changes whenever a scanner would give another outline for the same text.
const Version = 3

// A Kind says what a symbol is. The values are stored, so they only ever grow at the end.
type Kind uint8

// The kinds of symbol. Structs and unions are classes.
const (
	Other Kind = iota
	Class
	Function
	Method
	Field
	Variable
	Enum
	Enumerator
	Typedef
	Macro
	Namespace
	Record
	Multiclass
)

var kindNames = [...]string{
	"other", "class", "function", "method", "field", "variable", "enum", "enumerator",
	"typedef", "macro", "namespace", "record", "multiclass",
}

func (k Kind) String() string {
	if int(k) >= len(kindNames) {
		k = Other
	}
	return kindNames[k]
}

// A Role says what an occurrence of a name does.
type Role uint8

// The roles of a name.
const (
	Reference Role = iota
	Definition
	Declaration
	// Derived is a name in a list of base classes.
	Derived
	Override
)

func (r Role) String() string {
	return [...]string{"reference", "definition", "declaration", "derived", "override"}[r]
}

// Flags are further properties of a symbol. The values are stored, so they only ever grow at the end.
type Flags uint16

// The flags of a symbol.
const (
	// Local marks a name that other files cannot link to: a static one, or one in an anonymous namespace.
	Local Flags = 1 << iota
	// Virtual marks a method that says virtual, override or final.
	Virtual
	// Overrides marks a method that says override or final.
	Overrides
	// Static marks a static member.
	Static
	// Scoped marks an enum class and its enumerators.
	Scoped
	// Specialization marks a template's specialization.
	Specialization
	// Imported marks a using-declaration, whose Type is what it names.
	Imported
	// Fragment marks an enumerator whose enum is in the file that includes this one.
	Fragment
	// Hint marks an entry that is never shown, but may lead a resolver to a symbol.
	Hint
	// Friend marks a function that a class declares for the namespace around it.
	Friend
	// Unnamed marks a body that a macro introduces. Its Name, such as TEST(Suite, Case), is only for display.
	Unnamed
	// Bound marks a TableGen argument, loop variable or local defvar. Its span is where the name can be used.
	Bound
	// Empty marks `class Name;` in TableGen, which may be a forward declaration of a class that another file defines.
	Empty
	// InFunction marks a class that a function defines, and all in it. The function's name is part of their Scope.
	InFunction
)

// A Signature tells a function from its overloads.
type Signature struct {
	// Required and Accepted bound the number of arguments. Accepted is AnyNumber for a variadic function.
	Required uint8 `cbor:"Required"`
	Accepted uint8 `cbor:"Accepted"`
	// Hash is equal for functions whose parameter types are spelled alike, qualifiers of names aside.
	Hash uint16 `cbor:"Hash"`
}

// AnyNumber is Signature.Accepted for a function without a bound.
const AnyNumber = 255

// ConstMethod is the bit of Signature.Hash that is set for a const method.
const ConstMethod = 1

// A Symbol is one definition or declaration.
type Symbol struct {
	Name string `cbor:"Name"`
	// Scope is the qualified name of what encloses the symbol, such as "llvm::MVT".
	// It leaves out anonymous namespaces, unscoped enums and template arguments.
	Scope string `cbor:"Scope"`
	// Namespace is the start of Scope that is known to name namespaces, not classes.
	Namespace string `cbor:"Namespace"`
	// Qualifier is the end of Scope that the file alone cannot resolve, such as A in void A::f() {}.
	Qualifier string    `cbor:"Qualifier"`
	Kind      Kind      `cbor:"Kind"`
	Role      Role      `cbor:"Role"`
	Flags     Flags     `cbor:"Flags"`
	Signature Signature `cbor:"Signature"`
	// Line and Column, from 1 and in bytes, are the position of the name.
	Line   int `cbor:"Line"`
	Column int `cbor:"Column"`
	// FirstLine and LastLine span the whole definition.
	FirstLine int `cbor:"FirstLine"`
	LastLine  int `cbor:"LastLine"`
	// Type is the declared or returned type, as written but without const and references.
	// An enumerator's is the name of its enum, and a specialization's is its arguments.
	Type string `cbor:"Type"`
	// Bases are the base classes, as written.
	Bases []string `cbor:"Bases"`
	// Parameters are a template's, each as its name or as name=default.
	Parameters []string `cbor:"Parameters"`
}

// QualifiedName joins the scope and the name.
func (s *Symbol) QualifiedName() string { return Join(s.Scope, s.Name) }

// A Using is a using-directive: on its lines, Scope also sees the names of Namespace, which is as written.
type Using struct {
	Scope     string `cbor:"Scope"`
	Namespace string `cbor:"Namespace"`
	FirstLine int    `cbor:"FirstLine"`
	LastLine  int    `cbor:"LastLine"`
}

// A Posting is a name that a file can be found by.
type Posting struct {
	Name string `cbor:"Name"`
	Kind Kind   `cbor:"Kind"`
	// Role is Definition, Declaration, or Derived for a file that derives from Name.
	Role Role `cbor:"Role"`
}

// State is what a lexer must know to start at the beginning of a line. Zero is the state at the start of a file.
type State uint32

// A Region is a comment or a string, as half-open byte offsets. All other text is code.
type Region struct {
	Start, End int
	IsString   bool
}
