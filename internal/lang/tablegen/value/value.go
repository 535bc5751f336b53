// Package value has TableGen's values and types, and converts and prints them. Values are never modified.
package value

import (
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/lang/tablegen"
	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
)

// A Value is one of the types of this package, or a Record.
type Value interface{ IsValue() }

// An Int is an int or a bit.
type Int int64

// A String is a string, which is printed as code if it was written so.
type String struct {
	Text   string
	IsCode bool
}

// Bits start with the least significant. Each is 0, 1, Unset, a Reference or Unknown.
type Bits []Value

// A List may have elements that are Unknown.
type List []Value

// A Dag is an operator and its arguments.
type Dag struct {
	Operator Value
	// Name is that of the operator, and is usually empty.
	Name      string
	Arguments []Argument
}

// An Argument is one of a Dag.
type Argument struct {
	Value Value
	// Name is without its "$", and may be empty.
	Name string
	// HasEmptyName tells the name "", which only an operator can give, from none.
	HasEmptyName bool
	// Pos is where the name was written, or else the value.
	Pos syntax.Pos
}

// Unset is "?".
type Unset struct{}

// A Reference stands for a field of the same record that has no value, such as an operand's bits in an encoding.
type Reference struct {
	Field string
	// Bit is WholeField, or the index of one bit.
	Bit int
}

// WholeField is the Bit of a reference to a field that is not of type bits.
const WholeField = -1

// A Record is a def, or an instance of a class.
type Record interface {
	Value
	// Name is empty for an anonymous record.
	Name() string
	// Instance returns the class and the arguments that an anonymous record was written with.
	// IsShared is set if all that are written alike are one record, as for `Class<1>` but not for `def : Class<1>`.
	Instance() (class string, arguments []Argument, isShared bool)
}

// Unknown is a value that could not be worked out.
type Unknown struct {
	Reason string
	// Pos is where the cause is. The evaluator sets it.
	Pos syntax.Pos
}

// A Partial is a string of which some parts are unknown. That is enough to index a record's name.
type Partial struct {
	Pattern string
	Cause   Unknown
}

// IsValue marks a Value.
func (Int) IsValue()       {}
func (String) IsValue()    {}
func (Bits) IsValue()      {}
func (List) IsValue()      {}
func (*Dag) IsValue()      {}
func (Unset) IsValue()     {}
func (Reference) IsValue() {}
func (Unknown) IsValue()   {}
func (Partial) IsValue()   {}

// A Budget bounds the work on values. Each method reports whether the work may go ahead.
type Budget interface {
	Spend(steps int) bool
	FitsList(length int) bool
	FitsString(length int) bool
}

// OverBudget is the result of work that a Budget refused.
var OverBudget Value = Unknown{Reason: "it passes a limit"}

// Bool returns 1 or 0.
func Bool(truth bool) Value {
	if truth {
		return Int(1)
	}
	return Int(0)
}

// Text returns the text of a string.
func Text(v Value) (string, bool) {
	s, isString := v.(String)
	return s.Text, isString
}

// Integer returns the number that an Int or some Bits stand for.
func Integer(v Value) (int64, bool) {
	switch v := v.(type) {
	case Int:
		return int64(v), true
	case Bits:
		var n int64
		for i, bit := range v {
			digit, isKnown := bit.(Int)
			if !isKnown || i >= 64 && digit != 0 {
				return 0, false
			}
			n |= int64(digit) << i
		}
		return n, true
	}
	return 0, false
}

// Cause returns why a value is not known, if that is so of it as a whole or of one of its bits.
func Cause(v Value) (Unknown, bool) {
	switch v := v.(type) {
	case Unknown:
		return v, true
	case Partial:
		return v.Cause, true
	case Bits:
		for _, bit := range v {
			if unknown, isUnknown := bit.(Unknown); isUnknown {
				return unknown, true
			}
		}
	}
	return Unknown{}, false
}

// Fail returns the result of an operation that cannot use some values.
// If one of them is unknown, that is the cause, and otherwise the reason is.
func Fail(reason string, operands ...Value) Unknown {
	for _, operand := range operands {
		if cause, isUnknown := Cause(operand); isUnknown {
			return cause
		}
	}
	return Unknown{Reason: reason}
}

// AsString returns the String or the Partial that pasting a value gives.
func AsString(v Value) Value {
	switch v := v.(type) {
	case String, Partial:
		return v
	case Record:
		if v.Name() == "" {
			return Partial{Pattern: tablegen.Hole, Cause: anonymous}
		}
		return OfPattern(v.Name())
	}
	if n, isInteger := Integer(v); isInteger {
		return String{Text: strconv.FormatInt(n, 10)}
	}
	return Partial{Pattern: tablegen.Hole, Cause: Fail("the value cannot be made a string", v)}
}

var (
	anonymous = Unknown{Reason: "it needs the name of an anonymous record, which only a whole run of TableGen gives"}
	unnamed   = Unknown{Reason: "it needs the name of a record, which could not be worked out"}
)

// OfPattern returns a record's name as a String, or as a Partial if it has holes.
func OfPattern(name string) Value {
	if strings.Contains(name, tablegen.Hole) {
		return Partial{Pattern: name, Cause: unnamed}
	}
	return String{Text: name}
}

// Pattern returns the text that pasting a value gives, with a hole for each part that is unknown.
func Pattern(v Value) string {
	s := AsString(v)
	if partial, isPartial := s.(Partial); isPartial {
		return partial.Pattern
	}
	return s.(String).Text
}
