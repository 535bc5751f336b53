package tablegen

import "slices"

// A record is a def or an instance of a class. Its fields are worked out one by one, when asked for.
type record struct {
	name string
	// definition, around and defms are the def, its scope and the defms that led to it, until layers are built.
	definition *Statement
	around     *scope
	defms      *defmChain
	// layers set the fields, later ones winning: classes, the lets around a def, its body, and then
	// each defm's classes and the lets around it.
	layers []layer
	// classes are the names of the record's superclasses. If isOpen is set, one was not found and the list is partial.
	classes []string
	isOpen  bool
	fields  map[string]value
}

type layer struct {
	items []*Statement
	scope *scope
}

// A defmChain is the defms that lead to a def, innermost first.
type defmChain struct {
	defm  *Statement
	scope *scope
	outer *defmChain
}

// bindArguments opens the scope of a class or multiclass.
func (e *evaluator) bindArguments(inner *scope, template *Statement, arguments []Argument, caller *scope) *scope {
	if !e.spend(len(template.Parameters) * (1 + len(arguments)/8)) {
		return inner
	}
	for i, parameter := range template.Parameters {
		name := inner.file.Source(parameter.Name)
		given := i
		if i >= len(arguments) || !arguments[i].Name.IsEmpty() {
			given = slices.IndexFunc(arguments, func(a Argument) bool { return caller.file.textEquals(a.Name, name) })
		}
		if given >= 0 {
			inner = inner.bindLazily(name, arguments[given].Value, caller)
		} else {
			inner = inner.bindLazily(name, parameter.Value, inner)
		}
	}
	return inner
}

func (e *evaluator) inherit(r *record, className string, arguments []Argument, caller *scope) {
	file, class := e.lookup(Classes, className, caller.file)
	if class == nil || e.depth == maxDepth || !e.spend(1) {
		r.isOpen = true
		return
	}
	e.depth++
	r.classes = append(r.classes, className)
	inner := &scope{file: file, self: r, name: "NAME", value: stringValue(r.name)}
	e.addLayers(r, class, e.bindArguments(inner, class, arguments, caller))
	e.depth--
}

func (e *evaluator) addLayers(r *record, s *Statement, inner *scope) {
	for _, parent := range s.Parents {
		e.inherit(r, inner.file.Source(parent.Name), parent.Arguments, inner)
	}
	r.addLetsAround(s, inner)
	if !e.spend(len(s.Body) / 4) {
		r.isOpen = true
		return
	}
	body := &scope{outer: inner, file: inner.file, self: r}
	for _, item := range s.Body {
		if item.Kind == Defvar {
			body = body.define(item)
		}
	}
	r.layers = append(r.layers, layer{s.Body, body})
}

func (r *record) addLetsAround(s *Statement, inner *scope) {
	first := len(r.layers)
	for let := s.Within(Let); let != nil; let = let.Within(Let) {
		r.layers = slices.Insert(r.layers, first, layer{let.Parameters, inner})
	}
}

func (e *evaluator) complete(r *record) {
	definition := r.definition
	if definition == nil {
		return
	}
	r.definition = nil
	e.addLayers(r, definition, r.around)
	for link := r.defms; link != nil && e.spend(len(link.defm.Parents)); link = link.outer {
		file := link.scope.file
		for _, parent := range link.defm.Parents[1:] {
			if _, multiclass := e.lookup(Multiclasses, file.Source(parent.Name), file); multiclass == nil {
				e.inherit(r, file.Source(parent.Name), parent.Arguments, link.scope)
			}
		}
		r.addLetsAround(link.defm, link.scope)
	}
}

func (e *evaluator) field(r *record, name string) (v value, found bool) {
	v, found = r.fields[name]
	if found {
		return v, true
	}
	e.complete(r)
	for _, layer := range slices.Backward(r.layers) {
		if !e.spend(1 + len(layer.items)/8) {
			break
		}
		for _, item := range slices.Backward(layer.items) {
			if item.Kind == Defvar || !layer.scope.file.textEquals(item.Name, name) {
				continue
			}
			if r.fields == nil {
				r.fields = map[string]value{}
			}
			// A field that depends on itself finds this.
			r.fields[name] = value{}
			r.fields[name] = e.evaluateSpan(item.Value, layer.scope)
			return r.fields[name], true
		}
	}
	return value{}, false
}

func (e *evaluator) isA(v value, class string) value {
	if v.kind != reference {
		return value{}
	}
	e.complete(v.record)
	if is := slices.Contains(v.record.classes, class); is || !v.record.isOpen {
		return truthValue(is)
	}
	return value{}
}
