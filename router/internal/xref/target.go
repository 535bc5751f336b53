package xref

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/cxx"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/spelling"
)

// A Target is what a request is about, in a set of repos: a name, and its definitions and declarations.
type Target struct {
	solve.MatchSet
	// Name is unqualified.
	Name string
	// Qualifier is what the user wrote before the name, or what stands before a use that did not resolve.
	Qualifier string
	Repos     *roaring.Bitmap

	resolver *Resolver
	// local is the declaration, if the target is local to a TableGen statement.
	local *solve.Location
	// usedIn is the path of the use that the target was resolved from, if any.
	usedIn string
	// recordNamespaces are set if the target is a TableGen record whose uses in C++ count as references.
	recordNamespaces []recordNamespace
	// isExact says that the matches are all that is meant, and no other symbol with the same qualified name.
	isExact bool

	// usedAt is the use in C or C++ that the target was resolved from, if any.
	usedAt *place
	// sources are what the target stands for as one of LLVM's spellings, and tables are where they were sought.
	sources []source
	tables  spelling.Tables
	// machineWord is the word of machine IR that the target was resolved from, if any.
	machineWord *machineWord
	// uses is set once the target is ready for a search of all its spellings.
	uses *spelledUses
}

type place struct {
	file *solve.File
	line int
}

// finish sorts and indexes the matches. It must be called after they change.
func (t *Target) finish() {
	sortMatches(t.Matches)
	t.Reindex()
}

func sortMatches(matches []solve.Match) {
	// Among unrelated entities with one name, the one that is declared or overloaded most often is the best known.
	popularity := map[solve.Entity]int{}
	for i := range matches {
		m := &matches[i]
		if m.Resolved && m.File.Syntax == symbol.CFamily && !m.File.Test {
			popularity[m.Entity] += int(m.Repos.GetCardinality())
		}
	}
	slices.SortStableFunc(matches, func(a, b solve.Match) int {
		if order := cmp.Or(a.Rank-b.Rank, penalty(&a)-penalty(&b)); order != 0 {
			return order
		}
		if order := popularity[b.Entity] - popularity[a.Entity]; order != 0 {
			return order
		}
		return cmp.Or(reserved(&a)-reserved(&b), solve.CompareDefs(a.Def, b.Def))
	})
}

// reserved is 1 for a name in a scope that C++ keeps for the implementation, as a sanitizer's runtime has them.
func reserved(m *solve.Match) int {
	if strings.HasPrefix(m.Entity.Name, "__") {
		return 1
	}
	return 0
}

// penalty orders the matches of one rank. Each condition outweighs all those after it.
func penalty(m *solve.Match) int {
	isType := m.Kind == symbol.Class || m.Kind == symbol.Enum
	isMinor := m.Kind == symbol.Field || m.Kind == symbol.Variable || m.Kind == symbol.Namespace || m.Kind == symbol.Other
	total := 0
	for _, applies := range [...]bool{
		m.File.Test,
		m.Role != symbol.Definition,
		!hasResolver(m.File.Syntax),
		isMinor,
		!isType,
		m.Flags&symbol.Specialization != 0,
		m.Entity.Path != "",
		m.Kind == symbol.Method,
	} {
		total <<= 1
		if applies {
			total++
		}
	}
	return total
}

// add solves a rule for a set of repos, and adds its matches. In each repo, a location is added only once.
func (t *Target) add(ctx context.Context, repos *roaring.Bitmap, rule func(*solve.View) []solve.Match) error {
	outcomes, err := solve.One(ctx, t.resolver.Index, repos, rule)
	for _, outcome := range outcomes {
		for _, m := range outcome.Results[0] {
			m.Repos = outcome.Repos
			t.merge(m)
		}
	}
	return err
}

func (t *Target) merge(m solve.Match) {
	var same *solve.Match
	for i := range t.Matches {
		other := &t.Matches[i]
		if other.Location() != m.Location() {
			continue
		}
		m.Repos = roaring.AndNot(m.Repos, other.Repos)
		if other.Resolved == m.Resolved && other.Rank == m.Rank {
			same = other
		}
	}
	if same != nil {
		same.Repos = roaring.Or(same.Repos, m.Repos)
	} else if !m.Repos.IsEmpty() {
		t.Matches = append(t.Matches, m)
	}
}

// nextRank returns a rank that sorts after all the matches.
func (t *Target) nextRank() int {
	next := 0
	for i := range t.Matches {
		next = max(next, t.Matches[i].Rank+1)
	}
	return next
}

// Leave takes some repos out of the target.
func (t *Target) Leave(repos *roaring.Bitmap) {
	t.Repos = roaring.AndNot(t.Repos, repos)
	t.dropMatches(repos, func(*solve.Match) bool { return true })
	t.finish()
}

// dropMatches takes some repos out of the matches that a test picks.
func (t *Target) dropMatches(repos *roaring.Bitmap, isDropped func(*solve.Match) bool) {
	for i := range t.Matches {
		if m := &t.Matches[i]; isDropped(m) {
			m.Repos = roaring.AndNot(m.Repos, repos)
		}
	}
	t.Matches = slices.DeleteFunc(t.Matches, func(m solve.Match) bool { return m.Repos.IsEmpty() })
}

// Unresolved returns the repos that neither define nor declare the target.
func (t *Target) Unresolved() *roaring.Bitmap { return roaring.AndNot(t.Repos, t.MatchedRepos()) }

// AddPrivate adds the only files that can use the target. It returns false if any file can.
func (t *Target) AddPrivate(ctx context.Context, privacy *cxx.Privacy) (isPrivate bool, _ error) {
	if t.NameOnly || len(t.Matches) == 0 || !t.Unresolved().IsEmpty() && t.Qualifier != "" {
		return false, nil
	}
	if t.local == nil && slices.ContainsFunc(t.Matches, func(m solve.Match) bool { return !isFilePrivate(&m) }) {
		return false, nil
	}
	for i := range t.Matches {
		if err := t.resolver.Cxx.AddPrivate(ctx, privacy, &t.Matches[i]); err != nil {
			return false, err
		}
	}
	return true, nil
}

func isFilePrivate(m *solve.Match) bool {
	isExternalFunction := m.Kind == symbol.Function && m.Flags&symbol.Local == 0
	return m.Exact != nil && m.Exact.IsLocal || m.Entity.Path != "" && symbol.IsSource(m.File.Path) && !isExternalFunction
}
