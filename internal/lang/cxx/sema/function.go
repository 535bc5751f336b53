package sema

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/deduce"
	"github.com/tine-search/tine/internal/lang/cxx/overload"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// arity returns how many arguments a function takes. maxArgs is -1 if there is no bound.
func arity(d *ast.Decl) (minArgs, maxArgs int) {
	function := d.FunctionType()
	maxArgs = len(function.Parameters)
	if function.IsVariadic {
		maxArgs = -1
	}
	for _, parameter := range function.Parameters {
		if parameter.Is(ast.Pack) {
			maxArgs = -1
		} else if len(parameter.Args) == 0 {
			minArgs++
		}
	}
	return minArgs, maxArgs
}

// takes says whether a function can be called with some number of arguments.
func takes(d *ast.Decl, count int) bool {
	minArgs, maxArgs := arity(d)
	return count >= minArgs && (maxArgs < 0 || count <= maxArgs)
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
			c.Result = unknownType
			ok = true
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
		c.Result = func() *types.Type { return u.resultType(symbol, functionScope(symbol, u.declContext(symbol))) }
		return c, u.checkConstraints(&c, u.declContext(symbol))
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
			d.Args[i] = u.defaultArgument(symbol, i, d.Args)
			if d.Args[i] == nil {
				return false
			}
			checked = append(checked, d.Args[i])
		}
		if parameter.Kind == ast.ValueParameter && !parameter.Is(ast.Pack) {
			checked = append(checked, u.typeOf(parameter.Type, u.declContext(symbol).Bind(d.Parameters[:i], d.Args[:i])))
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
	c := overload.Candidate{Symbol: symbol}
	d := deduce.New(parameters)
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
		written := u.templateArguments(s.Decl.Name.Last().Args, s.Scope)
		bound := flatten(c.TemplateArgs)
		if len(written) <= len(bound) && types.SameList(written, bound[:len(written)]) == types.Yes &&
			types.SameList(u.declaredParameters(s), c.Parameters) == types.Yes &&
			(len(written) == len(bound) || u.hasSameResult(s, c)) {
			return s
		}
	}
	return c.Symbol
}

func (u *unit) hasSameResult(function types.Symbol, c *overload.Candidate) bool {
	result := u.resultType(function, functionScope(function, u.declContext(function)))
	return types.Same(result, c.Result()) == types.Yes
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
