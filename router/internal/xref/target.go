package xref

import (
	"cmp"
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/symbol"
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

	// usedIn is the path of the place that the target was asked by, if any.
	usedIn   string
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
			kindRank(m.Kind)<<4 | rank(m.Flags&symbol.Specialization == 0)<<3 | rank(m.Entity.Path == "")<<2 | rank(m.Kind != symbol.Method)
	}
	// Of unrelated namesakes, the one that is declared or overloaded most often is the best known.
	spread := map[Entity]int{}
	for i := range t.Matches {
		if m := &t.Matches[i]; m.Sure && m.File.Syntax == symbol.CFamily && !m.File.Test {
			spread[m.Entity] += int(m.Repos.GetCardinality())
		}
	}
	slices.SortStableFunc(t.Matches, func(a, b Match) int {
		if order := cmp.Or(a.Rank-b.Rank, weight(&a)-weight(&b)); order != 0 {
			return order
		}
		if order := spread[b.Entity] - spread[a.Entity]; order != 0 {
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
