package overload

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/deduce"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// A Candidate is a function that takes as many arguments as a call has. A template has been deduced.
type Candidate struct {
	Symbol     types.Symbol
	Parameters []*types.Type
	Result     func() *types.Type
	// Template is set for a function template, with its parameter types as declared.
	Template *deduce.Pattern
	// TemplateArgs are what its parameters are bound to.
	TemplateArgs []*types.Type
	// IsGuess says that deduction or substitution may really fail.
	IsGuess bool
	// IsConstrained says that it has constraints, which make it better than the same function without.
	IsConstrained bool
	// TakesObject marks a member operator, whose object is the first of the arguments.
	TakesObject bool
}

// A match is a viable candidate.
type match struct {
	*Candidate
	object      Conversion
	conversions []Conversion
}

func (m *match) isGuess() bool {
	return m.IsGuess || slices.ContainsFunc(m.conversions, func(c Conversion) bool { return c.IsGuess })
}

// objectConversion binds the object of a member function. It is exact, and no reference, for any other function.
func objectConversion(c *Candidate, object *types.Value) Conversion {
	d := c.Symbol.Decl
	if object == nil || c.Symbol.Scope.Class == nil || d.Is(ast.Static|ast.Friend|ast.Constructor) {
		return Conversion{}
	}
	function := d.FunctionType()
	isLValue := object.Category == types.LValue
	if object.Type.IsConst && !function.IsConst || function.Ref == ast.RValueOnly && isLValue ||
		function.Ref == ast.LValueOnly && !isLValue && !function.IsConst {
		return impossible
	}
	return Conversion{isReference: true, toRValueRef: function.Ref == ast.RValueOnly, refConst: function.IsConst}
}

func (c converter) viable(candidates []Candidate, object *types.Value, args []types.Value) (viable []*match) {
	for i := range candidates {
		if m := c.match(&candidates[i], object, args); m != nil {
			viable = append(viable, m)
		}
	}
	return viable
}

func (c converter) match(candidate *Candidate, object *types.Value, args []types.Value) *match {
	m := &match{Candidate: candidate, object: objectConversion(candidate, object)}
	if candidate.TakesObject {
		m.conversions = []Conversion{objectConversion(candidate, &args[0])}
		args = args[1:]
	}
	if m.object.Rank == Impossible || candidate.TakesObject && m.conversions[0].Rank == Impossible {
		return nil
	}
	for i, arg := range args {
		conversion := Conversion{Rank: Ellipsis}
		if i < len(candidate.Parameters) {
			conversion = c.convert(arg, candidate.Parameters[i])
		}
		if conversion.Rank == Impossible {
			return nil
		}
		m.conversions = append(m.conversions, conversion)
	}
	return m
}

// beats says whether one viable function is better than another, as far as the types are known.
func (m *match) beats(other *match, args int) bool {
	order := compare(m.object, other.object)
	isBetter := order < 0
	isWorse := order > 0
	// likelihood compares what is only guessed. It decides nothing that the known types do.
	likelihood := 0
	for i, conversion := range m.conversions {
		order := compare(conversion, other.conversions[i])
		if conversion.IsGuess && other.conversions[i].IsGuess {
			likelihood += order
			continue
		}
		if conversion.IsGuess || other.conversions[i].IsGuess {
			order = compareBools(conversion.IsGuess, other.conversions[i].IsGuess)
		}
		isBetter = isBetter || order < 0
		isWorse = isWorse || order > 0
	}
	switch {
	case m.IsGuess != other.IsGuess && m.isGuess() != other.isGuess():
		// A condition that cannot be evaluated is usually there to rule the function out.
		return other.IsGuess
	case isBetter || isWorse:
		return !isWorse
	case likelihood != 0:
		return likelihood < 0
	}
	return m.isMoreSpecialized(other, args) ||
		m.IsConstrained && !other.IsConstrained && !other.isMoreSpecialized(m, args)
}

func (m *match) isMoreSpecialized(other *match, args int) bool {
	if m.Template == nil || other.Template == nil {
		return m.Template == nil && other.Template != nil
	}
	return deduce.MoreSpecializedFunction(*m.Template, *other.Template, args)
}

func pickBest(viable []*match, args int) *match {
	best := viable[0]
	for _, m := range viable[1:] {
		if m.beats(best, args) {
			best = m
		}
	}
	return best
}

// couldLose says whether what is not known about the types could make another function the best.
func (m *match) couldLose(other *match) bool {
	if m.IsGuess != other.IsGuess || m.IsGuess && m.Template != nil {
		return m.IsGuess || !m.isExact() || m.Template != nil
	}
	for i, conversion := range m.conversions {
		switch {
		case !conversion.IsGuess && (!other.conversions[i].IsGuess || conversion.Rank == Exact):
		case m.TakesObject != other.TakesObject || i >= min(len(m.Parameters), len(other.Parameters)):
			return true
		case !types.Identical(m.Parameters[i], other.Parameters[i]):
			return true
		}
	}
	return false
}

func (m *match) isExact() bool {
	return !slices.ContainsFunc(m.conversions, func(c Conversion) bool { return c.Rank != Exact || c.IsGuess })
}

// A Resolution is the outcome of overload resolution.
type Resolution struct {
	// Best is nil if no function is viable.
	Best *Candidate
	// Rivals tie with it, or could win if all types were known.
	Rivals []*Candidate
	// IsGuess says that Best may not be viable either.
	IsGuess bool
}

// Resolve picks the function that a call means. Object is nil if there is none, or it does not matter.
func Resolve(s Semantics, candidates []Candidate, object *types.Value, args []types.Value) (r Resolution) {
	viable := converter{Semantics: s, allowsUserDefined: true}.viable(candidates, object, args)
	if len(viable) == 0 {
		return r
	}
	best := pickBest(viable, len(args))
	for _, m := range viable {
		if m != best && (!best.beats(m, len(args)) && !hides(best, m) || best.couldLose(m)) {
			r.Rivals = append(r.Rivals, m.Candidate)
		}
	}
	r.Best = best.Candidate
	r.IsGuess = best.isGuess()
	return r
}

// hides says whether a class's own function stands in for one that it imports from a base. Its own come first.
func hides(own, imported *match) bool {
	a, b := own.Symbol.Scope.Class, imported.Symbol.Scope.Class
	return a != nil && b != nil && a != b && types.SameList(own.Parameters, imported.Parameters) == types.Yes
}
