package sema

import (
	"iter"
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/deduce"
	"github.com/tine-search/tine/internal/lang/cxx/overload"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// arity returns the fewest and the most arguments of a function. The most is -1 if there is no bound.
func arity(d *ast.Decl) (fewest, most int) {
	function := d.FunctionType()
	if most = len(function.Parameters); function.IsVariadic {
		most = -1
	}
	for _, parameter := range function.Parameters {
		if parameter.Is(ast.Pack) {
			most = -1
		} else if len(parameter.Args) == 0 {
			fewest++
		}
	}
	return fewest, most
}

// takes says whether a function can be called with some number of arguments.
func takes(d *ast.Decl, count int) bool {
	fewest, most := arity(d)
	return count >= fewest && (most < 0 || count <= most)
}

func functionScope(function types.Symbol, outer *types.Scope) *types.Scope {
	scope := outer.Nested(types.FunctionScope, function.Decl.FunctionType().Parameters)
	scope.Function = function
	return scope
}

// declaredParameters returns the types of a function's parameters, with its own template parameters not bound.
func (u *unit) declaredParameters(function types.Symbol) []*types.Type {
	return u.patterns.get(u, function, nil, func() []*types.Type {
		return u.parameterTypes(function.Decl.FunctionType(), u.declarationScope(function, nil))
	})
}

func (u *unit) candidates(set overloadSet, args []types.Value) (candidates []overload.Candidate) {
	for _, symbol := range set.symbols {
		if !u.Spend(comparisonsPerStep / 8 * (1 + len(args))) {
			break
		}
		if symbol.Decl.Kind != ast.Function || !takes(symbol.Decl, len(args)) {
			continue
		}
		var c overload.Candidate
		var ok bool
		// What is not certain about a candidate matters only if it is a rival, which overload resolution finds out.
		confidence := u.aside(func() { c, ok = u.candidate(symbol, set.explicit, args) })
		c.IsGuess = c.IsGuess || confidence != Resolved && confidence != Configuration
		if !ok && confidence >= UnknownBase && confidence != Configuration {
			// It was ruled out only on a guess.
			c.Result, ok = func() *types.Type { return types.UnknownType }, true
		}
		if ok {
			candidates = append(candidates, c)
		}
	}
	return candidates
}

// candidate deduces a function for some arguments, and returns false if that or substitution fails.
func (u *unit) candidate(symbol types.Symbol, explicit []*types.Type, args []types.Value) (overload.Candidate, bool) {
	c := overload.Candidate{Symbol: symbol, Parameters: u.declaredParameters(symbol)}
	parameters := symbol.Decl.TemplateParameters()
	if parameters == nil {
		c.Result = func() *types.Type { return u.resultType(symbol, functionScope(symbol, u.home(symbol))) }
		return c, u.checkConstraints(&c, u.home(symbol))
	}
	if !u.enter() {
		return c, false
	}
	defer u.leave()
	c.Template = &deduce.Pattern{Parameters: parameters, Types: c.Parameters}
	d := deduce.New(parameters)
	if !d.Spread(explicit) || !u.matchesKinds(symbol, d.Args) {
		return c, false
	}
	patterns := c.Parameters
	if len(explicit) > 0 {
		patterns = u.parameterTypes(symbol.Decl.FunctionType(), u.declarationScope(symbol, slices.Clone(d.Args)))
	}
	if !d.Call(u, patterns, args) {
		return c, false
	}
	return c, u.substitute(&c, d)
}

// matchesKinds says whether types were given for type parameters, and values for the others.
func (u *unit) matchesKinds(template types.Symbol, args []*types.Type) bool {
	parameters := template.Decl.TemplateParameters()
	for i, arg := range args {
		if arg != nil && arg.Kind != types.Pack && !arg.IsOpaque() {
			isValue := parameters[i].Kind == ast.ValueParameter && u.conceptOf(parameters[i], template.Scope) == nil
			if (arg.Kind == types.Constant) != isValue {
				return false
			}
		}
	}
	return true
}

// substitute completes a deduction with default arguments, and evaluates the function's type with them.
func (u *unit) substitute(c *overload.Candidate, d *deduce.Deduction) bool {
	symbol := c.Symbol
	scope := u.declarationScope(symbol, d.Args)
	var checked []*types.Type
	for i, parameter := range d.Parameters {
		if d.Args[i] == nil {
			if d.Args[i] = u.defaultArgument(symbol, i, d.Args); d.Args[i] == nil {
				return false
			}
			checked = append(checked, d.Args[i])
		}
		if parameter.Kind == ast.ValueParameter && !parameter.Is(ast.Pack) {
			checked = append(checked, u.typeOf(parameter.Type, u.home(symbol).Bind(d.Parameters[:i], d.Args[:i])))
		}
	}
	c.TemplateArgs = d.Args
	c.Parameters = u.parameterTypes(symbol.Decl.FunctionType(), scope)
	inner := functionScope(symbol, scope)
	c.Result = func() *types.Type { return u.resultType(symbol, inner) }
	if result := symbol.Decl.FunctionType().Result; result != nil && !hasAuto(result) {
		var t *types.Type
		confidence := u.aside(func() { t = c.Result() })
		checked = append(checked, t)
		c.Result = func() *types.Type {
			u.lower(confidence)
			return t
		}
	}
	for i, parameter := range symbol.Decl.FunctionType().Parameters {
		if len(parameter.Args) > 0 && i < len(c.Parameters) {
			checked = append(checked, c.Parameters[i])
		}
	}
	c.IsGuess = d.IsGuess || slices.ContainsFunc(checked, isUndecided)
	return !slices.Contains(checked, types.InvalidType) && !slices.Contains(c.Parameters, types.InvalidType) &&
		u.checkConstraints(c, scope)
}

// isUndecided is true for a type that may hide a substitution failure.
func isUndecided(t *types.Type) bool {
	for t.Kind == types.Pointer || t.IsReference() {
		t = t.Elem
	}
	return t.Kind == types.Unknown && (t.Name == "" || t.Name == "type") || t.Kind == types.Dependent
}

// Constructors is part of overload.Semantics.
func (u *unit) Constructors(class *types.Class, args []types.Value) []overload.Candidate {
	if !u.enter() {
		return nil
	}
	defer u.leave()
	return u.candidates(overloadSet{symbols: u.constructors(class)}, args)
}

// Conversions is part of overload.Semantics. With no type to convert to, it leaves templates out.
func (u *unit) Conversions(class *types.Class, to *types.Type) (candidates []overload.Candidate) {
	types.FindBase(u, class, func(base *types.Class) types.Answer {
		for _, symbol := range u.declaredIn(base, conversionFunction) {
			if c, ok := u.conversionCandidate(symbol, to); ok {
				candidates = append(candidates, c)
			}
		}
		return types.No
	})
	return candidates
}

var conversionFunction = &ast.Decl{
	Kind: ast.Function, Name: ast.Name{Parts: []ast.Part{{Ident: ast.Ident{Text: ast.ConversionName}}}},
}

func (u *unit) conversionCandidate(symbol types.Symbol, to *types.Type) (overload.Candidate, bool) {
	parameters := symbol.Decl.TemplateParameters()
	if parameters == nil {
		return u.candidate(symbol, nil, nil)
	}
	c, d := overload.Candidate{Symbol: symbol}, deduce.New(parameters)
	pattern := u.typeOf(symbol.Decl.FunctionType().Result, u.declarationScope(symbol, nil))
	if to == nil || !d.Match(pattern.Referent().WithConst(false), to.Referent().WithConst(false)) {
		return c, false
	}
	return c, u.substitute(&c, d)
}

func (u *unit) isSpecialized(template types.Symbol) bool {
	return slices.ContainsFunc(u.sameName(template), func(s types.Symbol) bool { return isExplicitSpecialization(s.Decl) })
}

func isExplicitSpecialization(d *ast.Decl) bool {
	return d.IsSpecialization() && !d.Is(ast.Instantiation)
}

// explicitSpecialization returns the template<> function that a call of a template uses, or else the function itself.
func (u *unit) explicitSpecialization(c *overload.Candidate) types.Symbol {
	if c.Template == nil {
		return c.Symbol
	}
	for _, s := range u.sameName(c.Symbol) {
		if !isExplicitSpecialization(s.Decl) || s.Decl.FunctionType().IsConst != c.Symbol.Decl.FunctionType().IsConst {
			continue
		}
		written, bound := u.templateArguments(s.Decl.Name.Last().Args, s.Scope), flatten(c.TemplateArgs)
		if len(written) <= len(bound) && types.SameList(written, bound[:len(written)]) == types.Yes &&
			types.SameList(u.declaredParameters(s), c.Parameters) == types.Yes &&
			(len(written) == len(bound) || types.Same(u.resultType(s, functionScope(s, u.home(s))), c.Result()) == types.Yes) {
			return s
		}
	}
	return c.Symbol
}

// memberSpecialization returns the `template <> void A<int>::f()` for a method of an instance, or else the method.
func (u *unit) memberSpecialization(method types.Symbol) types.Symbol {
	class := method.Scope.Class
	if class == nil || class.Args == nil || class.IsDependent || method.Decl.Templates != nil {
		return method
	}
	for _, s := range u.sameName(method) {
		isMatch := false
		u.aside(func() {
			isMatch = isExplicitSpecialization(s.Decl) && u.owner(s).Class == class &&
				haveSameShape(s.Decl, method.Decl) &&
				types.SameList(u.declaredParameters(s), u.declaredParameters(method)) == types.Yes
		})
		if isMatch {
			return s
		}
	}
	return method
}

// resultType returns what a function returns, given the scope of its parameters.
func (u *unit) resultType(function types.Symbol, scope *types.Scope) *types.Type {
	signature := function.Decl.FunctionType()
	switch {
	case signature.Result == nil:
		return types.Basic(ast.Int)
	case !hasAuto(signature.Result) && signature.IsTrailing:
		return u.typeOf(signature.Result, scope)
	case !hasAuto(signature.Result):
		return u.typeOf(signature.Result, scope.Parent)
	case function.Decl.Body == nil || u.deducing[function.Decl] > maxNestedDeductions:
		return types.UnknownType
	}
	wasTesting, expansion := u.isTesting, u.expansion
	u.isTesting, u.expansion = false, nil
	u.deducing[function.Decl]++
	defer func() {
		u.isTesting, u.expansion = wasTesting, expansion
		u.deducing[function.Decl]--
	}()
	result := types.Basic(ast.Void)
	for returned, inner := range u.returns(u.statements(function.Decl.Body.Block, scope), scope) {
		if auto, isAuto := signature.Result.(*ast.AutoType); isAuto && auto.IsDecltype {
			if variable, isNamed := u.namedVariable(returned, inner); isNamed {
				return u.variableType(variable)
			}
		}
		result = u.deduceAuto(signature.Result, u.typeOf(signature.Result, scope), u.value(returned, inner))
		if !result.IsOpaque() {
			break
		}
	}
	return result
}

// maxNestedDeductions ends a recursive function with auto, yet lets a template call itself for another type.
const maxNestedDeductions = 4

// returns yields the operands of a body's return statements.
func (u *unit) returns(statements []ast.Node, scope *types.Scope) iter.Seq2[ast.Node, *types.Scope] {
	return func(yield func(ast.Node, *types.Scope) bool) { u.eachReturn(statements, scope, yield) }
}

func (u *unit) eachReturn(statements []ast.Node, scope *types.Scope, yield func(ast.Node, *types.Scope) bool) bool {
	if !u.Spend(len(statements)*comparisonsPerStep/4) || !u.enter() {
		return false
	}
	defer u.leave()
	for statement, inner := range inSequence(statements, scope) {
		more := true
		switch n := statement.(type) {
		case *ast.Return:
			more = n.X == nil || yield(n.X, inner)
		case *ast.Compound:
			more = u.eachReturn(u.statements(n.Block, inner), inner, yield)
		case *ast.Control:
			more = u.eachReturn(u.liveParts(n, inner), inner, yield)
		}
		if !more {
			return false
		}
	}
	return true
}

// liveParts drops the branches that `if constexpr` discards.
func (u *unit) liveParts(n *ast.Control, scope *types.Scope) []ast.Node {
	parts := n.Parts
	for n.IsConstexpr && len(parts) >= 2 {
		condition := u.constant(parts[0], scope)
		switch {
		case condition.Kind != types.Constant:
			u.lower(AmbiguousSpecialization)
			return parts
		case condition.Value != 0:
			return parts[1:2]
		}
		parts = parts[2:]
	}
	return parts
}

// inSequence yields statements, each with the scope that has what it and those before it declare.
func inSequence(statements []ast.Node, scope *types.Scope) iter.Seq2[ast.Node, *types.Scope] {
	return func(yield func(ast.Node, *types.Scope) bool) {
		for _, statement := range statements {
			if d, isDecl := statement.(*ast.Decl); isDecl && d.Kind != ast.Label {
				scope = scope.Nested(types.LocalScope, declaredBy(d))
			}
			if !yield(statement, scope) {
				return
			}
		}
	}
}

// declaredBy returns a local declaration, and then the others that it brings into its scope.
func declaredBy(d *ast.Decl) []*ast.Decl {
	decls := []*ast.Decl{d}
	switch {
	case d.Is(ast.Anonymous) && d.Body.Parsed != nil:
		return append(decls, d.Body.Parsed.Decls...)
	case d.Kind == ast.Class && d.Body != nil && d.Body.Parsed != nil:
		// In C, a tag inside a struct belongs to the block.
		for _, member := range d.Body.Parsed.Decls {
			if isTag(member) && !member.Is(ast.Anonymous) {
				decls = append(decls, declaredBy(member)...)
			}
		}
	case !d.Is(ast.Scoped):
		return append(decls, d.Members...)
	}
	return decls
}

// captureScope adds the variables that a lambda's captures declare.
func captureScope(n *ast.Lambda, scope *types.Scope) *types.Scope {
	var declared []*ast.Decl
	for _, capture := range n.Captures {
		if d, isDecl := capture.(*ast.Decl); isDecl {
			declared = append(declared, d)
		}
	}
	if declared == nil {
		return scope
	}
	return scope.Nested(types.LocalScope, declared)
}
