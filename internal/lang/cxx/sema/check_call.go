package sema

import (
	"fmt"
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/overload"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// An invocation is the arguments of a call or an initialization, where they stand.
type invocation struct {
	args     []ast.Node
	isBraced bool
	scope    *types.Scope
	// callee is the expression that gives the function or the class, or nil.
	callee ast.Node
}

// argument returns nil if there is no such argument, or if it is an element of a pack.
func (in *invocation) argument(i int) ast.Node {
	if i < 0 || i >= len(in.args) || slices.ContainsFunc(in.args, isExpansion) {
		return nil
	}
	return in.args[i]
}

// argumentsOf returns false if there is a pack among the arguments that is not bound.
func (c *checker) argumentsOf(in *invocation) (values []types.Value, isCounted bool) {
	if !c.Spend(len(in.args) * comparisonsPerStep / 2) {
		return nil, false
	}
	for _, node := range in.args {
		pack, isPack := node.(*ast.Expansion)
		if !isPack {
			values = append(values, c.certainValue(node, in.scope))
			continue
		}
		list, isBound := expand(c.unit, func() types.Value { return c.certainValue(pack.Pattern, in.scope) })
		if !isBound {
			return nil, false
		}
		values = append(values, list...)
	}
	return values, true
}

// callExpression checks a call, or the construction of a temporary.
func (c *checker) callExpression(n *ast.Call, name *ast.Name, scope *types.Scope) {
	if c == nil || name == nil {
		return
	}
	at := &name.Last().Ident
	var made *types.Type
	c.callee = nil
	c.apply(at, Callable, at.Text, func(check *Check) (applies bool) {
		made, applies = c.invoke(check, n, scope)
		return applies
	})
	c.instantiation(at, made)
	c.templateBody(at, c.callee)
}

// invoke decides the check of a call, and returns the type of any object that it makes.
func (c *checker) invoke(check *Check, n *ast.Call, scope *types.Scope) (made *types.Type, applies bool) {
	in := invocation{args: n.Args, isBraced: n.IsBraced, scope: scope, callee: n.Callee}
	if made = c.constructedType(n, scope); made != nil {
		return made, c.construction(check, made, in, true)
	}
	f, _, set := c.overloadsOf(n, scope)
	if c.confidence == Dependent {
		// The number of arguments can still be checked.
		c.confidence = Resolved
	}
	switch {
	case len(f.symbols) == 0:
		return nil, false
	case f.symbols[0].Decl.Kind != ast.Function:
		return nil, c.valueCall(check, in)
	}
	if made = madeByLibrary(set); made != nil {
		return made, c.construction(check, made, in, false)
	}
	c.overloads(check, set, in)
	c.needsObject(check, n, set)
	return nil, true
}

// constructedType returns nil unless the callee is a type.
func (c *checker) constructedType(n *ast.Call, scope *types.Scope) (t *types.Type) {
	confidence := c.aside(func() { t = c.call(n, scope).class })
	if t != nil {
		c.lower(confidence)
	}
	return t
}

// overloads checks that one function of a set takes the arguments.
func (c *checker) overloads(check *Check, set overloadSet, in invocation) {
	values, isCounted := c.argumentsOf(&in)
	if !isCounted {
		return
	}
	if slices.ContainsFunc(set.symbols, func(s types.Symbol) bool { return s.Scope.IsDependent() }) {
		values = slices.Repeat([]types.Value{unknownValue}, len(values))
	}
	all := set.symbols
	set.symbols = slices.DeleteFunc(slices.Clone(all), func(s types.Symbol) bool {
		return set.explicit != nil && s.Decl.Templates == nil
	})
	candidates := c.candidates(set, values)
	r := overload.Resolve(c, candidates, set.object, values)
	c.conclude(check, r, all, in, values)
	if check.Holds != types.No && r.Best != nil && len(r.Rivals) == 0 {
		c.followForwarding(check, r.Best, in)
		c.callee = r.Best
	}
	if check.Holds == types.No && len(candidates) == 1 {
		c.blameArgument(check, &candidates[0], in, values)
	}
	if check.Holds == types.No && len(candidates) == 0 && len(all) == 1 {
		c.blameCount(check, all[0].Decl, in, len(values))
	}
}

// conclude gives a check the outcome of overload resolution among some functions.
func (c *checker) conclude(
	check *Check, r overload.Resolution, all []types.Symbol, in invocation, values []types.Value,
) {
	isOpen := func(s types.Symbol) bool { return s.Decl.Kind != ast.Function || c.mayLackOverloads(s) }
	switch {
	case r.Best == nil && slices.ContainsFunc(all, isOpen):
		return
	case r.Best == nil:
		check.fail(fmt.Sprintf("no matching function for call to '%s'", all[0].Decl.Text()))
	case r.Best.Symbol.Decl.Is(ast.Deleted) && len(r.Rivals) == 0 && !r.IsGuess:
		check.fail(fmt.Sprintf("call to deleted function '%s'", r.Best.Symbol.Decl.Text()))
		all = []types.Symbol{r.Best.Symbol}
	case c.isAmbiguous(r, values):
		check.fail(fmt.Sprintf("call to '%s' is ambiguous", r.Best.Symbol.Decl.Text()))
		all = []types.Symbol{r.Best.Symbol, r.Rivals[0].Symbol}
	default:
		c.pass(check, r)
		c.noteListClass(check, r.Best, values)
		if len(r.Rivals) > 0 || c.callbacksFit(check, r.Best, in, values) {
			return
		}
		all = []types.Symbol{r.Best.Symbol}
	}
	check.Candidates = c.declarationsOf(all)
	check.Origins = c.origins(in.scope, append(slices.Clip(in.args), in.callee)...)
}

func (c *checker) pass(check *Check, r overload.Resolution) {
	check.Holds = types.Yes
	if r.IsGuess {
		check.Holds = types.Maybe
	}
	check.Subject = c.declaration(r.Best.Symbol)
	check.IsGuess = len(r.Rivals) > 0
}

// mayLackOverloads is true for a function of a profile, but for a few whose overloads take the same types.
func (c *checker) mayLackOverloads(s types.Symbol) bool {
	return c.isFallback(s) && !slices.Contains([]string{"push_back", "push_front", "min", "max", "clamp"}, s.Decl.Text())
}

// noteListClass notes the class that a braced list among the arguments initializes.
func (c *checker) noteListClass(check *Check, function *overload.Candidate, values []types.Value) {
	for i, parameter := range function.Parameters[:min(len(function.Parameters), len(values))] {
		if values[i].Type.Kind == types.List && check.Class == nil {
			c.noteClass(check, parameter)
		}
	}
}

// isAmbiguous is true only for a tie between functions that are no templates, with every conversion known.
func (c *checker) isAmbiguous(r overload.Resolution, values []types.Value) bool {
	isRedeclaration := func(rival *overload.Candidate) bool { return c.isSameFunction(rival.Symbol, r.Best.Symbol) }
	isDoubtful := func(candidate *overload.Candidate) bool { return !c.isRankedExactly(candidate, values) }
	return len(r.Rivals) > 0 && !isDoubtful(r.Best) && !slices.ContainsFunc(r.Rivals, isDoubtful) &&
		!slices.ContainsFunc(r.Rivals, isRedeclaration)
}

// isRankedExactly leaves out lists, enums whose underlying type is assumed, and the constructors of a profile.
func (c *checker) isRankedExactly(candidate *overload.Candidate, values []types.Value) bool {
	if candidate.Template != nil || candidate.IsGuess || c.isFallback(candidate.Symbol) ||
		len(values) > len(candidate.Parameters) {
		return false
	}
	for i, value := range values {
		conversion := overload.Convert(c, value, candidate.Parameters[i])
		isSketched := conversion.Function.Decl != nil && c.isFallback(conversion.Function)
		isPromoted := value.Type.Kind == types.Enum && conversion.Rank != overload.Exact
		if conversion.Possible() != types.Yes || value.Type.Kind == types.List || isSketched || isPromoted {
			return false
		}
	}
	return true
}

func (c *checker) blameArgument(check *Check, only *overload.Candidate, in invocation, values []types.Value) {
	for i, parameter := range only.Parameters[:min(len(only.Parameters), len(values))] {
		if overload.Convert(c, values[i], parameter).Possible() == types.No {
			check.Reason = fmt.Sprintf("no conversion from '%s' to '%s' for argument %d",
				c.displayValue(values[i]), c.display(parameter), i+1)
			check.Operand = c.offsetOf(in.argument(i))
			check.Origins = c.origins(in.scope, in.argument(i), in.callee)
			c.noteListClass(check, only, values)
			return
		}
	}
}

func (c *checker) blameCount(check *Check, d *ast.Decl, in invocation, count int) {
	required, accepted := arity(d)
	switch {
	case count < required:
		check.Reason = fmt.Sprintf("too few arguments: expected %d, have %d", required, count)
		check.Operand = c.offsetOf(in.argument(count - 1))
	case accepted >= 0 && count > accepted:
		check.Reason = fmt.Sprintf("too many arguments: expected %d, have %d", accepted, count)
		check.Operand = c.offsetOf(in.argument(accepted))
	}
}

// callbacksFit checks each lambda or function that is passed as something like a std::function.
func (c *checker) callbacksFit(check *Check, best *overload.Candidate, in invocation, values []types.Value) bool {
	for i, parameter := range best.Parameters[:min(len(best.Parameters), len(values))] {
		if wanted := callbackType(parameter); wanted != nil && !c.canBeCalledAs(values[i].Type, wanted) {
			check.fail(fmt.Sprintf("argument %d cannot be called as '%s'", i+1, c.display(wanted)))
			check.Operand = c.offsetOf(in.argument(i))
			return false
		}
	}
	return true
}

// callbackType returns the F of Wrapper<F> or F *, or nil.
func callbackType(t *types.Type) *types.Type {
	t = t.Referent()
	switch {
	case t.Kind == types.Record && len(t.Class.Args) == 1 && t.Class.Args[0].Kind == types.Function:
		return t.Class.Args[0]
	case t.Kind == types.Pointer && t.Elem.Kind == types.Function:
		return t.Elem
	}
	return nil
}

// canBeCalledAs is false only for a lambda or a function that certainly does not fit a function type.
func (c *checker) canBeCalledAs(callable, wanted *types.Type) (fits bool) {
	if callable.Kind != types.Function && callable.Kind != types.Closure {
		return true
	}
	var result *types.Type
	var parameters []*types.Type
	confidence := c.aside(func() {
		switch callable.Kind {
		case types.Function:
			result = callable.Elem
			parameters = callable.Args
			fits = callable.IsVariadic || len(parameters) == len(wanted.Args)
		case types.Closure:
			lambda := callable.Symbol
			result = c.resultType(lambda, functionScope(lambda, c.declarationScope(lambda, nil)))
			parameters = c.declaredParameters(lambda)
			fits = takes(lambda.Decl, len(wanted.Args))
		}
		for i := range min(len(parameters), len(wanted.Args)) {
			fits = fits && c.converts(declval(wanted.Args[i]), parameters[i]) != types.No
		}
		fits = fits && (wanted.Elem.Is(ast.Void) || c.converts(types.ValueOf(result), wanted.Elem) != types.No)
	})
	return fits || !isCertain(confidence)
}

// needsObject fails a call such as Class::method() of a method that is not static, from outside the class.
func (c *checker) needsObject(check *Check, n *ast.Call, set overloadSet) {
	if _, isMember := ast.Unparen(n.Callee).(*ast.Member); isMember || check.Holds == types.No {
		return
	}
	for _, s := range set.symbols {
		if s.Scope.Class == nil || s.Decl.Is(ast.Static|ast.Friend) || s.Scope.IsDependent() {
			return
		}
		if set.object != nil {
			if _, derives := types.Derives(c, set.object.Type.Class, s.Scope.Class); derives != types.No {
				return
			}
		}
	}
	check.fail(fmt.Sprintf("call to non-static member function '%s' without an object", check.Text))
	check.Candidates = c.declarationsOf(set.symbols)
}

// valueCall checks the call of a variable or a field.
func (c *checker) valueCall(check *Check, in invocation) bool {
	callee := c.certainValue(in.callee, in.scope)
	t := callee.Type
	if t.Kind == types.Pointer && t.Elem.Kind == types.Function {
		t = t.Elem
	}
	switch {
	case t.Kind == types.Function || t.Kind == types.Closure:
		var values []*types.Type
		for _, value := range c.certainValues(in.args, in.scope) {
			values = append(values, value.Decltype())
		}
		check.Holds = types.Yes
		wanted := &types.Type{Kind: types.Function, Elem: types.Basic(ast.Void), Args: values}
		isUnsure := func(arg ast.Node) bool { _, isLiteral := arg.(*ast.Literal); return isLiteral || isExpansion(arg) }
		if !slices.ContainsFunc(in.args, isUnsure) && !c.canBeCalledAs(t, wanted) {
			check.fail(fmt.Sprintf("'%s' does not take these arguments", check.Text))
		}
	case t.Kind == types.Record:
		set := overloadSet{object: &callee, symbols: c.membersOf(t, "operator()")}
		if len(set.symbols) > 0 {
			c.overloads(check, set, in)
			return true
		}
		if c.lacksMember(t.Class, "operator()") && c.isOnlyClass(callee) {
			check.fail(fmt.Sprintf("'%s' is not a function", check.Text))
		}
	case !t.IsOpaque() && t.Kind != types.Overloads:
		check.fail(fmt.Sprintf("'%s' is not a function", check.Text))
	}
	if check.Holds == types.No {
		check.Origins = c.origins(in.scope, append([]ast.Node{in.callee}, in.args...)...)
	}
	return true
}
