package cxx

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A typ is a class or an enum of the repo, a type of the standard library, or a built-in type. Nil is an unknown type.
type typ struct {
	// def is that of a class or an enum, and variants are the specializations of a template.
	def      solve.Def
	variants []solve.Def
	// standard is the name in namespace std.
	standard  string
	arguments []argument
	// outer is the instance of the class around this one.
	outer *typ
	// pointee is set for a pointer or an array, and nothing else is.
	pointee *typ
	// behindGap marks a base that stands in for its derived class, which the repo lacks.
	behindGap bool
	// guessed says that some name on the way to the type was not sure.
	guessed bool

	inside *scope
	bases  []*typ
}

var builtin = &typ{}

func (t *typ) isClass() bool { return t != nil && t.def.Symbol != nil }

// through returns a type as it is known by way of what was found: a guess, if that is one.
func (t *typ) through(f found) *typ {
	if t == nil || t == builtin || t.guessed || f.isSure() {
		return t
	}
	guess := *t
	guess.guessed, guess.pointee = true, t.pointee.through(f)
	return &guess
}

func pointerTo(t *typ) *typ {
	if t == nil {
		return nil
	}
	return &typ{pointee: t}
}

// An argument of a template is worked out only if it is needed. It has a type, or a text and its scope.
type argument struct {
	known *typ
	text  string
	in    *scope
}

func (v *view) argument(arguments []argument, i int) *typ {
	switch {
	case i >= len(arguments):
		return nil
	case arguments[i].in == nil:
		return arguments[i].known
	}
	return v.typeOf(arguments[i].text, arguments[i].in)
}

// A component is a part of a qualified name.
type component struct {
	name      string
	arguments []string
}

func (c component) argumentsIn(s *scope) []argument {
	var arguments []argument
	for _, text := range c.arguments {
		arguments = append(arguments, argument{text: text, in: s})
	}
	return arguments
}

// parseName cuts a::b<c, d>::e into its components. A leading "::" gives an empty one.
func parseName(text string) []component {
	components := []component{{}}
	start, depth := 0, 0
	for i := 0; i <= len(text); i++ {
		last := &components[len(components)-1]
		switch {
		case i == len(text) || depth == 0 && text[i] == ':':
			if last.name == "" {
				last.name = text[min(start, i):i]
			}
			if i++; i < len(text) {
				components, start = append(components, component{}), i+1
			}
		case text[i] == '<' || text[i] == '(':
			if depth++; depth == 1 {
				last.name, start = text[start:i], i+1
			}
		case text[i] == '>' || text[i] == ')' || text[i] == ',':
			if depth == 1 && i > start {
				last.arguments = append(last.arguments, text[start:i])
			}
			if depth == 1 {
				start = i + 1
			}
			if text[i] != ',' {
				depth = max(depth-1, 0)
			}
		}
	}
	return components
}

func isBuiltin(text string) bool {
	word, _, _ := strings.Cut(text, " ")
	switch word {
	case "void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "true", "false",
		"size_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t", "int8_t", "int16_t", "int32_t", "int64_t":
		return true
	}
	return word != "" && '0' <= word[0] && word[0] <= '9'
}

// typeOf returns the type that a text names in a scope.
func (v *view) typeOf(text string, in *scope) *typ {
	text = strings.TrimSuffix(text, "...")
	if pointee, found := strings.CutSuffix(text, "*"); found {
		return pointerTo(v.typeOf(pointee, in))
	}
	if pointee, found := strings.CutSuffix(text, "[]"); found {
		return v.typeOf(pointee, in)
	}
	switch {
	case isBuiltin(text):
		return builtin
	case text == "" || text == "auto" || text[0] == '?' || strings.HasPrefix(text, "decltype("):
		return nil
	}
	t, known := in.types[text]
	if !known {
		components := parseName(text)
		t = v.typeFrom(v.lookUp(components, in, forType), components[len(components)-1].argumentsIn(in))
		if in.types == nil {
			in.types = map[string]*typ{}
		}
		// What was cut short by a cycle might be found by another way in.
		if t != nil || len(v.active) == 0 {
			in.types[text] = t
		}
	}
	return t
}

// typeFrom returns the type that was found, given the template arguments after its name.
func (v *view) typeFrom(f found, arguments []argument) (t *typ) {
	defer func() { t = t.through(f) }()
	if len(f.defs) == 0 || f.typ != nil && len(arguments) == 0 {
		return f.typ
	}
	switch d := f.defs[0]; {
	case d.Kind == symbol.Typedef:
		return v.declaredType(d, f.owner, arguments)
	case !isType(d):
		return nil
	}
	defs := f.defs
	if defs[0].Role != symbol.Definition {
		if defs = v.definitionsOf(defs); len(defs) == 0 {
			return nil
		}
	}
	t = &typ{def: defs[0], arguments: arguments, outer: f.owner}
	for _, d := range defs[1:] {
		switch {
		case d.Role != symbol.Definition || d.Flags&symbol.Specialization == 0:
		case len(arguments) > 0 && isSpecializedFor(d, arguments[0].text) && !isSpecializedFor(t.def, arguments[0].text):
			t.def, t.variants = d, append(t.variants, t.def)
		case d.File.Path == defs[0].File.Path && len(d.Parameters) > 0:
			t.variants = append(t.variants, d)
		}
	}
	return t
}

func isSpecializedFor(d solve.Def, argument string) bool {
	pattern := parseName("_" + d.Type)[0].arguments
	return d.Flags&symbol.Specialization != 0 && len(d.Parameters) == 0 && len(pattern) > 0 && symbol.BaseName(pattern[0]) == symbol.BaseName(argument)
}

// definitionsOf returns the definitions of a class that some declarations start with.
func (v *view) definitionsOf(declarations []solve.Def) (defs []solve.Def) {
	for _, d := range declarations {
		if d.Role == symbol.Definition && d.Kind != symbol.Typedef {
			defs = append(defs, d)
		}
	}
	first := declarations[0]
	if len(defs) > 0 {
		return defs
	}
	_, owner := symbol.Split(first.Scope)
	types := v.table(typesNamed(first.Name))
	for _, d := range slices.Concat(types.unsettled[owner], types.byScope[first.Scope]) {
		if d.Kind != symbol.Typedef && v.Within(d.File.Repos) && v.identify(d).Entity == v.identify(first).Entity {
			defs = append(defs, d)
		}
	}
	return defs
}

// declaredType returns the type of a variable, a function's result, or what an alias stands for.
// owner is the instance that the symbol was found in, and arguments are those of the symbol's own template.
func (v *view) declaredType(d solve.Def, owner *typ, arguments []argument) *typ {
	if d.Kind == symbol.Enumerator {
		return builtin
	}
	if !v.enter(d.Symbol) {
		return nil
	}
	var in *scope
	if owner.isClass() && owner.def.File.Path == d.File.Path {
		in = v.scopeOfType(owner)
	} else {
		in = v.scopeAround(d)
	}
	if len(d.Parameters) > 0 {
		in = in.nested()
		in.parameters, in.arguments = d.Parameters, arguments
	}
	t := v.typeOf(d.Type, in)
	v.leave()
	return t
}

// parameter looks a name up among a template's parameters. position maps a parameter to its argument.
func (v *view) parameter(name string, parameters []string, arguments []argument, in *scope, position func(i int) int) (t *typ, isParameter bool) {
	for i, parameter := range parameters {
		own, byDefault, _ := strings.Cut(parameter, "=")
		if own != name {
			continue
		}
		if at := position(i); at >= 0 && at < len(arguments) {
			return v.argument(arguments, at), true
		}
		// Inside the template itself, a default says nothing.
		if len(arguments) == 0 || strings.Contains(byDefault, name) || len(v.active) >= deepest {
			return nil, true
		}
		v.active = append(v.active, nil)
		t = v.typeOf(byDefault, in)
		v.leave()
		return t, true
	}
	return nil, false
}

// classParameter looks a name up among the parameters of one instance.
func (v *view) classParameter(t *typ, name string) (*typ, bool) {
	if len(t.def.Parameters) == 0 {
		return nil, false
	}
	stars := 0
	bound, isParameter := v.parameter(name, t.def.Parameters, t.arguments, v.scopeOfType(t), func(i int) int {
		if t.def.Flags&symbol.Specialization == 0 {
			return i
		}
		for at, pattern := range parseName("_" + t.def.Type)[0].arguments {
			if bare := strings.TrimRight(pattern, "*."); bare == name {
				stars = strings.Count(pattern, "*")
				return at
			}
		}
		return -1
	})
	if stars > 0 && bound != nil && bound.pointee != nil {
		bound = bound.pointee
	}
	return bound, isParameter
}

// basesOf returns the direct bases of a class. One that is unknown is nil.
func (v *view) basesOf(t *typ) []*typ {
	if t.bases != nil || len(t.def.Bases) == 0 || !v.enter(t.def.Symbol) {
		return t.bases
	}
	head := v.scopeOfType(t).nested()
	head.headOfClass = true
	bases := make([]*typ, len(t.def.Bases))
	for i, written := range t.def.Bases {
		if bases[i] = v.typeOf(written, head); bases[i] == nil {
			bases[i] = v.generatedBase(written, head)
		}
	}
	v.leave()
	t.bases = bases
	return bases
}
