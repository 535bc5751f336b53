package cxx

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A need says what a lookup is for.
type need struct {
	typesOnly bool
	arguments int
}

var forType = need{typesOnly: true, arguments: cuse.NotCalled}

func (n need) wants(d solve.Def) bool {
	if d.Kind == symbol.Macro || d.Flags&symbol.Unnamed != 0 || d.Flags&symbol.Hint != 0 && d.Flags&symbol.Imported == 0 && d.Kind != symbol.Enumerator && !floats(d) {
		return false
	}
	return isType(d) || !n.typesOnly && !isConstructor(d) && d.Kind != symbol.Namespace
}

func typesNamed(name string) wire.Lookup {
	return wire.Lookup{Name: name, Want: wire.WantTypes, Syntax: symbol.CFamily}
}

func (n need) table(v *view, name string) *table {
	if n.typesOnly {
		return v.table(typesNamed(name))
	}
	if !v.Prefetch(namedLookup(name)) {
		v.askForPasters(joinedPrefixes(name)) // in the same round
	}
	return v.named(name)
}

// found is the outcome of a lookup.
type found struct {
	// defs are best first. Unless unsure, they are of one entity.
	defs   []solve.Def
	unsure bool
	// guessed says that they are members of a type that is a guess.
	guessed bool
	// owner is the instance of the class that they are members of.
	owner *typ
	// typ is set if the type is known already. settled ends a lookup without defs: the name is a parameter, or the library's.
	typ     *typ
	settled bool
	// blind says that a class which might have the name could not be looked into.
	blind bool
	// qualifier is the end of the scope that the name must be in, if it has not been found.
	qualifier string
}

func (f *found) isSure() bool { return !f.unsure && !f.guessed }

func (f *found) ok() bool { return len(f.defs) > 0 || f.settled }

// lookUpText is lookUp for a name as it is written. It works each out once.
func (v *view) lookUpText(name string, in *scope, n need) found {
	f, known := in.names[question{name, n}]
	if !known {
		if f = v.lookUp(parseName(name), in, n); in.names == nil {
			in.names = map[question]found{}
		}
		if f.ok() || len(v.active) == 0 {
			in.names[question{name, n}] = f
		}
	}
	return f
}

// lookUp finds a name that may be qualified.
func (v *view) lookUp(components []component, in *scope, n need) found {
	isRooted := components[0].name == "" && len(components) > 1
	if isRooted {
		components = components[1:]
	}
	last := len(components) - 1
	needFor := func(i int) need {
		if i < last {
			return forType
		}
		return n
	}
	if components[0].name == cuse.UnknownType || strings.HasPrefix(components[0].name, "decltype") {
		return found{blind: true}
	}
	blind := false
	if !isRooted {
		f := v.inClasses(components[0].name, in, needFor(0))
		if f.ok() {
			return v.descend(f, components, in, n)
		}
		blind = f.blind && last == 0
	}
	// The leading components may be namespaces. They are never looked up themselves: they are in too many files.
	failed := found{blind: blind}
	namespace := ""
	for i, c := range components {
		if i == 1 && namespace == "std" && n.typesOnly {
			return v.descend(found{typ: v.standardType(c, in), settled: true}, components[1:], in, n)
		}
		if f := v.inNamespaces(namespace, c.name, in, isRooted, needFor(i)); f.ok() {
			if f = v.descend(f, components[i:], in, n); f.ok() {
				return f
			}
			failed = f
		}
		if i < last {
			if i == 0 {
				c.name = v.expandAlias(c.name, in)
			}
			namespace = symbol.Join(namespace, c.name)
		}
	}
	if failed.qualifier == "" && !failed.blind && last > 0 {
		failed.qualifier = namespace
	}
	if n.typesOnly && !failed.blind {
		return v.anywhere(components, in, failed)
	}
	return failed
}

// descend follows the components after the first, which has been found.
func (v *view) descend(f found, components []component, in *scope, n need) found {
	for i, c := range components[1:] {
		t := v.typeFrom(f, components[i].argumentsIn(in))
		inner, unsure := n, f.unsure
		if i < len(components)-2 {
			inner = forType
		}
		if f = v.member(t, c.name, inner); !f.ok() {
			if t.isClass() && !f.blind {
				f.qualifier = t.def.Name
			}
			return f
		}
		f.unsure = f.unsure || unsure
	}
	return f
}

// expandAlias returns what a namespace alias in the file stands for, or else the name.
func (v *view) expandAlias(name string, in *scope) string {
	for _, d := range v.InFile(in.file, name) {
		if d.Kind == symbol.Namespace && d.Type != "" {
			return strings.TrimPrefix(d.Type, "::")
		}
	}
	return name
}

// inClasses looks among the template parameters and the members of the classes around a scope.
func (v *view) inClasses(name string, in *scope, n need) found {
	if bare, line, isLocal := cuse.LocalClass(name); isLocal {
		return v.localClass(in.file, bare, func(d solve.Def) bool { return d.Line == line })
	}
	if t, isParameter := v.parameter(name, in.parameters, in.arguments, in, func(i int) int { return i }); isParameter {
		return found{typ: t, settled: true}
	}
	blind := in.lostClass
	for class, depth := in.class, 0; class != nil && depth < deepest; class, depth = v.outerOf(class), depth+1 {
		if t, isParameter := v.classParameter(class, name); isParameter {
			return found{typ: t, settled: true}
		}
		if class != in.class || !in.headOfClass {
			f := v.member(class, name, n)
			if f.ok() {
				return f
			}
			blind = blind || f.blind
		}
		if f := v.beside(class, name); f.ok() {
			return f
		}
	}
	return found{blind: blind}
}

// inNamespaces looks for a name in a namespace, which may be empty, from each of those that a scope sees.
func (v *view) inNamespaces(namespace, name string, in *scope, isRooted bool, n need) found {
	levels := v.levelsIn(in)
	if isRooted {
		levels = levels[len(levels)-1:]
	}
	// A file's own definition is nearly always the one meant, and finding it takes no round.
	own := v.InFile(in.file, name)
	for _, level := range levels {
		var seen []sighting
		for _, d := range own {
			isWhole := d.Role == symbol.Definition && d.Flags&symbol.Specialization == 0 && (d.Kind != symbol.Typedef || d.Type != d.Name)
			isOwn := isWhole && n.wants(d) && accepts(d, n.arguments) && (isType(d) || d.Flags&symbol.Local != 0)
			if !isMember(d) && isIn(level, namespace, d.Scope) && (isOwn || !n.typesOnly && v.isDeclaredByMacro(d)) {
				seen = append(seen, sighting{d, sameFile})
			}
		}
		if len(seen) > 0 && (len(seen[0].Parameters) == 0 || !isType(seen[0].Def)) {
			return v.choose(seen, n)
		}
	}

	t := n.table(v, name)
	anchored := v.anchored(t, name, n)
	var fallback found
	for _, level := range levels {
		var seen []sighting
		for _, outer := range level {
			scope := symbol.Join(outer, namespace)
			had := len(seen)
			// A class is declared ahead in hundreds of files, which matter only if it is defined in none.
			for _, forward := range [...]bool{false, true} {
				if len(seen) == had {
					seen = v.inSight(seen, in, t.byScope[scope], func(d solve.Def) bool {
						return isForward(d) == forward && !isMember(d) && d.Kind != symbol.Field && n.wants(d)
					})
				}
			}
			isDeclared := len(seen) > had
			seen = v.inSight(seen, in, anchored[scope], func(d solve.Def) bool { return n.wants(d) && (!isDeclared || d.Flags&symbol.Hint == 0) })
			_, owner := symbol.Split(scope)
			seen = v.inSight(seen, in, t.unsettled[owner], func(d solve.Def) bool {
				return isType(d) && !isInFunction(d) && symbol.EndsWith(scope, d.Qualifier) && d.File.Path == in.file.Path
			})
		}
		if f := v.choose(seen, n); f.ok() && (len(f.defs) == 0 || accepts(f.defs[0], n.arguments)) {
			return f
		} else if !fallback.ok() {
			fallback = f
		}
	}
	// No overload takes the arguments: a variadic macro is among them, or the function is in their own namespace.
	fallback.unsure = true
	return fallback
}

func isIn(level []string, namespace, scope string) bool {
	return slices.ContainsFunc(level, func(outer string) bool { return symbol.Join(outer, namespace) == scope })
}

// anywhere finds a type that no namespace in sight has, as happens when the using-directive is in a header.
func (v *view) anywhere(components []component, in *scope, failed found) found {
	namespace := ""
	for i, c := range components {
		seen := v.inSight(nil, in, v.table(typesNamed(c.name)).defs, func(d solve.Def) bool {
			return !isMember(d) && d.Role == symbol.Definition && symbol.EndsWith(d.Scope, namespace)
		})
		if len(seen) > 0 {
			f := v.choose(seen, forType)
			isOnly := !slices.ContainsFunc(seen, func(s sighting) bool { return s.Scope != seen[0].Scope })
			if !isOnly && seen[0].nearness < included {
				return failed
			}
			f.unsure = f.unsure || seen[0].nearness < 2
			return v.descend(f, components[i:], in, forType)
		}
		namespace = symbol.Join(namespace, c.name)
	}
	return failed
}
