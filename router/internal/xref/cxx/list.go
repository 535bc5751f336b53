package cxx

import (
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// mostForwards bounds the macros of a list that one argument is followed through.
const mostForwards = 16

// prefixesBy returns what is pasted before a list's argument, if only "", for each name that one include makes of it.
func (v *view) prefixesBy(includer, argument solve.Def) (prefixes []string) {
	if len(includer.Bases) == 0 {
		return nil
	}
	type step struct{ slot, prefix string }
	steps := []step{{slot: argument.Type}}
	for i := 0; i < len(steps) && i < mostForwards; i++ {
		at := steps[i]
		for _, emitter := range includer.Bases {
			if prefix, emits := strings.CutPrefix(emitter, at.slot+"/"); emits {
				prefixes = append(prefixes, prefix+at.prefix)
			}
		}
		// The list's own definition of a macro holds only if the includer has none.
		macro, index, _ := strings.Cut(at.slot, "/")
		if slices.ContainsFunc(includer.Bases, func(emitter string) bool { return strings.HasPrefix(emitter, macro+"/") }) {
			continue
		}
		for _, m := range v.InFile(argument.File, macro) {
			for _, forward := range m.Parameters {
				if to, isOwn := strings.CutPrefix(forward, index+">"); isOwn {
					cut := strings.LastIndexByte(to, '/')
					steps = append(steps, step{to[:max(cut, 0)], to[cut+1:] + at.prefix})
				}
			}
		}
	}
	return prefixes
}

// pastedPrefix returns what the nearest enum that pastes anything before a list's argument pastes there.
func (v *view) pastedPrefix(argument solve.Def) string {
	for _, includer := range v.includersOf(argument.File) {
		if includer.Kind != symbol.Enumerator {
			continue
		}
		for _, prefix := range v.prefixesBy(includer, argument) {
			if strings.HasSuffix(prefix, "_") && !strings.Contains(prefix, "#") {
				return prefix
			}
		}
	}
	return ""
}

// declaresVariables says whether a macro that is defined for an include declares a variable.
func (v *view) declaresVariables(includer solve.Def) bool {
	return slices.ContainsFunc(includer.Bases, func(emitter string) bool {
		macro, _, _ := strings.Cut(emitter, "/")
		return slices.ContainsFunc(v.InFile(includer.File, macro), func(m solve.Def) bool { return m.Line < includer.Line && m.Type+"/" == emitter })
	})
}

// A Declared is a name that a macro declares in a set of repos, with all its definitions and declarations.
type Declared struct {
	Name    string
	Repos   *roaring.Bitmap
	Matches []solve.Match
}

// DeclaredByMacro resolves the first of some uses that is a macro's argument which declares a name, in the repos where one is.
func (x *Resolver) DeclaredByMacro(ctx context.Context, file *solve.File, uses []cuse.Use) ([]Declared, error) {
	outcomes, err := solveOne(ctx, x, file.Repos, func(v *view) []solve.Match {
		for i := range uses {
			if seeds := v.listed(file, &uses[i]); len(seeds) > 0 {
				return seeds
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var targets []Declared
	for _, outcome := range outcomes {
		if seeds := outcome.Results[0]; len(seeds) > 0 {
			t := &target{Name: seeds[0].Name, Repos: outcome.Repos}
			if err := x.expand(ctx, t, []solve.Outcome[[]solve.Match]{outcome}, nil); err != nil {
				return nil, err
			}
			targets = append(targets, Declared{t.Name, t.Repos, t.Matches})
		}
	}
	return targets, nil
}

func (v *view) listed(file *solve.File, use *cuse.Use) []solve.Match {
	for _, d := range v.InFile(file, use.Name) {
		if d.Flags&symbol.Hint == 0 || d.Line != use.Line || d.Column != use.Column {
			continue
		}
		if floats(d) && len(v.identify(d).scopes) == 0 {
			d = withPrefix(d, v.pastedPrefix(d))
		}
		return v.seeds(found{defs: []solve.Def{d}})
	}
	return nil
}
