// Package symbol scans one file, without a build, for what it defines and where its comments and strings are.
package symbol

// Version changes whenever a scanner would give another outline for the same text.
const Version = 1

// A Syntax picks a scanner. The values are stored, so they only ever grow at the end.
type Syntax uint8

// The syntaxes with a scanner of their own.
const (
	Plain Syntax = iota
	CFamily
	TableGen
	LLVMIR
	MLIR
	CMake
	Python
)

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

// A Role says what a place in a file does with a name.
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

// A Symbol is one definition or declaration.
type Symbol struct {
	Name string
	// Scope is the qualified name of what encloses the symbol, such as "llvm::MVT".
	Scope string
	Kind  Kind
	Role  Role
	// Line and Column, from 1 and in bytes, are the place of the name.
	Line, Column int
	// FirstLine and LastLine span the whole definition.
	FirstLine, LastLine int
	// Type is the declared or returned type, as written.
	Type string
	// Bases are the base classes, as written.
	Bases []string
}

// A Posting is a name that a file can be found by.
type Posting struct {
	Name string
	Kind Kind
	// Role is Definition, Declaration, or Derived for a file that derives from Name.
	Role Role
}

// State is what a lexer must know to start at the beginning of a line. Zero is the state at the start of a file.
type State uint32

// A Region is a comment or a string, as half-open byte offsets. All other text is code.
type Region struct {
	Start, End int
	IsString   bool
}
