package ast

import "github.com/tine-search/tine/internal/lang/cxx/token"

// A Literal is a number, a character, a string, true, false, nullptr or this.
type Literal struct {
	Text string
	Kind token.Kind
}

// A Paren is an expression in parentheses.
type Paren struct{ X Node }

// A Member is X.Name or X->Name.
type Member struct {
	X       Node
	Name    Name
	IsArrow bool
}

// A Call has a Callee that may be a type. With IsBraced, its one argument is a List.
type Call struct {
	Callee   Node
	Args     []Node
	IsBraced bool
}

// An Index is X[Index].
type Index struct{ X, Index Node }

// A Unary is an operator with one operand, such as sizeof or throw. The operand may be a type, or nil.
type Unary struct {
	Operator  string
	X         Node
	IsPostfix bool
}

// A Binary is an operator with two operands, an assignment or a comma.
type Binary struct {
	Operator string
	X, Y     Node
}

// A Conditional is Condition ? Then : Else. Then may be nil.
type Conditional struct{ Condition, Then, Else Node }

// A Cast is (Type) X, or one of the named casts.
type Cast struct {
	Type, X Node
	// Otherwise is how to read (a) * b or (a)(b) if a is no type.
	Otherwise Node
}

// A New is a new-expression. Init constructs the type.
type New struct {
	Placement []Node
	Init      *Call
}

// A Lambda is a lambda expression. Function has its parameters, result and body.
type Lambda struct {
	// Captures are names, and declarations for those with an initializer.
	Captures []Node
	Function *Decl
}

// A List is a braced initializer list.
type List struct{ *token.Block }

// A Designated is an element of a list with designators. Each step of Path is a *Name, or an *Index with no X.
type Designated struct {
	Path []Node
	X    Node
}

// An Offsetof is offsetof(Type, Path), with a Path as in Designated.
type Offsetof struct {
	Type Node
	Path []Node
}

// A Sequence holds the parts of a construct that has no type of interest, or that could not be parsed whole.
type Sequence struct {
	Parts []Node
	// IsCut marks a run of operators that is too long, and what stands for the earlier pieces within it.
	IsCut bool
}

// A Compound is a block of statements, or GNU C's statement expression.
type Compound struct{ *token.Block }

// A Control is a statement with a scope of its own, such as if or for. Each part sees what earlier ones declare.
type Control struct {
	Parts []Node
	// Conditions are the indexes of the parts that an if or a while tests, in order.
	Conditions []int
	// IsConstexpr marks `if constexpr`, whose parts are conditions and branches in turn.
	IsConstexpr bool
}

// A Return may have no X.
type Return struct{ X Node }

// A Goto names a label, as does GNU C's &&label.
type Goto struct{ Label Ident }

func (*Literal) node()     {}
func (*Paren) node()       {}
func (*Member) node()      {}
func (*Call) node()        {}
func (*Index) node()       {}
func (*Unary) node()       {}
func (*Binary) node()      {}
func (*Conditional) node() {}
func (*Cast) node()        {}
func (*New) node()         {}
func (*Lambda) node()      {}
func (*List) node()        {}
func (*Designated) node()  {}
func (*Offsetof) node()    {}
func (*Sequence) node()    {}
func (*Compound) node()    {}
func (*Control) node()     {}
func (*Return) node()      {}
func (*Goto) node()        {}
