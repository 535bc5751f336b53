// Package cuse says all that a C or C++ file alone can tell about the uses of a name in it.
//
// It settles locals and parameters, and spells out the expression before a member, so that a resolver
// which knows the other files needs none of the text.
package cuse

import "github.com/tine-search/tine/internal/lang/symbol"

// A Form is the way in which a name stands in the text.
type Form uint8

// The forms of a use.
const (
	// Plain is a use that Path describes.
	Plain Form = iota
	// Declared is the name of one of the outline's symbols.
	Declared
	// Local is a local, a parameter or a label, or a use of one.
	Local
	// Base is a name in a list of base classes.
	Base
	// Qualifying is a name before "::", or the namespace of a using-directive.
	Qualifying
	// Conditional is a name in an #if, an #ifdef or an #undef. In TableGen it is also a $name or an !operator.
	Conditional
)

// The values of Use.Arguments that are no count.
const (
	NotCalled    = -1
	UnknownCount = -2
)

// A Use is one occurrence of a name.
type Use struct {
	Name   string `cbor:"Name"`
	Line   int    `cbor:"Line"`
	Column int    `cbor:"Column"`
	Form   Form   `cbor:"Form"`
	Scope  Scope  `cbor:"Scope"`
	// Usings are the namespaces of the using-directives in the function.
	Usings []string `cbor:"Usings,omitempty"`
	// Path ends in a Name, Dot or Arrow step for the name itself.
	Path []Step `cbor:"Path,omitempty"`
	// Arguments counts those that the name is called with.
	Arguments int `cbor:"Arguments"`
	// InMacro marks the body of a #define, whose scope is wherever it is used.
	InMacro bool `cbor:"InMacro,omitempty"`
	// Wants is the kind of symbol that a word of TableGen may name. It is Other in a code block.
	Wants symbol.Kind `cbor:"Wants,omitempty"`
	// LocalLine and LocalColumn are where a Local is declared.
	LocalLine   int `cbor:"LocalLine,omitempty"`
	LocalColumn int `cbor:"LocalColumn,omitempty"`
}

// A Scope is where names are looked up from. Its fields are those of a symbol.Symbol declared there.
type Scope struct {
	Name      string `cbor:"Name"`
	Namespace string `cbor:"Namespace"`
	Qualifier string `cbor:"Qualifier"`
}

// An Op is what a step does to the value so far.
type Op uint8

// The first four start a path.
const (
	Unknown Op = iota
	// Name is a qualified name, with its template arguments. It may be that of a value, a function or a type.
	Name
	// Value is some value of the type in Text.
	Value
	This
	Dot
	Arrow
	Call
	Index
	Dereference
	Address
	// Element is the variable of a range-based for.
	Element
	// Binding is the part of a structured binding that Count numbers.
	Binding
)

// UnknownType stands in a step's text for a local type that the outline lacks, or a parameter of a function template.
const UnknownType = "?"

// A Step is one operation of an expression.
type Step struct {
	Op   Op     `cbor:"Op"`
	Text string `cbor:"Text,omitempty"`
	// Count is that of a Call's arguments, and Argument is the first of them.
	Count    int    `cbor:"Count,omitempty"`
	Argument []Step `cbor:"Argument,omitempty"`
}
