package cxx

import (
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A name that a macro pastes together is in no table. It is found by cutting it into a prefix and a list's argument.

// longestPrefix bounds the cuts, as each takes a lookup.
const longestPrefix = 24

// joinedPrefixes returns the starts of a name that end in an underscore. They are few enough to try for every use.
func joinedPrefixes(name string) (prefixes []string) {
	for i := 1; i < min(len(name)-1, longestPrefix); i++ {
		if name[i] == '_' {
			prefixes = append(prefixes, name[:i+1])
		}
	}
	return prefixes
}

// wordPrefixes also cuts where the case changes: get|Width, GL|Flush, BI|printf.
func wordPrefixes(name string) []string {
	isCapital := func(i int) bool { return i < len(name) && 'A' <= name[i] && name[i] <= 'Z' }
	prefixes, onlyCapitals := joinedPrefixes(name), true
	for i := 1; i < min(len(name), longestPrefix); i++ {
		onlyCapitals = onlyCapitals && isCapital(i-1)
		startsWord := isCapital(i) && (!isCapital(i-1) || !isCapital(i+1))
		if name[i-1] != '_' && (startsWord || onlyCapitals && i > 1 && !isCapital(i)) {
			prefixes = append(prefixes, name[:i])
		}
	}
	return prefixes
}

// askForPasters notes the need for all the prefixes' hints, so that they come in one round.
func (v *view) askForPasters(prefixes []string) {
	for _, prefix := range prefixes {
		v.Prefetch(namedLookup(symbol.PrefixOf(prefix)))
	}
}

// pasted returns hints, under the whole name and in all the selected repos, for the arguments that some prefixes make into it.
// If owner is set, it may leave out those of other classes and namespaces.
func (v *view) pasted(name string, prefixes []string, owner string) (defs []solve.Def) {
	v.askForPasters(prefixes)
	for _, prefix := range prefixes {
		pasters := v.named(symbol.PrefixOf(prefix)).defs
		if !strings.HasSuffix(prefix, "_") {
			pasters = v.pastingMembers(pasters, owner)
		}
		if len(pasters) == 0 {
			continue
		}
		for _, d := range v.named(name[len(prefix):]).fragments {
			if d.Flags&symbol.Hint != 0 && slices.ContainsFunc(pasters, func(p solve.Def) bool {
				return p.File.Path == d.File.Path || p.Type != "" && strings.HasSuffix(d.File.Path, p.Type)
			}) {
				defs = append(defs, withPrefix(d, prefix))
			}
		}
	}
	return defs
}

// pastingMembers keeps the hints of a prefix that are in a class or an enum. Elsewhere such a word mostly starts
// the definition of what a class has declared.
func (v *view) pastingMembers(pasters []solve.Def, owner string) []solve.Def {
	for _, p := range pasters {
		if p.Type != "" {
			v.Prefetch(namedLookup(symbol.IncluderOf(p.Type))) // all in one round
		}
	}
	return slices.DeleteFunc(slices.Clone(pasters), func(p solve.Def) bool {
		return p.Type != "" && !slices.ContainsFunc(v.named(symbol.IncluderOf(p.Type)).defs, func(includer solve.Def) bool {
			return includer.Location() == p.Location() && (isMember(includer) || includer.Kind == symbol.Enumerator) && (owner == "" || mayBeIn(includer, owner))
		})
	})
}

// defsNamed returns the symbols of a name, those that macros paste together included.
// If owner is set, it may leave out those whose scope does not end in it.
func (x *Resolver) defsNamed(ctx context.Context, name, owner string, repos *roaring.Bitmap) ([]solve.Def, error) {
	prefixes := wordPrefixes(name)
	outcomes, err := solveOne(ctx, x, repos, func(v *view) []solve.Def {
		v.askForPasters(prefixes)
		return slices.Concat(v.named(name).defs, v.pasted(name, prefixes, owner))
	})
	if err != nil || len(outcomes) == 0 {
		return nil, err
	}
	return outcomes[0].Results[0], nil
}

// prefix is what a macro pastes before the argument that a hint stands for.
func prefix(d solve.Def) string {
	if d.Flags&symbol.Hint != 0 && len(d.Parameters) > 0 {
		return d.Parameters[0]
	}
	return ""
}

// withPrefix returns a list's argument under the name that a prefix makes of it.
func withPrefix(d solve.Def, prefix string) solve.Def {
	whole := *d.Symbol
	whole.Name, whole.Parameters = prefix+d.Name, []string{prefix}
	return solve.Def{Symbol: &whole, File: d.File}
}

// pastedMembers returns the arguments that a class makes a name of, by a prefix such as get, among its file's includes of lists.
func (v *view) pastedMembers(class solve.Def, includers []symbol.Symbol, name string) []solve.Def {
	for i := range includers {
		includer := &includers[i]
		if includer.Line < class.FirstLine || includer.Line > class.LastLine {
			continue
		}
		for _, emitter := range includer.Bases {
			prefix := emitter[strings.LastIndexByte(emitter, '/')+1:]
			if prefix == "" || !strings.HasPrefix(name, prefix) || name == prefix {
				continue
			}
			for _, d := range v.named(name[len(prefix):]).fragments {
				if d.Flags&symbol.Hint == 0 || symbol.IncluderOf(d.File.Path) != includer.Name || !v.includes(class.File, d.File) || !v.Within(d.File.Repos) {
					continue
				}
				if d = withPrefix(d, prefix); slices.Contains(v.identify(d).scopes, class.QualifiedName()) {
					return []solve.Def{d}
				}
			}
		}
	}
	return nil
}
