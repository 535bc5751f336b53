package sema

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// A specialKind is a special member function. Both kinds of assignment count as one.
type specialKind uint8

const (
	copyConstructor specialKind = iota
	moveConstructor
	assignment
	destructor
)

type specialKey struct {
	class *types.Class
	kind  specialKind
}

// A special describes a special member function, declared or implicit.
type special struct{ exists, isTrivial types.Answer }

func (u *unit) special(t *types.Type, kind specialKind) special {
	maybe := special{types.Maybe, types.Maybe}
	switch {
	case t.Kind == types.Array:
		return u.special(t.Elem, kind)
	case t.IsOpaque() || t.Kind == types.Closure || t.Kind == types.Record && u.Define(t.Class).Members == nil:
		return maybe
	case t.Kind != types.Record:
		return special{types.Yes, types.Yes}
	}
	return u.specials.get(u, specialKey{t.Class, kind}, maybe, func() special {
		declared := u.declaredSpecial(t.Class, kind)
		switch {
		case declared == nil && kind == moveConstructor && u.declaredSpecial(t.Class, copyConstructor) != nil:
			return u.special(t, copyConstructor)
		case declared == nil && kind == copyConstructor && u.declaredSpecial(t.Class, moveConstructor) != nil,
			declared != nil && declared.Is(ast.Deleted):
			return special{types.No, types.Yes}
		case declared != nil && (!declared.Is(ast.Defaulted) || declared.Is(ast.Virtual)):
			return special{types.Yes, types.No}
		}
		return u.implicitSpecial(t.Class, kind)
	})
}

func (u *unit) implicitSpecial(class *types.Class, kind specialKind) special {
	definition := u.Define(class)
	result := special{types.Yes, types.Yes}
	isVirtual := func(d *ast.Decl) bool { return d.Is(ast.Virtual) }
	if kind != destructor && slices.ContainsFunc(definition.Members.Decls, isVirtual) {
		result.isTrivial = types.No
	}
	add := func(part *types.Type) {
		s := u.special(part, kind)
		result = special{min(result.exists, s.exists), min(result.isTrivial, s.isTrivial)}
	}
	for _, base := range u.Bases(class) {
		add(base)
	}
	for _, field := range u.fields(class) {
		if _, isPointer := field.Decl.Type.(*ast.PointerType); !isPointer {
			add(u.fieldType(field))
		}
	}
	if definition.Symbol.Decl.Is(ast.Union) {
		result.exists = min(result.exists, result.isTrivial)
	}
	return result
}

// declaredSpecial returns nil if the class does not declare one.
func (u *unit) declaredSpecial(class *types.Class, kind specialKind) *ast.Decl {
	definition := u.Define(class)
	if definition.Members == nil {
		return nil
	}
	name := ast.ConstructorName
	switch kind {
	case assignment:
		name = "operator="
	case destructor:
		name = "~" + definition.Symbol.Decl.Text()
	}
	for _, d := range definition.Members.Named[name] {
		if d.Kind == ast.Function && (kind == destructor || u.takesOwnClass(d, definition, kind)) {
			return d
		}
	}
	return nil
}

func (u *unit) takesOwnClass(d *ast.Decl, definition *types.Definition, kind specialKind) bool {
	parameters := d.FunctionType().Parameters
	if len(parameters) != 1 || d.Templates != nil {
		return false
	}
	reference, isReference := parameters[0].Type.(*ast.ReferenceType)
	if kind != assignment && (!isReference || reference.IsRValue != (kind == moveConstructor)) {
		return false
	}
	return u.typeOf(parameters[0].Type, definition.Scope).Referent().Class == definition.Scope.Class
}
