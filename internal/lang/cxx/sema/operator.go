package sema

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/overload"
	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// memberOperator calls an operator that can only be a member.
func (u *unit) memberOperator(name string, object types.Value, args []ast.Node, scope *types.Scope) types.Value {
	f := resolver{unit: u, scope: scope, guesses: true}.lookIn(container{typ: object.Type}, name, lookup.Anything)
	if len(f.symbols) == 0 {
		return opaqueValue(&types.Type{Kind: f.failure})
	}
	return u.choose(overloadSet{symbols: f.symbols, object: &object}, u.writtenArguments(args, scope)).result()
}

// resolveOperator finds no best function if the built-in operator applies.
func (u *unit) resolveOperator(operator string, operands []types.Value, scope *types.Scope) overload.Resolution {
	isUserType := func(v types.Value) bool { return v.Type.Kind == types.Record || v.Type.Kind == types.Enum }
	if u.language == parser.C || !slices.ContainsFunc(operands, isUserType) {
		return overload.Resolution{}
	}
	name := "operator" + operator
	var candidates []overload.Candidate
	if first := operands[0].Type; first.Kind == types.Record {
		members := resolver{unit: u, scope: scope, guesses: true}.lookIn(container{typ: first}, name, lookup.Anything)
		candidates = u.candidates(overloadSet{symbols: members.symbols}, operands[1:])
		for i := range candidates {
			candidates[i].TakesObject = true
		}
	}
	outer := scope.Enclosing(types.NamespaceScope)
	free := u.table.ByArguments(u.table.Unqualified(outer, name, lookup.Anything).Symbols, name, operands, endOfUnit)
	candidates = append(candidates, u.candidates(overloadSet{symbols: free}, operands)...)
	r := overload.Resolve(u, candidates, nil, operands)
	hasClass := slices.ContainsFunc(operands, func(v types.Value) bool { return v.Type.Kind == types.Record })
	if r.Best == nil || !hasClass && !takesEnum(r.Best, operands) {
		return overload.Resolution{}
	}
	return r
}

// overloadedOperator returns false if the built-in operator applies.
func (u *unit) overloadedOperator(operator string, operands []types.Value, scope *types.Scope) (types.Value, bool) {
	r := u.resolveOperator(operator, operands, scope)
	if r.Best == nil {
		return unknownValue, false
	}
	result := r.Best.Result()
	differs := func(rival *overload.Candidate) bool { return types.Same(rival.Result(), result) != types.Yes }
	if slices.ContainsFunc(r.Rivals, differs) {
		u.lower(AmbiguousCall)
	}
	return types.ValueOf(result), true
}

// takesEnum says whether an operator beats the built-in one on enums, which it does only by taking one as it is.
func takesEnum(c *overload.Candidate, operands []types.Value) bool {
	for i, parameter := range c.Parameters[:min(len(c.Parameters), len(operands))] {
		if t := operands[i].Type; t.Kind == types.Enum && types.SameUnqualified(parameter.Referent(), t) == types.Yes {
			return !c.IsGuess
		}
	}
	return false
}

// scalar returns the type that a built-in operator sees: for a class, that of its conversion function.
func (u *unit) scalar(v types.Value) *types.Type {
	t := v.Type
	if t.Kind == types.Record {
		t = types.UnknownType
		for _, conversion := range u.Conversions(v.Type.Class, nil) {
			if !conversion.Symbol.Decl.Is(ast.Explicit) {
				t = conversion.Result()
			}
		}
	}
	if t.Kind == types.Enum {
		return u.Underlying(t)
	}
	return t.Decay()
}

func (u *unit) unary(n *ast.Unary, scope *types.Scope) types.Value {
	switch n.Operator {
	case "throw", "delete":
		return basicValue(ast.Void)
	case "noexcept", "requires":
		return basicValue(ast.Bool)
	case "co_await", "co_yield":
		return unknownValue
	case "&":
		return u.address(n.X, scope)
	case "++", "--":
		return u.increment(n, scope)
	case "*", "+", "-", "~", "!":
		return u.unaryOperator(n.Operator, u.value(n.X, scope), scope)
	}
	return basicValue(ast.UnsignedLong)
}

func (u *unit) address(operand ast.Node, scope *types.Scope) types.Value {
	x := u.value(operand, scope)
	if name, isName := operand.(*ast.Name); isName && name.IsQualified() && x.Type.Kind != types.Overloads {
		symbols := u.find(name, scope, lookup.Anything).symbols
		if len(symbols) > 0 && symbols[0].Scope.Class != nil && !symbols[0].Decl.Is(ast.Static) {
			class := symbols[0].Scope.Class.Type
			return types.Value{Type: &types.Type{Kind: types.MemberPointer, Elem: x.Type, Args: []*types.Type{class}}}
		}
	}
	if x.Type.Kind == types.Overloads {
		return x
	}
	return types.Value{Type: types.PointerTo(x.Type)}
}

func (u *unit) increment(n *ast.Unary, scope *types.Scope) types.Value {
	x := u.concreteValue(u.value(n.X, scope))
	operands := []types.Value{x}
	if n.IsPostfix {
		operands = append(operands, basicValue(ast.Int))
		x = types.Value{Type: x.Type.WithConst(false)}
	}
	if result, isOverloaded := u.overloadedOperator(n.Operator, operands, scope); isOverloaded {
		return result
	}
	return x
}

func (u *unit) unaryOperator(operator string, x types.Value, scope *types.Scope) types.Value {
	x = u.concreteValue(x)
	if result, isOverloaded := u.overloadedOperator(operator, []types.Value{x}, scope); isOverloaded {
		return result
	}
	if operator == "!" {
		return basicValue(ast.Bool)
	}
	switch t := u.scalar(x); {
	case t.Kind == types.Pointer && operator == "*":
		return types.Value{Type: t.Elem, Category: types.LValue}
	case t.IsArithmetic() && operator != "*":
		return types.Value{Type: overload.Promote(t)}
	case t.IsArithmetic():
		return opaqueValue(types.InvalidType)
	}
	return opaqueValue(x.Type)
}

func (u *unit) index(x types.Value, index ast.Node, scope *types.Scope) types.Value {
	x = u.concreteValue(x)
	if x.Type.Kind == types.Record {
		if result := u.memberOperator("operator[]", x, []ast.Node{index}, scope); result.Type.Kind != types.Invalid {
			return result
		}
	}
	if t := u.scalar(x); t.Kind == types.Pointer {
		return types.Value{Type: t.Elem, Category: types.LValue}
	}
	return opaqueValue(x.Type)
}

func (u *unit) binary(n *ast.Binary, scope *types.Scope) types.Value {
	if n.Operator == "&&" || n.Operator == "||" {
		return basicValue(ast.Bool)
	}
	x := u.concreteValue(u.value(n.X, scope))
	if n.Operator == "=" && x.Type.Kind != types.Invalid {
		return x
	}
	y := u.concreteValue(u.value(n.Y, scope))
	switch {
	case x.Type.Kind == types.Invalid || y.Type.Kind == types.Invalid:
		return opaqueValue(types.InvalidType)
	case n.Operator == ",":
		return y
	case u.isTesting && slices.ContainsFunc([]types.Value{x, y}, isUnknown):
		// Every template fits an unknown operand, including the one that this expression is the condition of.
		return unknownValue
	case y.Type.Kind == types.MemberPointer && (n.Operator == ".*" || n.Operator == "->*"):
		return types.Value{Type: y.Type.Elem, Category: types.LValue}
	}
	if result, isOverloaded := u.overloadedOperator(n.Operator, []types.Value{x, y}, scope); isOverloaded {
		return result
	}
	if u.isTesting && (u.isOnlyClass(x) || u.isOnlyClass(y)) {
		if u.hasKnownOperators(x.Type) && u.hasKnownOperators(y.Type) {
			return opaqueValue(types.InvalidType)
		}
		return unknownValue
	}
	if parser.IsAssignment(n.Operator) {
		return x
	}
	return builtinBinary(n.Operator, u.scalar(x), u.scalar(y))
}

func isUnknown(v types.Value) bool { return v.Type.Kind == types.Unknown }

// isOnlyClass is true for an object that converts to nothing that a built-in operator takes.
func (u *unit) isOnlyClass(v types.Value) bool {
	return v.Type.Kind == types.Record && u.scalar(v).Kind == types.Unknown
}

// hasKnownOperators is false for a type that may have operators that are not declared, or that C++20 derives.
func (u *unit) hasKnownOperators(t *types.Type) bool {
	if t.Kind != types.Record {
		return !t.IsOpaque()
	}
	_, hasMore := types.FindBase(u, t.Class, func(class *types.Class) types.Answer {
		members := u.Define(class).Members
		return types.If(members == nil || u.isFallback(class.Primary) ||
			slices.ContainsFunc(members.Decls, func(d *ast.Decl) bool {
				return d.Text() == "operator<=>" || d.Text() == "operator=="
			}))
	})
	return hasMore == types.No
}

func builtinBinary(operator string, x, y *types.Type) types.Value {
	switch operator {
	case "==", "!=", "<", ">", "<=", ">=":
		return basicValue(ast.Bool)
	case "<<", ">>":
		y = x
	}
	switch {
	case x.IsArithmetic() && y.IsArithmetic():
		return types.Value{Type: overload.Common(x, y)}
	case x.Kind == types.Pointer && y.Kind == types.Pointer:
		return basicValue(ast.Long)
	case x.Kind == types.Pointer && (operator == "+" || !y.IsOpaque()):
		return types.Value{Type: x}
	case y.Kind == types.Pointer && operator == "+":
		return types.Value{Type: y}
	case x.IsDependent():
		return opaqueValue(x)
	}
	return opaqueValue(y)
}

func (u *unit) conditional(n *ast.Conditional, scope *types.Scope) types.Value {
	then := n.Then
	if then == nil {
		then = n.Condition
	}
	x, y := u.value(then, scope), u.value(n.Else, scope)
	isConst := x.Type.IsConst || y.Type.IsConst
	switch {
	case types.SameUnqualified(x.Type, y.Type) == types.Yes:
		if x.Category != y.Category {
			return types.Value{Type: x.Type.Decay()}
		}
		return types.Value{Type: x.Type.WithConst(isConst), Category: x.Category}
	case x.Type.IsOpaque() || y.Type.IsOpaque():
		u.lower(UnknownType)
		if x.Type.IsOpaque() {
			return y
		}
		return x
	case x.Type.Is(ast.Void):
		return y
	}
	return types.Value{Type: u.commonType(x, y)}
}

func (u *unit) commonType(x, y types.Value) *types.Type {
	a, b := x.Type.Decay(), y.Type.Decay()
	isNumber := func(t *types.Type) bool { return t.IsArithmetic() || t.Kind == types.Enum }
	if isNumber(a) && isNumber(b) {
		return builtinBinary("+", u.scalar(x), u.scalar(y)).Type
	}
	toA := overload.Convert(u, y, a)
	toB := overload.Convert(u, x, b)
	if toB.Rank < toA.Rank || a.IsArithmetic() && b.Kind == types.Pointer {
		return b
	}
	return a
}
