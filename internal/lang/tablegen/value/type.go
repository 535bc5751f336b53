package value

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/lang/tablegen/lexer"
)

// A TypeKind tells types apart.
type TypeKind uint8

// The kinds of type.
const (
	// InvalidType is text that is not a type.
	InvalidType TypeKind = iota
	BitType
	BitsType
	IntType
	StringType
	DagType
	ListType
	ClassType
)

const (
	// MaxWidth bounds the width of bits.
	MaxWidth     = 1 << 16
	maxListDepth = 64
)

// A Type is that of a field or a template argument.
type Type struct {
	Kind    TypeKind
	Width   int
	Element *Type
	Class   string
}

// ParseType reads a type that has no blanks. It asks alias about other names, which returns nil for a class.
func ParseType(text string, alias func(name string) *Type) *Type {
	switch text {
	case "bit":
		return &Type{Kind: BitType}
	case "int":
		return &Type{Kind: IntType}
	case "string", "code":
		return &Type{Kind: StringType}
	case "dag":
		return &Type{Kind: DagType}
	}
	name, argument, hasArgument := strings.Cut(strings.TrimSuffix(text, ">"), "<")
	switch {
	case name == "bits" && hasArgument:
		if width, isNumber := lexer.ParseNumber(argument); isNumber && width >= 0 && width <= MaxWidth {
			return &Type{Kind: BitsType, Width: int(width)}
		}
	case name == "list" && hasArgument && strings.Count(argument, "<") < maxListDepth:
		if element := ParseType(argument, alias); element.Kind != InvalidType {
			return &Type{Kind: ListType, Element: element}
		}
	case lexer.IsWord(text):
		if aliased := alias(text); aliased != nil {
			return aliased
		}
		return &Type{Kind: ClassType, Class: text}
	}
	return &Type{}
}

// String returns the type as TableGen prints it.
func (t *Type) String() string {
	switch t.Kind {
	case BitsType:
		return "bits<" + strconv.Itoa(t.Width) + ">"
	case ListType:
		return "list<" + t.Element.String() + ">"
	case ClassType:
		return t.Class
	default:
		return [...]string{BitType: "bit", IntType: "int", StringType: "string", DagType: "dag"}[t.Kind]
	}
}

// Convert returns a value as a field or an argument of a type holds it. It does not check a record's classes.
func Convert(v Value, t *Type, budget Budget) Value {
	switch v.(type) {
	case Unknown, Unset:
		return v
	case Reference:
		if t.Kind != BitsType {
			return v
		}
	}
	if converted := convert(v, t, budget); converted != nil {
		return converted
	}
	if t.Kind == InvalidType {
		return Unknown{Reason: "the type is not valid"}
	}
	return Fail(fmt.Sprintf("the value does not fit the type %s", t), v)
}

// convert returns nil if the value does not fit.
func convert(v Value, t *Type, budget Budget) Value {
	fits := false
	switch t.Kind {
	case BitType:
		if bits, isBits := toBits(v, 1, budget).(Bits); isBits {
			return bits[0]
		}
	case BitsType:
		return toBits(v, t.Width, budget)
	case IntType:
		if n, isInteger := Integer(v); isInteger {
			return Int(n)
		}
	case StringType:
		_, isPartial := v.(Partial)
		_, fits = v.(String)
		fits = fits || isPartial
	case DagType:
		_, fits = v.(*Dag)
	case ListType:
		if list, isList := v.(List); isList {
			return toList(list, t.Element, budget)
		}
	case ClassType:
		_, fits = v.(Record)
	case InvalidType:
	}
	if fits {
		return v
	}
	return nil
}

func toBits(v Value, width int, budget Budget) Value {
	switch v := v.(type) {
	case Bits:
		if len(v) == width {
			return v
		}
	case Reference:
		if width == 1 {
			return Bits{v}
		}
	case Int:
		// A number fits if it does so either with a sign or without one.
		if width < 64 && v>>width != 0 && (width == 0 || v>>(width-1) != -1) {
			return nil
		}
		if !budget.Spend(width / 8) {
			return OverBudget
		}
		return BitsOf(int64(v), width)
	}
	return nil
}

// BitsOf returns the low bits of a number. Those past the 64th are zero.
func BitsOf(n int64, width int) Bits {
	bits := make(Bits, width)
	for i := range bits {
		bits[i] = Int(uint64(n) >> i & 1)
	}
	return bits
}

func toList(list List, element *Type, budget Budget) Value {
	if element.Kind == ClassType || element.Kind == StringType || element.Kind == DagType {
		return list // No conversion changes such elements.
	}
	if !budget.Spend(len(list) / 4) {
		return OverBudget
	}
	converted := make(List, len(list))
	for i := range list {
		converted[i] = Convert(list[i], element, budget)
	}
	return converted
}
