package sema

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// canonical returns the definition of a class, a primary template or an enum, or else its first declaration.
func (u *unit) canonical(symbol types.Symbol) types.Symbol {
	return u.canonicals.get(u, symbol, symbol, func() types.Symbol {
		var first types.Symbol
		for _, other := range u.sameName(symbol) {
			switch {
			case !u.Spend(2):
				return symbol
			case other.Decl.IsSpecialization() || other.Decl.Is(ast.Instantiation):
			case other.Decl.Is(ast.Defined):
				return u.inInstance(other, symbol)
			case first.Decl == nil:
				first = other
			}
		}
		if first.Decl == nil {
			return symbol
		}
		return first
	})
}

// inInstance makes the definition `template <class T> class A<T>::B {}` that of the B declared in one instance of A.
func (u *unit) inInstance(definition, declared types.Symbol) types.Symbol {
	class := declared.Scope.Class
	d := definition.Decl
	if class == nil || !d.Name.IsQualified() || len(d.Templates) == 0 || class.Args == nil {
		return definition
	}
	scope := *declared.Scope
	scope.Point = definition.Scope.Point
	scope.Inclusion = definition.Scope.Inclusion
	bound := types.Symbol{Decl: d, Scope: &scope}
	u.declContexts.get(u, bound, nil, func() *types.Scope { return scope.Bind(d.Templates[0], class.Args) })
	return bound
}

// instance returns the one Class of a declaration with some template arguments.
func (u *unit) instance(primary types.Symbol, args []*types.Type) *types.Class {
	known := u.classes[primary.Decl]
	u.Spend(len(known) * 2)
	for _, class := range known {
		if isInSameInstance(class.Primary.Scope, primary.Scope) && slices.EqualFunc(class.Args, args, types.Identical) {
			return class
		}
	}

	class := u.newClass(primary, args)
	u.classes[primary.Decl] = append(known, class)
	return class
}

// isInSameInstance says whether two scopes of one declaration have the same template arguments around them.
func isInSameInstance(a, b *types.Scope) bool {
	isSame := func(x, y *types.Type) bool { return x == y || x != nil && y != nil && types.Identical(x, y) }
	for a != b && a.Kind == b.Kind && a.Class == nil && a.Parent != nil && b.Parent != nil {
		if !slices.EqualFunc(a.Args, b.Args, isSame) {
			return false
		}
		a, b = a.Parent, b.Parent
	}
	return a.Class == b.Class
}

func (u *unit) newClass(primary types.Symbol, args []*types.Type) *types.Class {
	class := &types.Class{Primary: primary, Args: args, Size: (&types.Type{Args: args}).Size()}
	outer := u.owner(primary)
	class.IsDependent = slices.ContainsFunc(args, (*types.Type).IsDependent) ||
		outer.Class != nil && outer.Class.IsDependent
	if outer.Class != nil {
		class.Size += outer.Class.Size
	}
	class.Type = &types.Type{Kind: types.Record, Class: class}
	return class
}

// self returns the class as its own body sees it: for a template, the instance with its parameters as arguments.
func (u *unit) self(definition types.Symbol) *types.Class {
	return u.selves.get(u, definition, nil, func() *types.Class {
		d := definition.Decl
		primary := u.canonical(definition)
		if d == primary.Decl && d.TemplateParameters() == nil {
			return u.instance(primary, nil)
		}
		scope := u.declarationScope(definition, nil)
		if d == primary.Decl {
			return u.instance(primary, ownParameters(scope))
		}
		class := u.newClass(primary, nil)
		args := u.pattern(primary, definition)
		if d.Name.Last().Args != nil {
			class = u.instance(primary, args)
			if u.Define(class).Symbol.Decl == d && u.Define(class).Rivals == nil {
				return class
			}
			class = u.newClass(primary, args)
		}
		u.definitions.get(u, class, nil, func() *types.Definition { return u.newDefinition(class, definition, scope) })
		return class
	})
}

func ownParameters(scope *types.Scope) (args []*types.Type) {
	for _, parameter := range scope.Decls {
		arg := binding(types.Symbol{Decl: parameter, Scope: scope})
		if parameter.Is(ast.Pack) {
			arg = &types.Type{Kind: types.Expansion, Elem: arg}
		}
		args = append(args, arg)
	}
	return args
}

// areBareParameters is true for the arguments in A<T, U...>, which select the primary template.
func areBareParameters(args []*types.Type) bool {
	return len(args) > 0 && !slices.ContainsFunc(args, func(t *types.Type) bool { return !isBareParameter(t) })
}

func isBareParameter(t *types.Type) bool {
	return t.Kind == types.Parameter && !t.IsConst || t.Kind == types.Expansion && isBareParameter(t.Elem)
}

// Define is part of lookup.Semantics.
func (u *unit) Define(class *types.Class) *types.Definition {
	if known := u.definitions[class]; known != nil && known.value != nil {
		return known.value
	}
	primary := class.Primary
	// A specialization's arguments may ask about the very class, which is not complete yet.
	incomplete := &types.Definition{Symbol: primary, Scope: classScope(class, primary.Scope)}
	return u.definitions.get(u, class, incomplete, func() (definition *types.Definition) {
		u.aside(func() {
			if primary.Decl.TemplateParameters() == nil || areBareParameters(class.Args) {
				definition = u.newDefinition(class, primary, u.bindPrimary(primary, class.Args))
				return
			}
			symbol, scope, rivals := u.specialize(primary, class.Args)
			definition = u.newDefinition(class, symbol, scope)
			definition.Rivals = rivals
		})
		return definition
	})
}

func (u *unit) newDefinition(class *types.Class, symbol types.Symbol, outer *types.Scope) *types.Definition {
	return &types.Definition{Symbol: symbol, Scope: classScope(class, outer), Members: u.members(symbol)}
}

func classScope(class *types.Class, outer *types.Scope) *types.Scope {
	scope := outer.Nested(types.ClassScope, nil)
	scope.Class = class
	return scope
}

// isSketch says whether a class comes from a profile, which gives only the members that matter most.
func (u *unit) isSketch(class *types.Class) bool {
	definition := u.Define(class)
	if definition.Members == nil || !u.fallbacks[definition.Symbol.Scope.Inclusion.File.Path] {
		return false
	}
	// A trait has no functions, and is complete: enable_if<false> lacks a type on purpose.
	return slices.ContainsFunc(definition.Members.Decls, func(d *ast.Decl) bool { return d.Kind == ast.Function })
}

// fields returns the non-static data members in order. An anonymous struct or union is one of them.
func (u *unit) fields(class *types.Class) (fields []types.Symbol) {
	definition := u.Define(class)
	if definition.Members == nil || !u.Spend(len(definition.Members.Decls)*8) {
		return nil
	}
	for _, d := range definition.Members.Decls {
		if d.Kind == ast.Variable && !d.Is(ast.Static) && d.Ident() != nil || d.Is(ast.Anonymous) {
			fields = append(fields, types.Symbol{Decl: d, Scope: definition.Scope})
		}
	}
	return fields
}

func (u *unit) fieldType(field types.Symbol) *types.Type {
	if field.Decl.Kind == ast.Class {
		return u.declaredType(field)
	}
	return u.variableType(field)
}

// Fields is part of overload.Semantics.
func (u *unit) Fields(class *types.Class) (list []*types.Type, isAggregate bool) {
	constructors := u.table.Member(class, ast.ConstructorName, lookup.Anything)
	isProvided := func(s types.Symbol) bool { return !s.Decl.Is(ast.Defaulted | ast.Deleted) }
	if constructors.IsOpen || slices.ContainsFunc(constructors.Symbols, isProvided) {
		return nil, false
	}
	list = slices.Clone(u.Bases(class))
	for _, field := range u.fields(class) {
		list = append(list, u.fieldType(field))
	}
	return list, true
}

// Underlying is part of overload.Semantics. Without a fixed type, the values are taken to fit an int.
func (u *unit) Underlying(enum *types.Type) *types.Type {
	if fixed := enum.Symbol.Decl.Type; fixed != nil {
		return u.typeOf(fixed, enum.Symbol.Scope)
	}
	return types.Basic(ast.Int)
}
