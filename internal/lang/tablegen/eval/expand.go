package eval

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/tablegen"
	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

// An Origin says which statements produce a record's name.
type Origin struct {
	// Pattern is the name, with a tablegen.Hole for each part that is not known.
	Pattern string
	// Outer is the outermost def or defm.
	Outer *syntax.Statement
	// Inner is the def that makes the record, in InnerFile. It is nil if a multiclass on the way was not found.
	Inner     *syntax.Statement
	InnerFile *syntax.File
	// IsCertain is unset if the record depends on a condition or a list that is not known.
	IsCertain bool

	evaluator *evaluator
	around    *scope
	defms     *defmChain
}

// Record returns the record. It is nil if Inner is.
func (o Origin) Record() *Record {
	if o.Inner == nil {
		return nil
	}
	r := &Record{evaluator: o.evaluator, definition: o.Inner, around: o.around, defms: o.defms}
	if !o.Inner.Name.IsEmpty() {
		r.name = o.Pattern
	}
	return r
}

// An expander runs statements for the records that they create. It evaluates only their names.
type expander struct {
	*evaluator
	visit func(Origin)
	// schedule, if set, decides whether and when to run the multiclasses of a defm with some name.
	schedule func(name string, s *scope, run func())
	// chosen, if set, holds the only statements to run outside multiclasses.
	chosen map[*syntax.Statement]bool
	// withAnonymous also visits the records that have no name.
	withAnonymous bool
}

// An expansion is what a statement inherits from those that led to it.
type expansion struct {
	// outer is the outermost defm, and nil outside multiclasses.
	outer     *syntax.Statement
	defms     *defmChain
	name      string
	isCertain bool
	// passes is the product of the lengths of the loops around, or zero outside any.
	passes int
}

// run returns the scope after the statements.
func (x *expander) run(statements []*syntax.Statement, s *scope, in expansion) *scope {
	for _, statement := range statements {
		if !x.Spend(1) && (in.outer != nil || x.isExact) {
			x.visitWildcard(in)
			break
		}
		if statement.Kind == syntax.Defvar && s.isLocal {
			s = s.define(statement)
		}
		isChosen := in.outer != nil || x.chosen == nil || x.chosen[statement]
		if isChosen && (statement.HasRecords || x.withAnonymous) {
			s = x.runOne(statement, s, in)
		}
	}
	return s
}

func (x *expander) runOne(statement *syntax.Statement, s *scope, in expansion) *scope {
	switch statement.Kind {
	case syntax.Def, syntax.Defm:
		x.create(statement, s, in)
	case syntax.Foreach:
		x.loop(statement, s, in)
	case syntax.If:
		x.branch(statement, s, in)
	case syntax.Let:
		x.run(statement.Body, s.under(statement), in)
	case syntax.Defset:
		return x.run(statement.Body, s, in)
	case syntax.Include:
		if included := s.source.Included[statement.Whole.Start]; included != nil {
			return x.run(included.Statements, s.in(included), in).in(s.source)
		}
	default:
	}
	return s
}

func (x *expander) loop(statement *syntax.Statement, s *scope, in expansion) {
	variable := s.text(statement.Name)
	over := x.evaluateSequence(statement.Value, s)
	list, isComplete := over.(value.List)
	x.at = s.pos(statement.Whole.Start)
	in.passes = max(in.passes, 1) * len(list)
	if x.isExact && in.passes > maxPasses {
		x.refuse("nested loops pass the limit of %d passes", maxPasses)
	}
	for _, element := range list {
		x.at = s.pos(statement.Whole.Start)
		isComplete = x.Spend(1)
		if !isComplete {
			break
		}
		x.run(statement.Body, s.iterate(variable, element), in)
	}
	if !isComplete {
		in.isCertain = false
		x.run(statement.Body, s.iterate(variable, value.Fail("the loop is not over a list", over)), in)
	}
}

func (x *expander) branch(statement *syntax.Statement, s *scope, in expansion) {
	truth, isKnown := value.Integer(x.evaluateSpan(statement.Value, s))
	in.isCertain = in.isCertain && isKnown
	if !isKnown || truth != 0 {
		x.run(statement.Body, s.block(), in)
	}
	if !isKnown || truth == 0 {
		x.run(statement.Else, s.block(), in)
	}
}

func (x *expander) create(statement *syntax.Statement, s *scope, in expansion) {
	in.name = x.nameOf(statement, s, in)
	if in.outer == nil {
		in.outer = statement
	}
	if statement.Kind == syntax.Def {
		x.visit(Origin{
			Pattern: in.name, Outer: in.outer, Inner: statement, InnerFile: s.source.File, IsCertain: in.isCertain,
			evaluator: x.evaluator, around: s, defms: in.defms,
		})
		return
	}
	if x.isExact && x.isWithin(statement, in.defms) {
		x.at = s.pos(statement.Whole.Start)
		x.refuse("the multiclass instantiates itself")
		return
	}
	in.defms = &defmChain{statement, s, in.defms}
	if x.schedule == nil {
		x.instantiate(statement, s, in)
	} else {
		x.schedule(in.name, s, func() { x.instantiate(statement, s, in) })
	}
}

func (x *expander) isWithin(defm *syntax.Statement, chain *defmChain) bool {
	for depth := 0; chain != nil && x.Spend(depth/16); chain = chain.outer {
		if chain.defm == defm {
			return true
		}
		depth++
	}
	return false
}

// nameOf returns the pattern of a def's name, or of a defm's NAME.
func (x *expander) nameOf(statement *syntax.Statement, s *scope, in expansion) string {
	if x.steps < 0 {
		if name, _, plain := s.source.NameOf(statement); plain {
			return in.name + name
		}
		// Without steps, loops make one last pass with unknown variables. The name of that pass is the only trace of
		// all the records that they did not get to, so it has a few steps of its own.
		if !x.isExact {
			const minSteps = 64
			x.steps = minSteps + statement.Name.End - statement.Name.Start
			defer x.exhaust()
		}
	}
	written := x.parse(s.source.File, statement.Name, (*syntax.File).ParseValue)
	name := value.Pattern(x.evaluateAs(written, s, true))
	if in.outer != nil && !x.mentionsNAME(written, s) {
		name = tablegen.JoinPatterns(in.name, name)
	}
	if !x.FitsString(len(name)) {
		return tablegen.Hole
	}
	return name
}

// mentionsNAME reports whether a name says where NAME goes in it. If not, NAME goes first.
func (x *expander) mentionsNAME(written *syntax.Expression, s *scope) bool {
	if !x.enter() {
		return false
	}
	defer x.leave()
	inSpan := func(span syntax.Span, s *scope) bool {
		return x.mentionsNAME(x.parse(s.source.File, span, (*syntax.File).ParseValue), s)
	}
	if written.Kind == syntax.Variable {
		if written.Text == "NAME" {
			return true
		}
		bound, _ := x.resolve(s, written.Text, written.Offset)
		return bound != nil && bound.isDefvar && inSpan(bound.span, bound.scope)
	}
	return slices.ContainsFunc(written.Operands, func(e *syntax.Expression) bool { return x.mentionsNAME(e, s) }) ||
		slices.ContainsFunc(written.Arguments, func(a syntax.Argument) bool { return inSpan(a.Value, s) })
}

// instantiate runs the multiclasses that a defm or a multiclass lists.
func (x *expander) instantiate(statement *syntax.Statement, s *scope, in expansion) {
	for i, parent := range statement.Parents {
		name := s.text(parent.Name)
		if i > 0 && statement.Kind == syntax.Defm && x.startsClasses(name, s) {
			return
		}
		x.at = s.pos(parent.Name.Start)
		multiclass := x.template(syntax.Multiclasses, name, s)
		if multiclass == nil || !x.enter() {
			x.visitWildcard(x.withNameFromArgument(in, parent, s))
			return
		}
		inner := multiclass.open(value.OfPattern(in.name), parent.Arguments, s)
		x.instantiate(multiclass.Statement, inner, in)
		x.run(multiclass.Body, inner, in)
		x.leave()
	}
}

// withNameFromArgument uses a string argument in place of an empty or unknown NAME, as in `defm "" : Writes<"Load">`.
func (x *expander) withNameFromArgument(in expansion, parent syntax.Parent, s *scope) expansion {
	for _, argument := range parent.Arguments {
		if strings.Trim(in.name, tablegen.Hole) != "" {
			break
		}
		switch v := x.evaluateSpan(argument.Value, s); v.(type) {
		case value.String, value.Partial:
			if pattern := value.Pattern(v); len(pattern) <= tablegen.MaxNameBytes {
				in.name = pattern
			}
		}
	}
	return in
}

// visitWildcard gives up on a multiclass: it reports that any name containing NAME may come from here.
func (x *expander) visitWildcard(in expansion) {
	pattern := tablegen.JoinPatterns(tablegen.JoinPatterns(tablegen.Hole, in.name), tablegen.Hole)
	x.visit(Origin{Pattern: pattern, Outer: in.outer, evaluator: x.evaluator})
}

// members are the records that a defset collects. Find returns the record of an origin.
func (e *evaluator) members(set *syntax.Statement, s *scope, find func(Origin) *Record) value.Value {
	var all value.List
	isComplete := e.enter()
	if isComplete {
		x := expander{evaluator: e, withAnonymous: true, visit: func(origin Origin) {
			isComplete = isComplete && origin.Inner != nil && origin.IsCertain && e.FitsList(len(all)+1)
			if isComplete {
				all = append(all, find(origin))
			}
		}}
		x.run(set.Body, s, expansion{isCertain: true})
		e.leave()
	}
	if !isComplete {
		return value.Unknown{Reason: "the records of the defset are not all known", Pos: s.pos(set.Name.Start)}
	}
	return all
}
