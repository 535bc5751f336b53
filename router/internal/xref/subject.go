package xref

import (
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// mayBeIn is a cheap test of whether a symbol's scope can end in a component.
func (d Def) mayBeIn(owner string) bool {
	_, own := symbol.Split(d.Scope)
	return own == owner || d.floats() || d.Qualifier != "" && owner == "" || d.Kind == symbol.Enumerator && d.Type == owner
}

// Named returns the target of a name that is qualified as far as the user likes.
func (x *Index) Named(ctx context.Context, name string, repos *roaring.Bitmap) (*Target, error) {
	t := &Target{Repos: repos}
	t.Qualifier, t.Name = symbol.Split(withoutArguments(name))
	if t.Qualifier == "" && strings.HasPrefix(name, "::") {
		t.Qualifier = "::"
	}
	t.Everything = t.Qualifier == ""
	_, owner := symbol.Split(t.Qualifier)
	defs, err := x.defsNamed(ctx, t.Name, owner, repos)
	if err != nil {
		return nil, err
	}
	if !t.Everything {
		defs = slices.DeleteFunc(defs, func(d Def) bool { return !d.mayBeIn(owner) })
	}
	t.Matches, err = x.MatchEach(ctx, defs, repos, func(v *View, d Def) (Match, bool) {
		m, exists := v.Matched(d)
		m.Sure = d.File.Syntax == symbol.CFamily || d.File.Syntax == symbol.TableGen
		return m, exists && (d.Flags&symbol.Bound == 0 || !t.Everything) && isQualifiedBy(d, v.identify(d), t.Qualifier)
	})
	if err != nil {
		return nil, err
	}
	if !t.Everything {
		err = x.addInherited(ctx, t)
	} else {
		err = x.addPasted(ctx, t)
	}
	t.Finish()
	return t, err
}

// withoutArguments drops what a user may paste with a name: template arguments and a list of parameters.
func withoutArguments(name string) string {
	if strings.Contains(name, "operator") || !strings.ContainsAny(name, "<(") {
		return name
	}
	var names []string
	for _, c := range parseName(name) {
		names = append(names, c.name)
	}
	return strings.Join(names, "::")
}

// addInherited looks, in the repos where Class::name is no symbol's name, for a member that the class inherits.
func (x *Index) addInherited(ctx context.Context, t *Target) error {
	lacking := t.Repos.Clone()
	for i := range t.Matches {
		lacking.AndNot(t.Matches[i].Repos)
	}
	outer, owner := symbol.Split(t.Qualifier)
	outcomes, err := Solve(ctx, x, []Job[[]Match]{{Repos: lacking, Steps: 1, Run: func(v *View, _ int) (seeds []Match) {
		for _, d := range v.table(typesNamed(owner)).defs {
			if !d.File.Test && symbol.EndsWith(d.Scope, outer) && d.Role == symbol.Definition && v.Within(d.File.Repos) {
				seeds = append(seeds, v.seeds(v.member(v.typeFrom(found{defs: []Def{d}}, nil), t.Name, forValue))...)
			}
		}
		return seeds
	}}})
	if err != nil {
		return err
	}
	return x.expand(ctx, t, outcomes[0], nil)
}

// seeds returns a match for each of the symbols that were found.
func (v *View) seeds(f found) (seeds []Match) {
	for _, d := range f.defs {
		if m, exists := v.Matched(d); exists {
			m.Sure = f.isSure()
			seeds = append(seeds, m)
		}
	}
	return seeds
}

// At returns the target of a use in a file, for some of the repos that have it.
func (x *Index) At(ctx context.Context, file *File, use *cuse.Use, repos *roaring.Bitmap) (*Target, error) {
	t := &Target{Name: use.Name, Repos: repos, usedIn: file.Path}
	if isRecordWord(file, use) {
		return x.atRecord(ctx, file, use, t)
	}
	if file.Syntax != symbol.CFamily {
		return x.atWord(ctx, file, use, t)
	}
	if use.Form == cuse.Local {
		t.Local = &Place{file.FileID, use.LocalLine, use.LocalColumn}
		local := &symbol.Symbol{Name: use.Name, Kind: symbol.Variable, Role: symbol.Definition, Line: use.LocalLine, Column: use.LocalColumn}
		entity := Entity{Name: use.Name, Path: file.Path, Syntax: file.Syntax}
		t.Matches = []Match{{Def: Def{local, file}, Entity: entity, Kind: local.Kind, Role: local.Role, Repos: repos, Sure: true}}
		t.Finish()
		return t, nil
	}
	type meant struct {
		seeds []Match
		open  *resolution
	}
	outcomes, err := Solve(ctx, x, []Job[meant]{{Repos: repos, Steps: 1, Run: func(v *View, _ int) meant {
		r := v.resolve(file, use)
		if r.isOpen() {
			return meant{open: &r}
		}
		return meant{seeds: v.seeds(r.found)}
	}}})
	for i := 0; err == nil && i < len(outcomes[0]); i++ {
		outcome := outcomes[0][i]
		if r := outcome.Results[0].open; r != nil {
			t.Qualifier = r.qualifier
			err = x.addFitting(ctx, t, r, outcome.Repos)
		} else {
			err = x.expand(ctx, t, []Outcome[[]Match]{{outcome.Repos, [][]Match{outcome.Results[0].seeds}}}, use)
		}
	}
	t.Finish()
	return t, err
}

// atWord resolves by name, within a language. A definition in the same file comes first.
func (x *Index) atWord(ctx context.Context, file *File, use *cuse.Use, t *Target) (*Target, error) {
	if len(use.Path) > 0 && use.Path[0].Text != use.Name {
		return x.Named(ctx, use.Path[0].Text, t.Repos)
	}
	defs, err := x.defsNamed(ctx, t.Name, "", t.Repos)
	if err != nil {
		return nil, err
	}
	syntax := syntaxOfWords(file)
	if slices.ContainsFunc(defs, func(d Def) bool { return d.File.Syntax == syntax && d.File.Repos.Intersects(t.Repos) }) {
		defs = slices.DeleteFunc(defs, func(d Def) bool { return d.File.Syntax != syntax })
	} else {
		t.Everything = true
	}
	t.Matches, err = x.MatchEach(ctx, defs, t.Repos, func(v *View, d Def) (Match, bool) {
		m, exists := v.Matched(d)
		m.Sure = d.Place() == Place{file.FileID, use.Line, use.Column}
		m.Rank = -sharedFolders(file.Path+"/", d.File.Path+"/") - rank(!m.Sure)
		return m, exists
	})
	t.Finish()
	return t, err
}

// expand adds all the symbols of the entities of some seeds.
func (x *Index) expand(ctx context.Context, t *Target, outcomes []Outcome[[]Match], use *cuse.Use) error {
	for _, outcome := range outcomes {
		seeds := outcome.Results[0]
		if len(seeds) == 0 {
			continue
		}
		named, err := x.Lookup(ctx, namedLookup(t.Name))
		if err != nil {
			return err
		}
		defs := slices.DeleteFunc(slices.Clone(named[0]), func(d Def) bool {
			return !slices.ContainsFunc(seeds, func(seed Match) bool {
				scope, _ := symbol.Split(seed.Entity.Name)
				_, owner := symbol.Split(scope)
				return d.File.Syntax == symbol.CFamily && d.mayBeIn(owner) && (seed.Entity.Path == "" || seed.Entity.Path == d.File.Path || d.Qualifier != "")
			})
		})
		// A pasted name is in no table.
		for i := range seeds {
			if d := seeds[i].Def; d.prefix() != "" && !slices.ContainsFunc(defs, func(other Def) bool { return other.Place() == d.Place() }) {
				defs = append(defs, d)
			}
		}
		// A declaration that no definition is bound to may link to any of several.
		isDefined := slices.ContainsFunc(seeds, func(seed Match) bool { return seed.Role == symbol.Definition || !seed.File.isSource() })
		matches, err := x.MatchEach(ctx, defs, outcome.Repos, func(v *View, d Def) (Match, bool) {
			m, exists := v.Matched(d)
			at := slices.IndexFunc(seeds, func(seed Match) bool { return seed.Entity == m.Entity })
			if at < 0 {
				m.Sure, m.Rank = false, 2*len(seeds)
				return m, exists && !isDefined && m.Entity.Name == seeds[0].Entity.Name && seeds[0].Entity.Path == "" && d.Flags&symbol.Local == 0 && d.isFunction() && !d.File.Test
			}
			// The overload that fits comes first, with its own definition.
			m.Sure, m.Rank = seeds[at].Sure, 2*at+rank(isSameOverload(d, seeds[at].Def, use))
			return m, exists
		})
		if err != nil {
			return err
		}
		t.Matches = append(t.Matches, matches...)
	}
	return nil
}

func isSameOverload(d, seed Def, use *cuse.Use) bool {
	switch {
	case d.Kind == symbol.Macro:
		return d.Line == seed.Line
	case d.isType():
		return d.Flags&symbol.Specialization == seed.Flags&symbol.Specialization && (d.Role == symbol.Declaration || d.File.Path == seed.File.Path || seed.Role == symbol.Declaration)
	case use != nil && use.Form != cuse.Declared && use.Arguments < 0:
		return true
	}
	return d.Signature.Hash == seed.Signature.Hash
}

// addFitting adds all that a use which was not resolved may mean, the nearest first.
func (x *Index) addFitting(ctx context.Context, t *Target, r *resolution, repos *roaring.Bitmap) error {
	_, owner := symbol.Split(r.qualifier)
	defs, err := x.defsNamed(ctx, t.Name, owner, repos)
	if err != nil {
		return err
	}
	defs = slices.DeleteFunc(defs, func(d Def) bool {
		return d.File.Syntax != symbol.CFamily || d.File.Test && d.File.isSource() && d.File.Path != r.in.file.Path
	})
	matches, err := x.MatchEach(ctx, defs, repos, func(v *View, d Def) (Match, bool) {
		m, exists := v.Matched(d)
		m.Sure, m.Rank = false, -v.nearness(r.in, d.File)
		return m, exists && v.fits(r, d, v.identify(d))
	})
	// An entity is as near as the nearest of its symbols.
	best := map[Entity]int{}
	for _, m := range matches {
		best[m.Entity] = min(best[m.Entity], m.Rank)
	}
	for i := range matches {
		matches[i].Rank = best[matches[i].Entity]
		matches[i].Sure = len(best) == 1 && r.qualifier != "" && !r.settled && r.qualifier != "std"
	}
	t.Matches = append(t.Matches, matches...)
	return err
}
