package sema

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/deduce"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/overload"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// variableType returns the declared type of a variable, field, parameter or binding, with auto deduced.
// That of a parameter pack is a Pack.
func (u *unit) variableType(symbol types.Symbol) *types.Type {
	return u.symbolTypes.get(u, symbol, types.UnknownType, func() *types.Type {
		d := symbol.Decl
		switch d.Kind {
		case ast.Binding:
			return u.bindingType(symbol)
		case ast.Parameter:
			return u.parameterType(symbol)
		}
		scope := outside(symbol)
		if _, definesTag := baseOf(d.Type).(*ast.DefinedType); d.Name.IsQualified() || d.Templates != nil || definesTag {
			scope = u.declarationScope(symbol, nil)
		}
		t := u.typeOf(d.Type, scope)
		switch {
		case t.Kind == types.Template:
			return u.deduceClass(t, u.initializerArguments(d, scope)).WithConst(t.IsConst)
		case !hasAuto(d.Type):
			return t
		case d.Is(ast.RangeInit):
			return u.deduceAuto(d.Type, t, u.rangeElement(u.value(d.Args[0], scope), scope))
		}
		if args := u.initializerArguments(d, scope); len(args) == 1 {
			return u.deduceAuto(d.Type, t, args[0])
		}
		return types.UnknownType
	})
}

// initializerArguments returns the values in `= x`, `(x, y)` or `{x, y}`.
func (u *unit) initializerArguments(d *ast.Decl, scope *types.Scope) []types.Value {
	args := u.arguments(d.Args, scope)
	if len(args) == 1 && args[0].Type.Kind == types.List {
		return args[0].ListElements()
	}
	return args
}

// baseOf strips pointers, references, arrays and const from a written type.
func baseOf(node ast.Node) ast.Node {
	for {
		switch n := node.(type) {
		case *ast.ConstType:
			node = n.Elem
		case *ast.PointerType:
			node = n.Elem
		case *ast.ReferenceType:
			node = n.Elem
		case *ast.ArrayType:
			node = n.Elem
		default:
			return node
		}
	}
}

func hasAuto(node ast.Node) bool {
	_, isAuto := baseOf(node).(*ast.AutoType)
	return isAuto
}

func (u *unit) parameterType(symbol types.Symbol) *types.Type {
	d := symbol.Decl
	scope := symbol.Scope
	evaluate := func() *types.Type {
		t := u.typeOf(d.Type, scope.Parent)
		if t.Kind == types.Array || t.Kind == types.Function {
			return t.Decay()
		}
		return t
	}
	if d.Is(ast.Pack) {
		return &types.Type{Kind: types.Pack, Args: u.expandTypes(evaluate)}
	}
	if i := slices.Index(scope.Decls, d); hasAuto(d.Type) && i >= 0 && i < len(scope.Args) {
		return u.deduceAuto(d.Type, evaluate(), types.ValueOf(scope.Args[i]))
	}
	return evaluate()
}

// deduceAuto replaces the auto in a pattern by what an initializer gives.
func (u *unit) deduceAuto(written ast.Node, pattern *types.Type, init types.Value) *types.Type {
	if auto, isAuto := written.(*ast.AutoType); isAuto && auto.IsDecltype {
		return init.Decltype()
	}
	init = u.concreteValue(init)
	d := deduce.New([]*ast.Decl{autoParameter})
	if !d.Argument(u, pattern, init) || d.Args[0] == nil {
		return types.UnknownType
	}
	return replaceAuto(pattern, d.Args[0])
}

func replaceAuto(pattern, with *types.Type) *types.Type {
	switch pattern.Kind {
	case types.Pointer:
		return types.PointerTo(replaceAuto(pattern.Elem, with)).WithConst(pattern.IsConst)
	case types.LValueRef, types.RValueRef:
		return types.ReferenceTo(pattern.Kind, replaceAuto(pattern.Elem, with))
	}
	return with.WithConst(with.IsConst || pattern.IsConst)
}

// rangeElement returns the value of *begin(range).
func (u *unit) rangeElement(sequence types.Value, scope *types.Scope) types.Value {
	sequence = u.concreteValue(sequence)
	sequence.Category = types.LValue
	switch sequence.Type.Kind {
	case types.Array:
		return types.Value{Type: sequence.Type.Elem, Category: types.LValue}
	case types.List:
		if elements := sequence.Elements(); len(elements) > 0 {
			return types.Value{Type: elements[0].Type.Decay().WithConst(true), Category: types.LValue}
		}
		return unknownValue
	case types.Record:
	default:
		return opaqueValue(sequence.Type)
	}
	begin := overloadSet{object: &sequence}
	var args []types.Value
	r := resolver{unit: u, scope: scope, guesses: true}
	begin.symbols = r.lookIn(container{typ: sequence.Type}, "begin", lookup.Anything).symbols
	if len(begin.symbols) == 0 {
		args = []types.Value{sequence}
		begin = overloadSet{symbols: u.table.ByArguments(nil, "begin", args, endOfUnit)}
	}
	iterator := u.choose(begin, knownArguments(args)).result()
	iterator.Category = types.LValue
	return u.unaryOperator("*", iterator, scope)
}

func (u *unit) bindingType(symbol types.Symbol) *types.Type {
	whole := u.concrete(u.variableType(types.Symbol{Decl: symbol.Decl.Parent, Scope: symbol.Scope}).Referent())
	index := slices.Index(symbol.Decl.Parent.Members, symbol.Decl)
	if whole.Kind == types.Array {
		return whole.Elem
	}
	if whole.Kind != types.Record {
		return opaqueValue(whole).Type
	}
	part := u.tupleElement(whole.WithConst(false), index)
	if part == nil {
		part = types.UnknownType
		types.FindBase(u, whole.Class, func(class *types.Class) types.Answer {
			fields := u.fields(class)
			if len(fields) == len(symbol.Decl.Parent.Members) {
				part = u.fieldType(fields[index])
			}
			return types.If(len(fields) > 0)
		})
	}
	return part.WithConst(part.IsConst || whole.IsConst)
}

// tupleElement returns std::tuple_element<index, t>::type, or nil if the type is not like a tuple.
func (u *unit) tupleElement(t *types.Type, index int) *types.Type {
	symbols := u.table.InNamespace("std", "tuple_element", lookup.Types, endOfUnit)
	if len(symbols) == 0 {
		return nil
	}
	element := u.apply(u.declaredType(symbols[0]), []*types.Type{types.ConstantOf(int64(index)), t})
	if element.Kind != types.Record {
		return nil
	}
	member := u.table.Member(element.Class, "type", lookup.Types).Symbols
	if len(member) == 0 {
		return nil
	}
	return u.declaredType(member[0])
}

// deduceClass deduces a class template's arguments from its deduction guides, or else its constructors.
func (u *unit) deduceClass(template *types.Type, args []types.Value) *types.Type {
	primary := template.Symbol
	if len(args) == 1 && args[0].Type.Kind == types.Record && args[0].Type.Class.Primary.Decl == primary.Decl {
		return args[0].Type.WithConst(false)
	}
	if primary.Decl.Kind != ast.Class || primary.Decl.Body == nil || len(primary.Decl.TemplateParameters()) == 0 {
		return types.UnknownType
	}
	if guided := u.byGuide(primary, args); guided != nil {
		return guided
	}
	parameters := primary.Decl.TemplateParameters()
	var best deduce.Pattern
	deduced := u.apply(template, nil)
	self := u.self(primary)
	if self == nil {
		return types.UnknownType
	}
	for _, constructor := range u.constructors(self) {
		if constructor.Decl.Kind != ast.Function || !takes(constructor.Decl, len(args)) {
			continue
		}
		pattern := deduce.Pattern{
			Parameters: slices.Concat(parameters, constructor.Decl.TemplateParameters()),
			Types:      u.declaredParameters(constructor),
		}
		d := deduce.New(pattern.Parameters)
		if !d.Call(u, pattern.Types, args) || d.Args[0] == nil {
			continue
		}
		if best.Types == nil || deduce.MoreSpecializedFunction(pattern, best, len(args)) {
			bound := d.Args[:len(parameters)]
			if unbound := slices.Index(bound, nil); unbound >= 0 {
				bound = bound[:unbound]
			}
			best = pattern
			deduced = u.apply(template, flatten(bound))
		}
	}
	return deduced
}

// byGuide returns nil if no deduction guide of a class template fits.
func (u *unit) byGuide(primary types.Symbol, args []types.Value) *types.Type {
	name := ast.GuidePrefix + primary.Decl.Text()
	guides := u.table.InNamespace(primary.Scope.Namespace, name, lookup.Anything, endOfUnit)
	r := overload.Resolve(u, u.candidates(overloadSet{symbols: guides}, args), nil, args)
	if r.Best == nil {
		return nil
	}
	if r.IsGuess || len(r.Rivals) > 0 {
		u.lower(AmbiguousCall)
	}
	return r.Best.Result()
}
