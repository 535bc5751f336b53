package xref

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/symbol"
	"github.com/tine-search/tine/internal/symbol/cuse"
)

// A Match is a symbol as an answer gives it, in the repos where it is so.
type Match struct {
	Def
	// Entity has the qualified name. Kind and Role correct the symbol's own, by what other files say.
	Entity Entity
	Kind   symbol.Kind
	Role   symbol.Role
	Repos  *roaring.Bitmap
	// Sure says that it was found by scope or type, and not by its name alone.
	Sure bool
	// Rank orders matches before all else does. Lower is better.
	Rank int
}

// A Target is what a question is about, in some repos.
type Target struct {
	// Name is unqualified. Qualifier is what the user wrote before it, or what stands before a use that was not resolved.
	Name, Qualifier string
	Repos           *roaring.Bitmap
	// Everything says that the target is whatever has the name.
	Everything bool
	// Matches are the definitions and declarations, best first.
	Matches []Match
	// Local is set instead for a local variable.
	Local *Place

	entities map[Entity]*entityMatches
	defined  *roaring.Bitmap
	syntaxes map[symbol.Syntax]*roaring.Bitmap
	methods  []Match
	// hasMembers and hasOthers say whether any C symbol among the matches may be a class's member, and may be none.
	hasMembers, hasOthers bool
	// recordNamespaces are set if the target is a TableGen record whose uses in C++ count.
	recordNamespaces []recordNamespace
}

type entityMatches struct {
	repos   *roaring.Bitmap
	matches []*Match
}

// Matched makes a symbol a match in the view's repos. It returns false for a hint that stands for nothing.
func (v *View) Matched(d Def) (Match, bool) {
	id := v.identify(d)
	return Match{Def: d, Entity: id.Entity, Kind: id.kind, Role: id.role, Repos: v.repos, Sure: true}, len(id.scopes) > 0
}

// MatchEach puts a test to each of some symbols, in those of some repos that have it, and returns those that pass.
func (x *Index) MatchEach(ctx context.Context, defs []Def, repos *roaring.Bitmap, test func(v *View, d Def) (Match, bool)) ([]Match, error) {
	var jobs []Job[*Match]
	for _, d := range defs {
		if !d.File.Repos.Intersects(repos) {
			continue
		}
		within := d.File.Repos
		if within.AndCardinality(repos) < within.GetCardinality() {
			within = roaring.And(within, repos)
		}
		jobs = append(jobs, Job[*Match]{Repos: within, Steps: 1, Run: func(v *View, _ int) *Match {
			if m, passes := test(v, d); passes {
				return &m
			}
			return nil
		}})
	}
	outcomes, err := Solve(ctx, x, jobs)
	var matches []Match
	for _, ofDef := range outcomes {
		first := len(matches)
		for _, outcome := range ofDef {
			m := outcome.Results[0]
			if m == nil {
				continue
			}
			m.Repos = outcome.Repos
			if same := slices.IndexFunc(matches[first:], func(o Match) bool { return o.Entity == m.Entity && o.Sure == m.Sure && o.Kind == m.Kind }); same >= 0 {
				matches[first+same].Repos = roaring.Or(matches[first+same].Repos, m.Repos)
			} else {
				matches = append(matches, *m)
			}
		}
	}
	return matches, err
}

// defsNamed returns the symbols of a name, those that macros paste together included.
func (x *Index) defsNamed(ctx context.Context, name string, repos *roaring.Bitmap) ([]Def, error) {
	outcomes, err := Solve(ctx, x, []Job[[]Def]{{Repos: repos, Steps: 1, Run: func(v *View, _ int) []Def {
		t := v.named(name)
		if pasted := v.fragments(t, name, forValue)[len(t.fragments):]; len(pasted) > 0 {
			return slices.Concat(t.defs, pasted)
		}
		return t.defs
	}}})
	if err != nil || len(outcomes[0]) == 0 {
		return nil, err
	}
	return outcomes[0][0].Results[0], nil
}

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
	defs, err := x.defsNamed(ctx, t.Name, repos)
	if err != nil {
		return nil, err
	}
	if _, owner := symbol.Split(t.Qualifier); !t.Everything {
		defs = slices.DeleteFunc(slices.Clone(defs), func(d Def) bool { return !d.mayBeIn(owner) })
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
	t := &Target{Name: use.Name, Repos: repos}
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
	defs, err := x.defsNamed(ctx, t.Name, t.Repos)
	if err != nil {
		return nil, err
	}
	syntax := syntaxOfWords(file)
	if slices.ContainsFunc(defs, func(d Def) bool { return d.File.Syntax == syntax && d.File.Repos.Intersects(t.Repos) }) {
		defs = slices.DeleteFunc(slices.Clone(defs), func(d Def) bool { return d.File.Syntax != syntax })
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
		defs, err := x.defsNamed(ctx, t.Name, outcome.Repos)
		if err != nil {
			return err
		}
		defs = slices.DeleteFunc(slices.Clone(defs), func(d Def) bool {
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
	defs, err := x.defsNamed(ctx, t.Name, repos)
	if err != nil {
		return err
	}
	defs = slices.DeleteFunc(slices.Clone(defs), func(d Def) bool {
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

func kindRank(kind symbol.Kind) int {
	switch kind {
	case symbol.Class, symbol.Enum:
		return 0
	case symbol.Field, symbol.Variable, symbol.Namespace, symbol.Other:
		return 2
	default:
		return 1
	}
}

// Finish orders the matches and prepares the target for judging uses. Whoever changes Matches calls it again.
func (t *Target) Finish() {
	weight := func(m *Match) int {
		return rank(!m.File.Test)<<8 | rank(m.Role == symbol.Definition)<<7 | rank(m.File.Syntax == symbol.CFamily || m.File.Syntax == symbol.TableGen)<<6 |
			kindRank(m.Kind)<<4 | rank(m.Flags&symbol.Specialization == 0)<<3 | rank(m.Entity.Path == "")<<2
	}
	slices.SortStableFunc(t.Matches, func(a, b Match) int {
		if order := cmp.Or(a.Rank-b.Rank, weight(&a)-weight(&b)); order != 0 {
			return order
		}
		return compareDefs(a.Def, b.Def)
	})
	t.entities, t.syntaxes, t.defined, t.methods = map[Entity]*entityMatches{}, map[symbol.Syntax]*roaring.Bitmap{}, roaring.New(), nil
	for i := range t.Matches {
		m := &t.Matches[i]
		e := t.entities[m.Entity]
		if e == nil {
			e = &entityMatches{repos: m.Repos}
			t.entities[m.Entity] = e
		}
		if e.matches = append(e.matches, m); e.repos.AndCardinality(m.Repos) < m.Repos.GetCardinality() {
			e.repos = roaring.Or(e.repos, m.Repos)
		}
		if t.syntaxes[m.File.Syntax] == nil {
			t.syntaxes[m.File.Syntax] = roaring.New()
		}
		t.syntaxes[m.File.Syntax].Or(m.Repos)
		if m.File.Syntax == symbol.CFamily {
			isMember := m.Kind == symbol.Method || m.Kind == symbol.Field || m.isMember() && m.Qualifier == ""
			t.hasMembers = t.hasMembers || isMember || m.floats() || m.isMember()
			t.hasOthers = t.hasOthers || !isMember
		}
		if m.Kind == symbol.Method && m.Flags&symbol.Static == 0 && !t.Everything {
			t.methods = append(t.methods, *m)
		}
	}
	for _, repos := range t.syntaxes {
		t.defined.Or(repos)
	}
}

// Unresolved returns the repos that neither define nor declare the target.
func (t *Target) Unresolved() *roaring.Bitmap { return roaring.AndNot(t.Repos, t.defined) }
