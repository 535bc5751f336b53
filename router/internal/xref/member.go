package xref

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/symbol"
)

// ownMembers returns the symbols of a name that are in the text of a class.
func (v *View) ownMembers(class Def, name string) []Def {
	return slices.DeleteFunc(v.InFile(class.File, name), func(d Def) bool {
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
func (v *View) includedMembers(class Def, name string, n need) (members []Def) {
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
func (v *View) anchored(t *table, name string, n need) map[string][]Def {
	byScope, known := v.anchors[t]
	if known {
		return byScope
	}
	defs := v.Present(v.fragments(t, name, n))
	for _, d := range defs {
		v.index.table(namedLookup(symbol.IncluderOf(d.File.Path))) // all in one round
	}
	byScope = map[string][]Def{}
	for _, d := range defs {
		for _, scope := range v.identify(d).scopes {
			byScope[scope] = append(byScope[scope], d)
		}
	}
	v.anchors[t] = byScope
	return byScope
}

// fragments returns the symbols of a name that are in fragments, or that a macro pastes together from one's arguments.
func (v *View) fragments(t *table, name string, n need) []Def {
	// Pasting takes a round to rule out, so it is tried only for a name that is unknown, or some other enum's too.
	isKnown := len(t.byScope)+len(t.unsettled)+len(t.macros) > 0
	if n.typesOnly || isKnown && !slices.ContainsFunc(t.defs, func(d Def) bool { return d.Kind == symbol.Enumerator }) {
		return t.fragments
	}
	return slices.Concat(t.fragments, v.pasted(name))
}

// pasted returns hints, under the whole name, for the arguments that a prefix such as TAG_ makes into it.
func (v *View) pasted(name string) (defs []Def) {
	const longestPrefix = 24
	var prefixes []string
	for i := 1; i < min(len(name)-1, longestPrefix); i++ {
		if name[i] == '_' {
			prefixes = append(prefixes, name[:i+1])
			v.index.table(namedLookup(symbol.PrefixOf(name[:i+1]))) // all in one round
		}
	}
	for _, prefix := range prefixes {
		pasters := v.named(symbol.PrefixOf(prefix)).defs
		if len(pasters) == 0 {
			continue
		}
		for _, d := range v.named(name[len(prefix):]).fragments {
			if d.Flags&symbol.Hint != 0 && slices.ContainsFunc(pasters, func(p Def) bool {
				return p.File.Path == d.File.Path || p.Type != "" && strings.HasSuffix(d.File.Path, p.Type)
			}) {
				defs = append(defs, d.withPrefix(prefix))
			}
		}
	}
	return defs
}

// member finds a name in a class or in its bases.
func (v *View) member(t *typ, name string, n need) found {
	var visited []*symbol.Symbol
	f := v.memberOf(t, name, n, &visited)
	f.guessed = f.guessed || t != nil && t.guessed
	return f
}

func (v *View) memberOf(t *typ, name string, n need, visited *[]*symbol.Symbol) found {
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
		return found{defs: append([]Def{t.def}, t.variants...), typ: t, owner: t.outer}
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
func (v *View) declaredMember(t *typ, name string, n need) found {
	var own, imports []Def
	for _, d := range v.ownMembers(t.def, name) {
		switch {
		case !n.wants(d) && (n.typesOnly || !v.isDeclaredByMacro(d)):
		case d.Flags&symbol.Imported != 0:
			imports = append(imports, d)
		default:
			own = append(own, d)
		}
	}
	slices.SortStableFunc(own, func(a, b Def) int {
		return 2*(rank(a.accepts(n.arguments))-rank(b.accepts(n.arguments))) + rank(!a.isType()) - rank(!b.isType())
	})
	if len(own) == 0 || !own[0].accepts(n.arguments) {
		for _, d := range imports {
			if f := v.followImport(d, t, n); f.ok() {
				return f
			}
		}
	}
	return found{defs: own, owner: t}
}
