package cxx

import (
	"math"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A resolution is what a use means.
type resolution struct {
	found
	use *cuse.Use
	in  *scope
	// declared says that the use is the very name of defs[0].
	declared bool
}

// isOpen says whether nothing was found, so that whatever fits may be meant.
func (r *resolution) isOpen() bool { return len(r.defs) == 0 && (!r.settled || r.qualifier != "") }

func (r *resolution) isMemberAccess() bool {
	return len(r.use.Path) > 0 && r.use.Path[len(r.use.Path)-1].Op != cuse.Name
}

// resolve works out a use in a file of the C family.
func (v *view) resolve(file *solve.File, use *cuse.Use) resolution {
	r := resolution{use: use}
	if use.Form == cuse.Local {
		r.settled = true
		return r
	}
	own := v.InFile(file, use.Name)
	for _, d := range own {
		if d.Line == use.Line && d.Column == use.Column && len(v.identify(d).scopes) > 0 {
			r.defs, r.declared = []solve.Def{d}, true
			return r
		}
	}
	r.in = v.scopeAt(file, use.Scope, use.Line, use.Usings...)
	if len(use.Path) == 0 {
		r.blind = true
		return r
	}
	last := use.Path[len(use.Path)-1]
	isBare := last.Op == cuse.Name && last.Text == use.Name
	macro := func() found {
		line := use.Line
		if use.InMacro || use.Form == cuse.Conditional {
			line = math.MaxInt
		}
		return v.macro(use.Name, r.in, line, use.Arguments != cuse.NotCalled || use.Form == cuse.Conditional)
	}
	if use.Form == cuse.Conditional {
		r.found = macro()
		return r
	}
	if isBare && slices.ContainsFunc(own, func(d solve.Def) bool { return d.Kind == symbol.Macro && d.Line <= use.Line }) {
		if r.found = macro(); r.ok() {
			return r
		}
	}

	n, in := need{arguments: use.Arguments}, r.in
	if use.Form == cuse.Base || use.Form == cuse.Qualifying {
		n = forType
	}
	if use.Form == cuse.Base && in.class != nil {
		in = in.nested()
		in.headOfClass = true
	}
	if use.Form == cuse.Qualifying {
		if r.found = v.namespace(last.Text, in); r.ok() {
			return r
		}
	}
	r.found = v.meaning(use.Path, in, n)
	if isBare && (!r.ok() || r.unsure) {
		if f := macro(); f.ok() {
			r.found = f
		}
	}
	if n.typesOnly && r.settled && len(r.defs) == 0 && !isBare {
		r.qualifier = "std"
	}
	r.blind = r.blind || use.InMacro || isFragment(file)
	return r
}

// namespace finds the namespace that a qualifier names, unless a class in the scope has that name.
func (v *view) namespace(written string, in *scope) found {
	components := parseName(written)
	name := components[len(components)-1].name
	if f := v.inClasses(components[0].name, in, forType); f.ok() {
		return found{}
	}
	outer, _ := symbol.Split(strings.TrimPrefix(written, "::"))
	for _, level := range v.levelsIn(in) {
		for _, namespace := range level {
			defs := v.named(name).byScope[symbol.Join(namespace, outer)]
			for _, d := range defs {
				if d.File.Test && d.File.Path != in.file.Path || !v.Repos().Intersects(d.File.Repos) || v.nearness(in, d.File) == outOfSight {
					continue
				}
				if isType(d) && v.Within(d.File.Repos) {
					return found{}
				}
				if d.Kind == symbol.Namespace && v.Within(d.File.Repos) {
					return found{defs: []solve.Def{d}}
				}
			}
		}
	}
	return found{}
}

// fits says whether a use that has not been resolved may be one of a symbol.
func (v *view) fits(r *resolution, d solve.Def, id *identity) bool {
	switch use := r.use; {
	case d.File.Syntax != symbol.CFamily || !accepts(d, use.Arguments) && d.Role == symbol.Declaration || isConstructor(d):
		return false
	case use.Form == cuse.Conditional:
		return d.Kind == symbol.Macro
	case (use.Form == cuse.Base || use.Form == cuse.Qualifying) && id.Category == symbol.Other:
		return false
	case id.Path != "" && v.nearness(r.in, d.File) == outOfSight:
		return false
	case isInFunction(d) && !v.sharesFunction(d, r.in.file, use.Line):
		return false
	case r.isMemberAccess() && id.kind != symbol.Method && id.kind != symbol.Field && (id.kind != symbol.Enumerator || !isMember(d)):
		return false
	case r.qualifier == "std":
		// The library opens its namespace with a macro.
		return symbol.EndsWith(id.scopes[0], "std") || id.scopes[0] == "" && !isSource(d.File)
	case r.qualifier != "":
		return isQualifiedBy(d, id, r.qualifier)
	}
	return r.blind || r.isMemberAccess() || !isMember(d)
}

func isQualifiedBy(d solve.Def, id *identity, qualifier string) bool {
	return slices.ContainsFunc(id.scopes, func(scope string) bool {
		return symbol.EndsWith(scope, qualifier) || d.Kind == symbol.Enumerator && qualifier != "::" && symbol.EndsWith(symbol.Join(scope, d.Type), qualifier)
	})
}
