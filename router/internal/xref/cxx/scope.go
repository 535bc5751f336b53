package cxx

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A scope is a place that names are looked up from.
type scope struct {
	file *solve.File
	// host is the file that includes a fragment.
	host *solve.File
	// class is the innermost one around, if any. lostClass says that there is one, which could not be found.
	class     *typ
	lostClass bool
	// headOfClass hides the class's members, though not its parameters, as from its list of bases.
	headOfClass bool
	namespace   string
	// usings are those inside a function.
	usings []string
	// parameters and arguments are those of a function or alias template.
	parameters []string
	arguments  []argument

	levels [][]string
	types  map[string]*typ
	names  map[question]found
}

type question struct {
	name string
	need need
}

// nested returns a copy that has worked nothing out yet.
func (s *scope) nested() *scope {
	inner := *s
	inner.types, inner.names = nil, nil
	return &inner
}

type contextKey struct {
	file   wire.FileID
	scope  cuse.Scope
	usings string
	// classLine tells a template's specializations apart.
	classLine int
}

// scopeAt returns the scope that a use or a symbol on some line is in.
func (v *view) scopeAt(file *solve.File, at cuse.Scope, line int, usings ...string) *scope {
	key := contextKey{file: file.FileID, scope: at, usings: strings.Join(usings, " ")}
	var class solve.Def
	if at.Name != at.Namespace {
		outer, name := symbol.Split(at.Name)
		for _, d := range v.InFile(file, name) {
			isAround := d.Scope == outer && line <= d.LastLine
			switch {
			case d.Role != symbol.Definition || d.FirstLine > line:
				continue
			case isFunction(d) && isAround: // around a local class
				return v.scopeAround(d)
			case d.Kind != symbol.Class && d.Kind != symbol.Enum:
				continue
			}
			if isAround {
				class, key.classLine = d, d.Line
				break
			}
			// A qualifier has lost its template arguments, but a specialization's members mostly follow it.
			if d.Flags&symbol.Specialization != 0 && !isInFunction(d) && at.Qualifier != "" && symbol.EndsWith(d.QualifiedName(), at.Qualifier) {
				class, key.classLine = d, d.Line
			}
		}
	}
	if s := v.contexts[key]; s != nil {
		return s
	}
	s := &scope{file: file, namespace: at.Namespace, usings: usings}
	if isFragment(file) {
		v.adoptHost(s, at)
	}
	switch {
	case class.Symbol != nil:
		s.class = &typ{def: class}
		if at.Qualifier != "" || class.Qualifier != "" {
			s.namespace = v.scopeOfType(s.class).namespace
		}
	case at.Qualifier != "":
		v.enterQualifier(s, at.Qualifier)
	}
	v.contexts[key] = s
	return s
}

// adoptHost lets a fragment see what the file that includes it sees.
func (v *view) adoptHost(s *scope, at cuse.Scope) {
	includers := v.includersOf(s.file)
	if len(includers) == 0 {
		return
	}
	// A list that many files include is in the scope of none of them.
	if slices.ContainsFunc(includers, func(d solve.Def) bool { return d.File.Path != includers[0].File.Path }) && at.Name == "" && !s.file.Generated {
		return
	}
	host := includers[max(slices.IndexFunc(includers, isMember), 0)]
	if s.host = host.File; at.Namespace != "" || isFragment(host.File) {
		return
	}
	if s.namespace = host.Namespace; at.Name == "" {
		around := v.scopeAround(host)
		s.class, s.lostClass, s.namespace = around.class, around.lostClass, around.namespace
	}
}

// enterQualifier moves a scope into the class or the namespace that a definition is qualified with.
func (v *view) enterQualifier(s *scope, qualifier string) {
	if class := v.typeOf(qualifier, s.nested()); class.isClass() {
		s.class, s.namespace = class, v.scopeOfType(class).namespace
		return
	}
	// It is a namespace, or a class that the repo lacks.
	s.lostClass, s.usings = true, append(slices.Clone(s.usings), qualifier)
}

// scopeAround returns the scope that a symbol is declared in.
func (v *view) scopeAround(d solve.Def) *scope {
	return v.scopeAt(d.File, cuse.Scope{Name: d.Scope, Namespace: d.Namespace, Qualifier: d.Qualifier}, d.Line)
}

// scopeOfType returns the scope inside one instance of a class.
func (v *view) scopeOfType(t *typ) *scope {
	if t.inside == nil {
		around := cuse.Scope{Name: t.def.Namespace, Namespace: t.def.Namespace}
		s := v.scopeAt(t.def.File, around, t.def.Line).nested()
		if (t.def.Qualifier != "" || isInFunction(t.def)) && v.enter(t.def.Symbol) {
			if isInFunction(t.def) {
				s = v.scopeAround(t.def).nested()
			} else if outer := v.outerOf(t); outer != nil {
				s.namespace = v.scopeOfType(outer).namespace
			} else {
				s.usings = []string{t.def.Qualifier}
			}
			v.leave()
		}
		s.class, s.levels = t, nil
		t.inside = s
	}
	return t.inside
}

// outerOf returns the class around another, if any.
func (v *view) outerOf(t *typ) *typ {
	if t.outer == nil && isMember(t.def) && v.enter(t.def.Symbol) {
		t.outer = v.scopeAround(t.def).class
		v.leave()
	}
	return t.outer
}

// levelsIn returns the namespaces that a scope sees, innermost first.
func (v *view) levelsIn(s *scope) [][]string {
	if s.levels == nil {
		usings := v.outline(s.file).usings
		if s.host != nil {
			usings = slices.Concat(v.outline(s.host).usings, usings)
		}
		s.levels = levelsOf(s.namespace, usings, s.usings)
	}
	return s.levels
}

// levelsOf lists each namespace from the given one outwards, with those that using-directives add to it.
// What a directive names is not looked up: every reading is listed, and those that do not exist are empty.
func levelsOf(namespace string, usings []symbol.Using, inFunction []string) [][]string {
	const mostUsed = 64
	var levels [][]string
	for ; ; namespace, _ = symbol.Split(namespace) {
		if levels = append(levels, []string{namespace}); namespace == "" {
			break
		}
	}
	var used []string
	use := func(level int, name string) {
		isPlain := !strings.Contains(name, "::")
		var readings []string
		for _, outer := range levels[level:] {
			readings = append(readings, symbol.Join(outer[0], name))
		}
		for _, outer := range used {
			if isPlain || !strings.Contains(outer, "::") && !strings.HasPrefix(name, outer+"::") {
				readings = append(readings, symbol.Join(outer, name))
			}
		}
		for _, reading := range readings {
			if len(used) < mostUsed && !slices.Contains(used, reading) {
				used = append(used, reading)
				// The names appear in the innermost namespace that is around both the directive and them.
				at := level
				for at < len(levels)-1 && !strings.HasPrefix(reading, levels[at][0]+"::") {
					at++
				}
				levels[at] = append(levels[at], reading)
			}
		}
	}
	for _, using := range usings[:min(len(usings), mostUsed)] {
		if level := slices.IndexFunc(levels, func(l []string) bool { return l[0] == using.Scope }); level >= 0 {
			use(level, using.Namespace)
		}
	}
	for _, name := range inFunction {
		use(0, name)
	}
	return levels
}
