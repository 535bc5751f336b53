package solve

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// An Entity is what a definition and its declarations have in common.
type Entity struct {
	// Name is fully qualified.
	Name string
	// Path is set if the name has this meaning only in one file, and in the files that include it.
	Path   string
	Syntax symbol.Syntax
	// Category tells apart a macro, a type and a value with the same name. See CategoryOf.
	Category symbol.Kind
	// Overload is set if the entity is one overload, and not all the functions of the name.
	Overload string
}

// CategoryOf maps every kind of type to Class, and every kind of value to Other.
func CategoryOf(kind symbol.Kind) symbol.Kind {
	switch kind {
	case symbol.Macro, symbol.Namespace, symbol.Multiclass:
		return kind
	case symbol.Class, symbol.Enum, symbol.Typedef:
		return symbol.Class
	default:
		return symbol.Other
	}
}

// A Match is a resolved symbol, with the repos in which it resolves that way.
type Match struct {
	Def
	// Entity, Kind and Role take other files into account, so they can differ from the symbol's own fields.
	Entity Entity
	Kind   symbol.Kind
	Role   symbol.Role
	Repos  *roaring.Bitmap
	// Resolved means that every step to it was certain. Otherwise Reason may say why not.
	Resolved bool
	Reason   string
	// Exact and Signature are set if the C++ front end found the symbol.
	Exact     *sema.Entity
	Signature string
	// Rank is the first sort key of matches. Lower is better.
	Rank int
}

// A MatchFunc turns a symbol into a match for the view's repos. It returns false to leave the symbol out.
type MatchFunc func(v *View, d Def) (Match, bool)

// FileLocalMatch is the MatchFunc for languages in which a symbol's own file says all about it. It leaves out hints.
func FileLocalMatch(v *View, d Def) (Match, bool) {
	entity := Entity{Path: d.File.Path, Syntax: d.File.Syntax, Category: CategoryOf(d.Kind)}
	exists := d.Flags&symbol.Hint == 0
	if exists {
		entity.Name = d.QualifiedName()
	}
	return Match{Def: d, Entity: entity, Kind: d.Kind, Role: d.Role, Repos: v.repos, Resolved: true}, exists
}

// MatchEach calls match for each symbol, in those of the repos that have its file, and returns the matches.
func (x *Index) MatchEach(ctx context.Context, defs []Def, repos *roaring.Bitmap, match MatchFunc) ([]Match, error) {
	var jobs []Job[*Match]
	for _, d := range defs {
		if !d.File.Repos.Intersects(repos) {
			continue
		}
		within := d.File.Repos
		if !isSubset(within, repos) {
			within = roaring.And(within, repos)
		}
		jobs = append(jobs, Job[*Match]{Repos: within, Steps: 1, Run: func(v *View, _ int) *Match {
			if m, ok := match(v, d); ok {
				return &m
			}
			return nil
		}})
	}
	outcomes, err := Solve(ctx, x, jobs)
	var matches []Match
	for _, ofDef := range outcomes {
		matches = appendMerged(matches, ofDef)
	}
	return matches, err
}

// appendMerged appends the matches of one symbol, and merges the partitions that agree.
func appendMerged(matches []Match, outcomes []Outcome[*Match]) []Match {
	first := len(matches)
	for _, outcome := range outcomes {
		m := outcome.Results[0]
		if m == nil {
			continue
		}
		m.Repos = outcome.Repos
		same := slices.IndexFunc(matches[first:], func(other Match) bool {
			return other.Entity == m.Entity && other.Resolved == m.Resolved && other.Kind == m.Kind
		})
		if same >= 0 {
			matches[first+same].Repos = roaring.Or(matches[first+same].Repos, m.Repos)
		} else {
			matches = append(matches, *m)
		}
	}
	return matches
}

func isSubset(a, b *roaring.Bitmap) bool { return a.AndCardinality(b) == a.GetCardinality() }

// A Classification says how one occurrence of a name relates to the symbols that were asked about.
type Classification struct {
	// Refers is false if the occurrence is known to mean something else.
	Refers bool
	// Resolved and Reason are as in a Match.
	Resolved bool
	Reason   string
	Role     symbol.Role
	// Use is call, write or read for a reference in C or C++.
	Use string
	// Kind is set for a definition or a declaration.
	Kind symbol.Kind
	// Entity is the one that the occurrence means, if that is known.
	Entity Entity
}

// A MatchSet indexes the symbols that were asked about, for classifying the occurrences of their name.
type MatchSet struct {
	// Matches are best first.
	Matches []Match
	// NameOnly means that the question is about everything with the name, in any scope.
	NameOnly bool

	byEntity map[Entity]*entityMatches
	byName   map[string][]*Match
	bySyntax map[symbol.Syntax]*roaring.Bitmap
	repos    *roaring.Bitmap
}

type entityMatches struct {
	repos   *roaring.Bitmap
	matches []*Match
	// byLine is made on first use. Its locations have no column.
	byLine map[Location][]*Match
}

// Reindex must be called after Matches changes, before any other method.
func (s *MatchSet) Reindex() {
	s.byEntity = map[Entity]*entityMatches{}
	s.byName = map[string][]*Match{}
	s.bySyntax = map[symbol.Syntax]*roaring.Bitmap{}
	for i := range s.Matches {
		m := &s.Matches[i]
		name := m.Entity.Name
		if m.Exact != nil {
			name = m.Exact.Name
		}
		s.byName[name] = append(s.byName[name], m)
		e := s.byEntity[m.Entity]
		if e == nil {
			e = &entityMatches{repos: m.Repos}
			s.byEntity[m.Entity] = e
		}
		e.matches = append(e.matches, m)
		if !isSubset(m.Repos, e.repos) {
			e.repos = roaring.Or(e.repos, m.Repos)
		}
		if s.bySyntax[m.File.Syntax] == nil {
			s.bySyntax[m.File.Syntax] = roaring.New()
		}
		s.bySyntax[m.File.Syntax].Or(m.Repos)
	}
	s.repos = roaring.New()
	for _, repos := range s.bySyntax {
		s.repos.Or(repos)
	}
}

// Named returns the matches with a qualified name.
func (s *MatchSet) Named(name string) []*Match { return s.byName[name] }

// MatchedRepos returns the repos that have any match.
func (s *MatchSet) MatchedRepos() *roaring.Bitmap { return s.repos }

// HasSyntax reports whether the view's repos have a match in a language.
func (s *MatchSet) HasSyntax(v *View, syntax symbol.Syntax) bool {
	repos := s.bySyntax[syntax]
	return repos != nil && v.Within(repos)
}

// HasEntity reports whether the view's repos have a match for an entity.
func (s *MatchSet) HasEntity(v *View, entity Entity) bool {
	e := s.byEntity[entity]
	return e != nil && v.Within(e.repos)
}

// MatchFor returns an entity's match in any of the repos: the one on the line of at, or else the best, or nil.
func (s *MatchSet) MatchFor(entity Entity, repos *roaring.Bitmap, at Location) *Match {
	e := s.byEntity[entity]
	if e == nil {
		return nil
	}
	if e.byLine == nil {
		e.byLine = map[Location][]*Match{}
		for _, m := range e.matches {
			e.byLine[m.File.At(m.Line, 0)] = append(e.byLine[m.File.At(m.Line, 0)], m)
		}
	}
	for _, matches := range [][]*Match{e.byLine[Location{FileID: at.FileID, Line: at.Line}], e.matches} {
		if i := slices.IndexFunc(matches, func(m *Match) bool { return m.Repos.Intersects(repos) }); i >= 0 {
			return matches[i]
		}
	}
	return nil
}
