package tablegen

import (
	"slices"
	"strings"
)

// An Origin says which statements produce a record's name.
type Origin struct {
	// Pattern is the name, with a Hole for each part that is not known.
	Pattern string
	// Outer is the outermost def or defm, in the expanded file.
	Outer *Statement
	// Inner is the def that makes the record, in InnerFile. It is nil if a multiclass on the way was not found.
	Inner     *Statement
	InnerFile *File
	// IsCertain is unset if the record depends on a condition or a list that is not known.
	IsCertain bool

	evaluator *evaluator
	around    *scope
	defms     *defmChain
}

func (o Origin) record() *record {
	return &record{name: o.Pattern, definition: o.Inner, around: o.around, defms: o.defms}
}

// Field returns the value of one of the record's string fields, or nothing if it is not known.
func (o Origin) Field(name string) string {
	if v, _ := o.evaluator.field(o.record(), name); v.kind == text && !strings.Contains(v.text, Hole) {
		return v.text
	}
	return ""
}

func newEvaluator(library Library, steps int) *evaluator {
	return &evaluator{library: library, steps: steps, parsed: map[source]*expression{}, globals: map[*Statement]value{}}
}

// Expand visits the named records that a file creates, as far as the file alone tells.
// Its work is linear in the file's size: past that, names get holes.
func (f *File) Expand(visit func(Origin)) {
	// LLVM's most computed file takes two thirds of this, and all others under a tenth.
	const (
		stepsPerByte = 16
		minSteps     = 100_000
	)
	x := expander{
		evaluator: newEvaluator(nil, minSteps+stepsPerByte*len(f.Text)),
		visit:     visit,
	}
	x.run(f.Statements, &scope{file: f}, expansion{isCertain: true})
}

// Origins returns the ways in which some of a file's defs and defms may create a record of a name.
// If the name is empty, it returns all that they create.
func (f *File) Origins(name string, statements []*Statement, library Library) []Origin {
	// Some tens of milliseconds.
	const steps = 2_000_000
	var origins []Origin
	x := expander{evaluator: newEvaluator(library, steps), wanted: name, chosen: map[*Statement]bool{}}
	x.visit = func(origin Origin) {
		if name == "" || Matches(origin.Pattern, name) {
			origins = append(origins, origin)
		}
	}
	for _, s := range statements {
		for ; s != nil; s = s.Outer {
			x.chosen[s] = true
		}
	}
	x.run(f.Statements, &scope{file: f}, expansion{isCertain: true})
	return origins
}

// An expander runs statements for the names of the records that they create.
type expander struct {
	*evaluator
	visit func(Origin)
	// wanted, if set, skips the multiclasses whose NAME is not part of it.
	wanted string
	// chosen, if set, holds the only statements to run outside multiclasses.
	chosen map[*Statement]bool
	// withAnonymous also visits the records that have no name.
	withAnonymous bool
}

// An expansion is what a statement inherits from those that led to it.
type expansion struct {
	// outer is the outermost defm, and nil outside multiclasses.
	outer     *Statement
	defms     *defmChain
	name      string
	isCertain bool
}

func (x *expander) run(statements []*Statement, s *scope, in expansion) {
	for _, statement := range statements {
		if !x.spend(1) && in.outer != nil {
			x.visitWildcard(in)
			return
		}
		if statement.Kind == Defvar && !statement.IsGlobal() {
			s = s.define(statement)
		}
		if !statement.hasRecords && !x.withAnonymous || in.outer == nil && x.chosen != nil && !x.chosen[statement] {
			continue
		}
		switch statement.Kind {
		case Def, Defm:
			x.create(statement, s, in)
		case Foreach:
			x.loop(statement, s, in)
		case If:
			x.branch(statement, s, in)
		case Let, Defset:
			x.run(statement.Body, s, in)
		default:
		}
	}
}

func (x *expander) loop(statement *Statement, s *scope, in expansion) {
	variable := s.file.Source(statement.Name)
	over := x.evaluateSpan(statement.Value, s)
	if over.kind == integer {
		over = listValue([]value{over})
	}
	complete := over.kind == list
	for _, element := range over.elements {
		complete = x.spend(1)
		if !complete {
			break
		}
		x.run(statement.Body, s.bind(variable, element), in)
	}
	if !complete {
		in.isCertain = false
		x.run(statement.Body, s.bind(variable, value{}), in)
	}
}

func (x *expander) branch(statement *Statement, s *scope, in expansion) {
	condition := x.evaluateSpan(statement.Value, s)
	isKnown := condition.kind == integer
	in.isCertain = in.isCertain && isKnown
	if !isKnown || condition.integer != 0 {
		x.run(statement.Body, s, in)
	}
	if !isKnown || condition.integer == 0 {
		x.run(statement.Else, s, in)
	}
}

func (x *expander) create(statement *Statement, s *scope, in expansion) {
	if name, _, plain := s.file.NameOf(statement); plain && x.steps < 0 {
		in.name += name
	} else {
		written := x.parse(s.file, statement.Name)
		name = x.evaluateAs(written, s, true).pattern()
		if in.outer != nil && !x.mentionsNAME(written, s) {
			name = joinPatterns(in.name, name)
		}
		in.name = stringValue(name).pattern()
	}
	if in.outer == nil {
		in.outer = statement
	}
	switch {
	case statement.Kind == Def:
		x.visit(Origin{
			Pattern: in.name, Outer: in.outer, Inner: statement, InnerFile: s.file, IsCertain: in.isCertain,
			evaluator: x.evaluator, around: s, defms: in.defms,
		})
	case x.wanted == "" || Matches(Hole+in.name+Hole, x.wanted):
		in.defms = &defmChain{statement, s, in.defms}
		x.instantiate(statement, s, in)
	}
}

// mentionsNAME reports whether a name says where NAME goes in it. If not, NAME goes first.
func (x *expander) mentionsNAME(written *expression, s *scope) bool {
	if x.depth == maxDepth || !x.spend(1) {
		return false
	}
	x.depth++
	defer func() { x.depth-- }()
	if written.kind == variable {
		if written.name == "NAME" {
			return true
		}
		bound := x.find(s, written.name)
		return bound != nil && bound.isDefvar && x.mentionsNAME(x.parse(s.file, bound.pending), bound.outer)
	}
	return slices.ContainsFunc(written.operands, func(operand *expression) bool { return x.mentionsNAME(operand, s) }) ||
		slices.ContainsFunc(written.arguments, func(a Argument) bool { return x.mentionsNAME(x.parse(s.file, a.Value), s) })
}

// instantiate runs the multiclasses that a defm or a multiclass lists.
func (x *expander) instantiate(statement *Statement, s *scope, in expansion) {
	for i, parent := range statement.Parents {
		name := s.file.Source(parent.Name)
		// A defm may list classes after its multiclasses.
		mayBeClass := i > 0 && statement.Kind == Defm
		if mayBeClass && s.file.Global(Classes, name) != nil && s.file.Global(Multiclasses, name) == nil {
			return
		}
		file, multiclass := x.lookup(Multiclasses, name, s.file)
		switch {
		case multiclass != nil && x.depth < maxDepth && x.spend(1):
			inner := &scope{file: file, name: "NAME", value: stringValue(in.name)}
			inner = x.bindArguments(inner, multiclass, parent.Arguments, s)
			x.depth++
			x.instantiate(multiclass, inner, in)
			x.run(multiclass.Body, inner, in)
			x.depth--
		case multiclass == nil && mayBeClass && x.library != nil:
			return
		default:
			x.visitWildcard(x.withNameFromArgument(in, parent, s))
			return
		}
	}
}

// withNameFromArgument uses a string argument in place of an empty or unknown NAME, as in `defm "" : Writes<"Load">`.
func (x *expander) withNameFromArgument(in expansion, parent Parent, s *scope) expansion {
	for _, argument := range parent.Arguments {
		if strings.Trim(in.name, Hole) != "" {
			break
		}
		if v := x.evaluateSpan(argument.Value, s); v.kind == text {
			in.name = v.text
		}
	}
	return in
}

// visitWildcard gives up on a multiclass: it reports that any name containing NAME may come from here.
func (x *expander) visitWildcard(in expansion) {
	x.visit(Origin{Pattern: joinPatterns(joinPatterns(Hole, in.name), Hole), Outer: in.outer, evaluator: x.evaluator})
}
