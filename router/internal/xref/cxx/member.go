package cxx

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// ownMembers returns the symbols of a name that are in the text of a class.
func (v *view) ownMembers(class solve.Def, name string) []solve.Def {
	return slices.DeleteFunc(v.InFile(class.File, name), func(d solve.Def) bool {
		if d.Line < class.FirstLine || d.Line > class.LastLine {
			return true
		}
		if class.Kind == symbol.Enum && class.Flags&symbol.Scoped == 0 {
			return d.Kind != symbol.Enumerator
		}
		outer, own := symbol.Split(d.Scope)
		return own != class.Name || outer != class.Scope
	})
}

// includedMembers returns the symbols of a name that a class gets from the fragments which it includes.
func (v *view) includedMembers(class solve.Def, name string, n need) (members []solve.Def) {
	o := v.outline(class.File)
	if !o.hasIncluders {
		for included := range o.includes() {
			if symbol.IsFragment(included) {
				o.includers = o.reader.Includers()
				break
			}
		}
		o.hasIncluders = true
	}
	if !slices.ContainsFunc(o.includers, func(hint symbol.Symbol) bool {
		return class.FirstLine <= hint.Line && hint.Line <= class.LastLine && (!n.typesOnly || hint.Kind != symbol.Enumerator)
	}) {
		return nil
	}
	scope := class.QualifiedName()
	if class.Kind == symbol.Enum && class.Flags&symbol.Scoped == 0 {
		scope = class.Scope
	}
	for _, d := range v.anchored(n.table(v, name), name, n)[scope] {
		if n.wants(d) && v.includes(class.File, d.File) {
			members = append(members, d)
		}
	}
	if len(members) == 0 && !n.typesOnly {
		return v.pastedMembers(class, o.includers, name)
	}
	return members
}

// anchored returns a table's symbols that are in fragments, by the scopes that include them.
func (v *view) anchored(t *table, name string, n need) map[string][]solve.Def {
	byScope, known := v.anchors[t]
	if known {
		return byScope
	}
	defs := v.Present(t.fragments)
	if !n.typesOnly {
		defs = append(defs, v.Present(v.pasted(name, joinedPrefixes(name), ""))...)
	}
	for _, d := range defs {
		v.Prefetch(namedLookup(symbol.IncluderOf(d.File.Path))) // all in one round
	}
	byScope = map[string][]solve.Def{}
	for _, d := range defs {
		for _, scope := range v.identify(d).scopes {
			byScope[scope] = append(byScope[scope], d)
		}
	}
	v.anchors[t] = byScope
	return byScope
}

// member finds a name in a class or in its bases.
func (v *view) member(t *typ, name string, n need) found {
	var visited []*symbol.Symbol
	f := v.memberOf(t, name, n, &visited)
	f.guessed = f.guessed || t != nil && t.guessed
	return f
}

func (v *view) memberOf(t *typ, name string, n need, visited *[]*symbol.Symbol) found {
	switch {
	case t == nil || t.pointee != nil:
		return found{blind: true}
	case t.standard != "":
		return v.standardMember(t, name)
	case !t.isClass():
		return found{blind: true}
	case len(*visited) > deepest || slices.Contains(*visited, t.def.Symbol):
		return found{}
	}
	*visited = append(*visited, t.def.Symbol)
	if name == t.def.Name {
		return found{defs: append([]solve.Def{t.def}, t.variants...), typ: t, owner: t.outer}
	}
	if f := v.declaredMember(t, name, n); f.ok() {
		return f
	}
	if members := v.includedMembers(t.def, name, n); len(members) > 0 {
		return found{defs: members, owner: t}
	}
	var missed found
	for _, base := range v.basesOf(t) {
		f := v.memberOf(base, name, n, visited)
		if f.ok() {
			f.guessed = f.guessed || base.guessed
			return f
		}
		missed.blind = missed.blind || f.blind || base.behindGap
	}
	for _, variant := range t.variants {
		if f := v.memberOf(&typ{def: variant, arguments: t.arguments, outer: t.outer}, name, n, visited); f.ok() {
			return f
		}
	}
	return missed
}

// declaredMember finds a name in the text of a class, and follows a using-declaration if no member there fits.
func (v *view) declaredMember(t *typ, name string, n need) found {
	var own, imports []solve.Def
	for _, d := range v.ownMembers(t.def, name) {
		switch {
		case !n.wants(d) && (n.typesOnly || !v.isDeclaredByMacro(d)):
		case d.Flags&symbol.Imported != 0:
			imports = append(imports, d)
		default:
			own = append(own, d)
		}
	}
	slices.SortStableFunc(own, func(a, b solve.Def) int {
		return 2*(rank(accepts(a, n.arguments))-rank(accepts(b, n.arguments))) + rank(!isType(a)) - rank(!isType(b))
	})
	if len(own) == 0 || !accepts(own[0], n.arguments) {
		for _, d := range imports {
			if f := v.followImport(d, t, n); f.ok() {
				return f
			}
		}
	}
	return found{defs: own, owner: t}
}
