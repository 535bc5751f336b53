package eval

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

// A template is a class, a deftype or a multiclass, in the scope that defines it.
type template struct {
	*syntax.Statement
	scope *scope
	// wasDeclared is set for a class that has an earlier forward declaration.
	wasDeclared bool
	// parameters has the index of each by name, once one has been looked for.
	parameters map[string]int
}

// A frame has the arguments of one use of a template. Most are never needed, so each is bound when it is first named.
type frame struct {
	template  *template
	arguments []syntax.Argument
	// caller is the scope of the arguments, and inner that of the defaults.
	caller, inner *scope
	bindings      []*binding
}

// open returns the scope inside a class or a multiclass, with NAME and the template arguments.
func (t *template) open(name value.Value, arguments []syntax.Argument, caller *scope) *scope {
	inner := t.scope.bind("NAME", name)
	inner.order = caller.order
	inner.loops = caller.loops
	inner.isLocal = true
	if len(t.Parameters) > 0 {
		inner.frame = &frame{template: t, arguments: arguments, caller: caller, inner: inner}
	}
	return inner
}

// argument returns the template argument that a name means at a place, or nil.
func (e *evaluator) argument(f *frame, name string, use syntax.Pos) *binding {
	t := f.template
	if t.parameters == nil {
		t.parameters = make(map[string]int, len(t.Parameters))
		for i, parameter := range t.Parameters {
			t.parameters[t.scope.text(parameter.Name)] = i
		}
	}
	// A default value sees only the parameters before it.
	i, exists := t.parameters[name]
	if !exists || use.Source == t.scope.source && use.Offset < t.Parameters[i].Whole.End {
		return nil
	}
	if f.bindings == nil {
		e.Spend(len(t.Parameters) / 4)
		f.bindings = make([]*binding, len(t.Parameters))
	}
	if f.bindings[i] == nil {
		f.bindings[i] = e.bindArgument(f, i, name)
	}
	return f.bindings[i]
}

func (e *evaluator) bindArgument(f *frame, i int, name string) *binding {
	inner := f.inner
	parameter := f.template.Parameters[i]
	e.Spend(2 + len(f.arguments)/8)
	given := i
	if i >= len(f.arguments) || !f.arguments[i].Name.IsEmpty() {
		given = slices.IndexFunc(f.arguments, func(a syntax.Argument) bool { return f.caller.source.Spells(a.Name, name) })
	}
	b := &binding{span: parameter.Value, scope: inner, to: e.typeOf(parameter.Type, inner)}
	switch {
	case given >= 0:
		b.span = f.arguments[given].Value
		b.scope = f.caller
	case parameter.Value.IsEmpty():
		b.value = value.Unknown{Reason: "the argument " + name + " is not given", Pos: inner.pos(parameter.Name.Start)}
	}
	return b
}
