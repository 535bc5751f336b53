package xref

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lang/tablegen"
)

// matchesOf gives the outermost def or defm of each meaning, and after them all the defs inside multiclasses.
func (v *View) matchesOf(meanings []meaning, firstRank int) (matches []Match) {
	for _, m := range meanings {
		for depth, d := range []Def{m.Def, m.inner} {
			if d.Symbol != nil {
				match, _ := v.Matched(d)
				match.Sure, match.Rank = m.sure, firstRank+depth
				matches = append(matches, match)
			}
		}
	}
	return matches
}

// addFound runs a rule for some repos and adds its matches to a target, each place once.
func (x *Index) addFound(ctx context.Context, t *Target, repos *roaring.Bitmap, rule func(v *View) []Match) error {
	outcomes, err := Solve(ctx, x, []Job[[]Match]{{Repos: repos, Steps: 1, Run: func(v *View, _ int) []Match { return rule(v) }}})
	if err != nil {
		return err
	}
	for _, outcome := range outcomes[0] {
		for _, m := range outcome.Results[0] {
			m.Repos = outcome.Repos
			twin := -1
			for i := range t.Matches {
				if other := &t.Matches[i]; other.Place() == m.Place() {
					if m.Repos = roaring.AndNot(m.Repos, other.Repos); other.Sure == m.Sure && other.Rank == m.Rank {
						twin = i
					}
				}
			}
			if twin >= 0 {
				t.Matches[twin].Repos = roaring.Or(t.Matches[twin].Repos, m.Repos)
			} else if !m.Repos.IsEmpty() {
				t.Matches = append(t.Matches, m)
			}
		}
	}
	return nil
}

// addPasted adds the records that have a target's unqualified name without spelling it out.
func (x *Index) addPasted(ctx context.Context, t *Target) error {
	// Where people have defined the name in another language, it is not worth trying every piece of it.
	elsewhere := roaring.New()
	for i := range t.Matches {
		if file := t.Matches[i].File; file.Syntax != symbol.TableGen && !file.Test && !file.Generated {
			elsewhere.Or(t.Matches[i].Repos)
		}
	}
	return x.addFound(ctx, t, t.Repos, func(v *View) []Match {
		if v.Within(elsewhere) {
			return v.matchesOf(v.expandAll(t.Name, v.hintsOf(t.Name, []string{t.Name}), false), 0)
		}
		return v.matchesOf(v.pastedRecords(t.Name), 0)
	})
}

// atRecord returns the target of a word in a TableGen file.
func (x *Index) atRecord(ctx context.Context, file *File, use *cuse.Use, t *Target) (*Target, error) {
	err := x.addFound(ctx, t, t.Repos, func(v *View) (matches []Match) {
		for i, m := range v.meaningsOf(file, use) {
			matches = append(matches, v.matchesOf([]meaning{m}, 2*i)...)
			// A class may also be declared ahead of its definition.
			for _, d := range v.InFile(m.File, t.Name) {
				if m.Kind == symbol.Class && d.Kind == symbol.Class {
					matches = append(matches, v.matchesOf([]meaning{{Def: d, sure: m.sure}}, 2*i)...)
				}
			}
		}
		return matches
	})
	if use.Form == cuse.Local {
		t.Local = &Place{file.FileID, use.LocalLine, use.LocalColumn}
	}
	t.Finish()
	return t, err
}

// judgeRecord gives the verdict on a word of TableGen.
func (t *Target) judgeRecord(v *View, file *File, use *cuse.Use) Verdict {
	if !t.Everything && !t.hasSyntax(v, symbol.TableGen) || use.Form == cuse.Conditional {
		return Verdict{}
	}
	verdict := Verdict{Counts: true}
	if use.Form == cuse.Base {
		verdict.Role = symbol.Derived
	}
	meanings := v.meaningsOf(file, use)
	for _, m := range meanings {
		if entity := v.identify(m.Def).Entity; t.has(v, entity) {
			verdict.Entity, verdict.Sure = entity, m.sure
			if m.Place() == (Place{file.FileID, use.Line, use.Column}) {
				verdict.Role, verdict.Kind = m.Role, m.Kind
			}
			return verdict
		}
	}
	// What no file in sight defines may be the target's after all, if the two are near.
	verdict.Counts = t.Everything || !slices.ContainsFunc(meanings, func(m meaning) bool { return m.sure }) &&
		slices.ContainsFunc(t.Matches, func(m Match) bool { return v.mayMean(file, use, m) })
	return verdict
}

func (v *View) mayMean(file *File, use *cuse.Use, m Match) bool {
	isOfKind := m.Kind == use.Wants || m.Kind == symbol.Field && use.Wants == symbol.Record
	return m.File.Syntax == symbol.TableGen && isOfKind && m.Flags&symbol.Bound == 0 && v.repos.Intersects(m.Repos) &&
		tablegen.NearnessOf(m.File.Path, file.Path, v.Outline(file).Includes()).IsVisible() && v.Within(m.Repos)
}

// recordFamily adds the classes above and the classes and records below a target's TableGen symbols.
func (x *Index) recordFamily(ctx context.Context, t *Target, depth int, family *Family) error {
	var from []Relative
	for _, m := range t.Matches {
		if m.File.Syntax == symbol.TableGen && m.Role == symbol.Definition && m.Kind != symbol.Field && m.Kind != symbol.Variable {
			from = append(from, Relative{Match: m})
		}
	}
	bases, err := Walk(ctx, from, depth, x.upwards((*View).parentsOf))
	if err != nil {
		return err
	}
	derived, err := Walk(ctx, from, depth, x.recordsBelow)
	byDepth := func(a, b Relative) int { return a.Depth - b.Depth }
	family.Bases, family.Derived = append(family.Bases, bases...), append(family.Derived, derived...)
	slices.SortStableFunc(family.Bases, byDepth)
	slices.SortStableFunc(family.Derived, byDepth)
	return err
}

func (x *Index) recordsBelow(ctx context.Context, from []Relative) ([]Relative, error) {
	repos, names := roaring.New(), map[string]bool{}
	var lookups []wire.Lookup
	for i := range from {
		if from[i].Kind == symbol.Record {
			continue
		}
		if repos.Or(from[i].Repos); !names[from[i].Name] {
			names[from[i].Name] = true
			lookups = append(lookups, wire.Lookup{Name: from[i].Name, Want: wire.WantDeriving, Syntax: symbol.TableGen})
		}
	}
	found, err := x.Lookup(ctx, lookups...)
	if err != nil {
		return nil, err
	}
	var candidates []Match
	for _, d := range slices.Concat(found...) {
		candidates = append(candidates, candidate(d, repos))
	}
	edges, err := x.edges(ctx, candidates, func(v *View, d Def) []link { return v.parentsAmong(d, names) })
	return downwards(edges, from, func(m *Match) Entity { return m.Entity }), err
}
