package cxx

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A link leads to a base class or an overridden method.
type link struct {
	solve.Def
	sure bool
}

// directBases returns the classes that a class derives from, aliases resolved.
func (v *view) directBases(class solve.Def) (links []link) {
	for _, base := range v.basesOf(&typ{def: class}) {
		if base.isClass() {
			links = append(links, link{base.def, !base.behindGap && !base.guessed})
			// Which specialization is meant is not worked out, so the primary template stands for them all.
			for _, variant := range base.variants {
				if variant.Flags&symbol.Specialization == 0 {
					links[len(links)-1].Def = variant
				}
			}
		}
	}
	return links
}

// directlyOverridden returns the nearest virtual method with a method's signature along each of its class's bases.
func (v *view) directlyOverridden(method solve.Def) []link {
	if declaration := v.identify(method).declaration; declaration.Symbol != nil {
		method = declaration
	}
	links, known := v.overridden[method.Location()]
	if known || method.Flags&symbol.Static != 0 || isConstructor(method) || !v.enter(method.Symbol) {
		return links
	}
	var visited []*symbol.Symbol
	var search func(class *typ, isGuess bool)
	search = func(class *typ, isGuess bool) {
		for _, base := range v.basesOf(class) {
			if !base.isClass() || len(visited) > deepest || slices.Contains(visited, base.def.Symbol) {
				continue
			}
			visited = append(visited, base.def.Symbol)
			if above := v.overriddenIn(base.def, method); above.Symbol != nil {
				links = append(links, link{above.Def, above.sure && !isGuess && !base.guessed})
			} else {
				search(base, isGuess || base.guessed)
			}
		}
	}
	if class := v.scopeAround(method).class; class != nil {
		search(class, class.guessed)
	}
	if len(links) == 0 && method.Flags&symbol.Overrides != 0 {
		links = v.maybeOverridden(method)
	}
	v.leave()
	v.overridden[method.Location()] = links
	return links
}

// overriddenIn returns the method of one class that another would override.
// Parameters may be spelled differently through aliases, so a method with as many of them is a fair guess.
func (v *view) overriddenIn(class, method solve.Def) (best link) {
	name := method.Name
	if name[0] == '~' {
		name = "~" + class.Name
	}
	for _, d := range v.ownMembers(class, name) {
		same, own := d.Signature, method.Signature
		if d.Kind != symbol.Method || same.Accepted != own.Accepted || (same.Hash^own.Hash)&symbol.ConstMethod != 0 {
			continue
		}
		isSure := true
		if d.Flags&symbol.Virtual == 0 {
			// It is virtual only if it overrides another, which may be a guess.
			above := v.directlyOverridden(d)
			if len(above) == 0 {
				continue
			}
			isSure = method.Flags&symbol.Overrides != 0 || slices.ContainsFunc(above, func(l link) bool { return l.sure })
		}
		if same.Hash == own.Hash {
			return link{d, isSure}
		}
		isTaken := slices.ContainsFunc(v.InFile(method.File, method.Name), func(other solve.Def) bool {
			return other.Scope == method.Scope && other.Signature.Hash == same.Hash
		})
		if best.Symbol == nil && !isTaken {
			best = link{d, method.Flags&symbol.Overrides != 0}
		}
	}
	return best
}

// maybeOverridden returns the virtual methods in sight with the signature of one that says it overrides,
// though its bases do not show what: one of them is missing, or is a template's parameter.
func (v *view) maybeOverridden(method solve.Def) (links []link) {
	const most = 4
	seen := v.inSight(nil, v.scopeAround(method), v.named(method.Name).defs, func(d solve.Def) bool {
		return d.Kind == symbol.Method && d.Flags&(symbol.Virtual|symbol.Overrides) == symbol.Virtual && d.Signature.Hash == method.Signature.Hash
	})
	sortSightings(seen, cuse.NotCalled)
	for _, s := range seen[:min(len(seen), most)] {
		links = append(links, link{Def: s.Def})
	}
	return links
}

// allOverridden returns the methods that one overrides, directly or not, nearest first.
func (v *view) allOverridden(method solve.Def) []link {
	links := slices.Clone(v.directlyOverridden(method))
	for i := 0; i < len(links) && len(links) < deepest; i++ {
		for _, above := range v.directlyOverridden(links[i].Def) {
			links = append(links, link{above.Def, above.sure && links[i].sure})
		}
	}
	return links
}
