package types

// An Answer is that of a question which may be undecidable. Yes and Maybe make Maybe under min.
type Answer uint8

// The answers.
const (
	No Answer = iota
	Maybe
	Yes
)

// If returns Yes or No.
func If(condition bool) Answer {
	if condition {
		return Yes
	}
	return No
}

// Same says whether two types are one.
func Same(a, b *Type) Answer {
	if a.IsConst != b.IsConst && a.Kind != Unknown && b.Kind != Unknown {
		return No
	}
	return SameUnqualified(a, b)
}

// SameUnqualified is Same but for the outermost const.
func SameUnqualified(a, b *Type) Answer {
	switch {
	case a.Kind == Invalid || b.Kind == Invalid:
		return No
	case a.Kind == Unknown && b.Kind == Unknown && a.Name != "" && a.Name == b.Name:
		return Yes
	case a.Kind == Unknown || b.Kind == Unknown || a.Kind == Dependent || b.Kind == Dependent:
		return Maybe
	case a.Kind == Record && b.Kind == Record:
		return sameClass(a.Class, b.Class)
	case !sameHead(a, b):
		return No
	case a.Kind == Array:
		return min(SameUnqualified(a.Elem, b.Elem), SameList(a.Args, b.Args))
	case a.Elem != nil:
		return min(Same(a.Elem, b.Elem), SameList(a.Args, b.Args))
	}
	return SameList(a.Args, b.Args)
}

func sameHead(a, b *Type) bool {
	return a.Kind == b.Kind && a.Builtin == b.Builtin && a.Value == b.Value && a.Symbol.Decl == b.Symbol.Decl &&
		a.IsVariadic == b.IsVariadic && a.IsConstMethod == b.IsConstMethod
}

func sameClass(a, b *Class) Answer {
	switch {
	case a == b:
		return Yes
	case a.Primary.Decl != b.Primary.Decl:
		return No
	}
	answer := SameList(a.Args, b.Args)
	outerA := a.Primary.Scope.Class
	outerB := b.Primary.Scope.Class
	if answer != No && outerA != nil && outerB != nil {
		answer = min(answer, sameClass(outerA, outerB))
	}
	return answer
}

// SameList compares types in pairs.
func SameList(a, b []*Type) Answer {
	answer := If(len(a) == len(b))
	for i := 0; i < len(a) && answer != No; i++ {
		answer = min(answer, Same(a[i], b[i]))
	}
	return answer
}

// Identical is true for types that are made of the very same parts, known or not.
func Identical(a, b *Type) bool {
	if a == b || a.Guess != nil || b.Guess != nil {
		return a == b
	}
	if !sameHead(a, b) || a.IsConst != b.IsConst || a.Class != b.Class || a.Name != b.Name || len(a.Args) != len(b.Args) {
		return false
	}
	for i := range a.Args {
		if !Identical(a.Args[i], b.Args[i]) {
			return false
		}
	}
	return a.Elem == nil || Identical(a.Elem, b.Elem)
}

// MaxSize bounds a type, which can double with each instantiation or typedef. That bounds all work on the type.
const MaxSize = 2000

// Size counts the parts of a type as if it were written out. It stops soon after MaxSize.
func (t *Type) Size() int {
	size := 1
	if t.Class != nil {
		size += t.Class.Size
	}
	if t.Elem != nil {
		size += t.Elem.Size()
	}
	for i := 0; i < len(t.Args) && size <= MaxSize; i++ {
		size += t.Args[i].Size()
	}
	return size
}
