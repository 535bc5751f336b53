package eval

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

// A Record is a def, or an instance of a class. Its fields are worked out one by one, when asked for.
type Record struct {
	*evaluator
	name string
	// The record is a definition that some defms lead to, or else an instance. Around is the scope of either.
	definition *syntax.Statement
	defms      *defmChain
	instance   *syntax.Expression
	around     *scope

	isBuilt bool
	// layers set the fields, later ones winning: classes, the lets around a def, its body, and then
	// each defm's classes and the lets around it.
	layers []layer
	// parents are all the superclasses, each after its own.
	parents []parent
	// missing is set if a class was not found. It would have come before layers[missingAt].
	missing   *value.Unknown
	missingAt int
	fields    map[string]*field
}

type layer struct {
	items []*syntax.Statement
	scope *scope
}

type parent struct {
	name      string
	arguments []syntax.Argument
	caller    *scope
	// class is nil if it was not found.
	class *template
}

// A defmChain is the defms that lead to a def, innermost first.
type defmChain struct {
	defm  *syntax.Statement
	scope *scope
	outer *defmChain
}

// IsValue marks a value.Value.
func (*Record) IsValue() {}

// Name is empty for an anonymous record. It has a tablegen.Hole for each part that is not known.
func (r *Record) Name() string { return r.name }

// Pos returns the place of the outermost def or defm, or of an instance.
func (r *Record) Pos() syntax.Pos {
	outermost := r.defms
	if outermost == nil {
		return r.InnerPos()
	}
	for outermost.outer != nil {
		outermost = outermost.outer
	}
	return namePos(outermost.defm, outermost.scope)
}

// InnerPos returns the place of the def, which may be in a multiclass, or of an instance.
func (r *Record) InnerPos() syntax.Pos {
	switch {
	case r.definition != nil:
		return namePos(r.definition, r.around)
	case r.instance != nil:
		return r.around.pos(r.instance.Offset)
	}
	return syntax.Pos{}
}

func namePos(s *syntax.Statement, around *scope) syntax.Pos {
	if s.Name.IsEmpty() {
		return around.pos(s.Whole.Start)
	}
	return around.pos(s.Name.Start)
}

// Classes returns the superclasses in TableGen's order, each after its own. It includes those that are not defined.
func (r *Record) Classes() []string {
	r.build()
	names := make([]string, len(r.parents))
	for i := range r.parents {
		names[i] = r.parents[i].name
	}
	return names
}

// Missing returns why the record may have more classes and fields than are known, or nil.
func (r *Record) Missing() *value.Unknown {
	r.build()
	return r.missing
}

// IsA reports whether a class is among Classes.
func (r *Record) IsA(class string) bool { return r.parentNamed(class) != nil }

func (r *Record) parentNamed(class string) *parent {
	r.build()
	r.Spend(len(r.parents) / 16)
	if i := slices.IndexFunc(r.parents, func(p parent) bool { return p.name == class }); i >= 0 {
		return &r.parents[i]
	}
	return nil
}

// Arguments returns the template arguments that are written for one of Classes, without the defaults.
func (r *Record) Arguments(class string) (values []value.Value) {
	if p := r.parentNamed(class); p != nil {
		for _, argument := range r.argumentsOf(p) {
			values = append(values, argument.Value)
		}
	}
	return values
}

func (r *Record) argumentsOf(p *parent) []value.Argument {
	arguments := make([]value.Argument, len(p.arguments))
	for i, given := range p.arguments {
		b := binding{span: given.Value, scope: p.caller}
		if p.class != nil && given.Name.IsEmpty() && i < len(p.class.Parameters) {
			b.to = r.typeOf(p.class.Parameters[i].Type, p.class.scope)
		}
		arguments[i] = value.Argument{Value: r.force(&b), Name: p.caller.text(given.Name)}
	}
	return arguments
}

// Instance is part of value.Record. Of an anonymous def it gives the first class.
func (r *Record) Instance() (class string, arguments []value.Argument, isShared bool) {
	switch {
	case r.instance != nil:
		class = r.instance.Text
	case r.definition != nil && len(r.definition.Parents) > 0:
		class = r.around.text(r.definition.Parents[0].Name)
	}
	if p := r.parentNamed(class); p != nil {
		arguments = r.argumentsOf(p)
	}
	return class, arguments, r.instance != nil
}

// build lists the record's layers. It evaluates nothing.
func (r *Record) build() {
	if r.isBuilt {
		return
	}
	r.isBuilt = true
	outside := r.at
	defer func() { r.at = outside }()
	if r.instance != nil {
		r.inherit(r.instance.Text, r.instance.Offset, r.instance.Arguments, r.around)
		return
	}
	r.addLayers(r.definition, r.around)
	for link := r.defms; link != nil && r.Spend(len(link.defm.Parents)); link = link.outer {
		for _, p := range link.defm.Parents[1:] {
			name := link.scope.text(p.Name)
			if r.startsClasses(name, link.scope) || r.template(syntax.Multiclasses, name, link.scope) == nil {
				r.inherit(name, p.Name.Start, p.Arguments, link.scope)
			}
		}
		r.addLets(link.scope.lets)
	}
}

// buildSteps is what adding a class to a record is charged, for its memory.
const buildSteps = 8

func (r *Record) inherit(name string, offset int, arguments []syntax.Argument, caller *scope) {
	r.at = caller.pos(offset)
	class := r.template(syntax.Classes, name, caller)
	switch {
	case class == nil:
		r.lose(value.Unknown{Reason: "the class " + name + " is not defined", Pos: r.at})
	case class.wasDeclared && class.scope.order > caller.order:
		class = nil // It is only declared so far, and has no fields yet.
	case r.Spend(buildSteps) && r.enter():
		r.addLayers(class.Statement, class.open(value.AsString(r), arguments, caller))
		r.leave()
	default:
		r.lose(value.Fail("", value.OverBudget))
	}
	r.parents = append(r.parents, parent{name: name, arguments: arguments, caller: caller, class: class})
}

func (r *Record) lose(cause value.Unknown) {
	r.missing = &cause
	r.missingAt = len(r.layers)
}

// addLayers adds a class or a def, with its parents.
func (r *Record) addLayers(s *syntax.Statement, inner *scope) {
	first := len(r.layers)
	withFields := func(hasBody bool) *scope {
		withFields := inner.inner()
		withFields.fields = &fieldScope{record: r, first: first, end: len(r.layers), hasBody: hasBody}
		return withFields
	}
	for i, p := range s.Parents {
		caller := inner
		if i > 0 && len(p.Arguments) > 0 {
			caller = withFields(false)
		}
		r.inherit(inner.text(p.Name), p.Name.Start, p.Arguments, caller)
	}
	r.addLets(inner.lets)
	if len(s.Body) == 0 {
		return
	}
	if !r.Spend(len(s.Body) / 4) {
		r.lose(value.Fail("", value.OverBudget))
		return
	}
	body := withFields(true)
	for _, item := range s.Body {
		if item.Kind == syntax.Defvar {
			body = body.define(item)
			body.visibleFrom = item.Whole.End
		}
	}
	r.layers = append(r.layers, layer{s.Body, body})
}

func (r *Record) addLets(lets *letChain) {
	first := len(r.layers)
	for ; lets != nil && r.Spend(1); lets = lets.outer {
		r.layers = append(r.layers, layer{lets.let.Parameters, lets.scope})
	}
	slices.Reverse(r.layers[first:])
}

// A fieldScope has the fields that a class or a def can name: those of its parents, and its own so far.
// A field that only a sibling or a derived class declares does not hide an argument or a global.
type fieldScope struct {
	record *Record
	// The parents are record.layers[first:end]. If hasBody is set, the body is the layer after them.
	first, end int
	hasBody    bool
}

func (f *fieldScope) declares(name string, offset int) bool {
	r := f.record
	r.Spend((f.end - f.first) / 8)
	for i := f.first; i < f.end; i++ {
		if len(r.itemsNamed(&r.layers[i], name)) > 0 {
			return true
		}
	}
	if !f.hasBody {
		return false
	}
	own := r.itemsNamed(&r.layers[f.end], name)
	return len(own) > 0 && own[0].Name.Start < offset
}
