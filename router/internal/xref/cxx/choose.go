package cxx

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

func (s sighting) isImported() bool { return s.Flags&symbol.Imported != 0 }

// isForeign says whether a symbol is in another project of the repo than the code that may see it.
func (s sighting) isForeign() bool {
	return s.nearness <= 1 && strings.Contains(s.File.Path, "/") && !strings.HasPrefix(s.File.Path, "include/")
}

// choose picks what is most likely meant among the symbols and the using-declarations at one level.
func (v *view) choose(seen []sighting, n need) found {
	sortSightings(seen, n.arguments)
	at := slices.IndexFunc(seen, sighting.isImported)
	if at < 0 {
		return chooseDeclared(seen, n)
	}
	using := seen[at]
	declared := slices.DeleteFunc(seen, sighting.isImported)
	own := chooseDeclared(declared, n)
	if at > 0 && (!isFunction(declared[0].Def) || using.isForeign()) {
		return own
	}
	imported := v.followImport(using.Def, nil, n)
	switch {
	case len(declared) == 0:
		return imported
	case len(imported.defs) > 0 && isFunction(imported.defs[0]) && isFunction(declared[0].Def) && (at > 0 || !declared[0].isForeign()):
		return overloadsOf(own, imported, declared[0].nearness == sameFile, n)
	case at == 0 && imported.ok():
		return imported
	}
	return own
}

// overloadsOf joins a namespace's own functions and those that it imports, which only the types of arguments tell apart.
// The family with more overloads is the more general one, and comes first.
func overloadsOf(own, imported found, prefersOwn bool, n need) found {
	fitting := func(f found) (count int) {
		for _, d := range f.defs {
			count += rank(!accepts(d, n.arguments))
		}
		return count
	}
	switch {
	case fitting(imported) == 0 || own.defs[0].Location() == imported.defs[0].Location():
		return own
	case fitting(own) == 0:
		return imported
	case prefersOwn || fitting(own) >= fitting(imported):
		return found{defs: slices.Concat(own.defs, imported.defs), unsure: true}
	}
	return found{defs: slices.Concat(imported.defs, own.defs), unsure: true}
}

// chooseDeclared picks the entity of the first of some sorted symbols, and those that tie with it.
func chooseDeclared(seen []sighting, n need) found {
	if len(seen) == 0 {
		return found{}
	}
	best := seen[0]
	// A global name in another project's header is as likely one that this file gets from the system.
	f := found{unsure: best.isForeign() && best.Scope == "" && best.Kind != symbol.Class && !floats(best.Def)}
	for _, s := range seen {
		isBound := (s.Flags|best.Flags)&symbol.Local != 0
		switch {
		case solve.CategoryOf(s.Kind) != solve.CategoryOf(best.Kind):
		case s.Scope == best.Scope && (!isBound || s.File.Path == best.File.Path):
			f.defs = append(f.defs, s.Def)
		case s.nearness == best.nearness && accepts(s.Def, n.arguments) && s.Role == best.Role && s.Flags&symbol.Specialization == 0:
			f.defs, f.unsure = append(f.defs, s.Def), true
		}
	}
	return f
}

func (v *view) followImport(d solve.Def, owner *typ, n need) found {
	if !v.enter(d.Symbol) {
		return found{}
	}
	in := v.scopeAround(d)
	if owner.isClass() {
		in = v.scopeOfType(owner)
	}
	f := v.lookUpText(d.Type, in, n)
	v.leave()
	return f
}
