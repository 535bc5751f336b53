package cxx

import (
	"context"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/profile"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A baseGraph relates classes by their bare names, so it has every true edge and some others.
type baseGraph struct {
	// reaches has the classes that may be, or be below, a wanted one.
	reaches map[string]bool
	derived map[string][]string
	// seen has the names that have been looked up.
	seen map[string]bool
	// isRough is for ruling names out quickly. It leaves out the classes of tests, which reuse every name, and takes
	// a name with over maxRoughBases meanings to reach.
	isRough bool
}

const maxRoughBases = 12

func newBaseGraph(wanted []string) *baseGraph {
	g := &baseGraph{reaches: map[string]bool{}, derived: map[string][]string{}, seen: map[string]bool{}}
	for _, name := range wanted {
		g.mark(name)
	}
	return g
}

func (g *baseGraph) isMarked(name string) bool { return g.reaches[name] }

func (g *baseGraph) mark(name string) {
	for queue := []string{name}; len(queue) > 0; queue = queue[1:] {
		if !g.reaches[queue[0]] {
			g.reaches[queue[0]] = true
			queue = append(queue, g.derived[queue[0]]...)
		}
	}
}

// climb adds the bases of some classes, and theirs in turn.
func (r *Resolver) climb(ctx context.Context, g *baseGraph, names []string) error {
	for len(names) > 0 {
		var lookups []wire.Lookup
		for _, name := range names {
			if !g.seen[name] && !g.reaches[name] {
				g.seen[name] = true
				lookups = append(lookups, wire.Lookup{Name: name, Kind: wire.LookupTypes})
			}
		}
		found, err := r.index.Lookup(ctx, lookups...)
		if err != nil {
			return err
		}
		names = nil
		for i, lookup := range lookups {
			bases, isOpen := g.baseNames(lookup.Name, found[i])
			if g.isRough && len(bases) > maxRoughBases {
				// Such a name, as "Impl", leads to most of the repo.
				bases = nil
				isOpen = true
			}
			for _, base := range bases {
				g.derived[base] = append(g.derived[base], lookup.Name)
				isOpen = isOpen || g.reaches[base]
			}
			names = append(names, bases...)
			if isOpen {
				g.mark(lookup.Name)
			}
		}
	}
	return nil
}

// baseNames returns what the types of a name derive from or stand for. It is open if that may be any class.
func (g *baseGraph) baseNames(name string, types []solve.Def) (bases []string, isOpen bool) {
	if len(types) == 0 {
		_, isOpen = profile.Fallback(name + ".inc")
	}
	for _, d := range types {
		if d.File.Syntax != symbol.CFamily || g.isRough && d.File.Test {
			continue
		}
		for _, written := range append(slices.Clip(d.Bases), d.AliasedClass()) {
			if base := symbol.BaseName(written); base != "" {
				bases = append(bases, base)
				isOpen = isOpen || !d.File.Test && isParameter(d, base)
			}
		}
		if g.isRough && d.Kind == symbol.Typedef && d.Flags&symbol.Imported == 0 {
			// An alias in a class may stand for a template's parameter, and one of an instance for an argument.
			if isMember(d) || slices.ContainsFunc(wordsOf(d.Type), g.isMarked) {
				return nil, true
			}
		}
	}
	return sortedSet(bases), isOpen
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(" <>,:*&()", c) })
}

// isParameter says whether a name is that of a template parameter of a symbol.
func isParameter(d solve.Def, name string) bool {
	return slices.ContainsFunc(d.Parameters, func(parameter string) bool {
		return parameter == name || strings.HasPrefix(parameter, name+"=")
	})
}
