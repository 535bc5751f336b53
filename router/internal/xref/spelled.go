package xref

// This file goes from a spelling to its source. spelled_uses.go goes on to its uses.

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/profile"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/spelling"
)

// A source is something that a target's spelling stands for, in a set of repos.
type source struct {
	spelling.Hit
	// matches are its own and then, for a pass, those of its class.
	matches []solve.Match
}

// A Usage says where some words were met. It is zero for those that were given alone.
type Usage struct {
	Path string
	// Tools are the programs that the line runs.
	Tools []string
}

// Subject returns the targets of a name or of any other spelling. Each of the repos is in one at least.
func (r *Resolver) Subject(
	ctx context.Context, text string, repos *roaring.Bitmap, allOverloads bool,
) (targets []*Target, _ error) {
	words, isAmbiguous := spelling.Parse(text)
	if isAmbiguous {
		t, err := r.Named(ctx, text, repos, allOverloads)
		return []*Target{t}, err
	}
	spelled, err := r.Spelled(ctx, words, repos, Usage{}, allOverloads)
	if err != nil {
		return nil, err
	}
	if !spelled.Repos.IsEmpty() {
		targets = append(targets, spelled)
	}
	rest := roaring.AndNot(repos, spelled.Repos)
	if words[0].Notation == profile.Mangled {
		// IR may define the same function.
		inIR, err := r.Lookup(ctx, wire.Lookup{Name: text, Syntax: symbol.LLVMIR})
		if err != nil {
			return nil, err
		}
		for _, d := range inIR[0] {
			rest.Or(roaring.And(d.File.Repos, repos))
		}
	}
	switch {
	case rest.IsEmpty():
		return targets, nil
	case strings.ContainsAny(text, " ("):
		nothing := &Target{resolver: r, Name: text, Repos: rest, isExact: true}
		nothing.finish()
		return append(targets, nothing), nil
	}
	named, err := r.Named(ctx, text, rest, allOverloads)
	return append(targets, named), err
}

// Spelled returns the target of some words. It covers only the repos where they mean something.
func (r *Resolver) Spelled(
	ctx context.Context, words []spelling.Word, repos *roaring.Bitmap, usage Usage, allOverloads bool,
) (*Target, error) {
	if i := slices.IndexFunc(words, func(w spelling.Word) bool { return w.Notation == profile.Mangled }); i >= 0 {
		return r.mangled(ctx, words[i].Text, repos, allOverloads)
	}
	t := &Target{resolver: r, Name: words[0].Text, Repos: repos, usedIn: usage.Path, isExact: true}
	var err error
	if words[0].Notation == profile.MIR {
		err = t.addMachineRecords(ctx, words[0].Text)
	} else {
		err = t.addSources(ctx, words, repos, usage.Tools)
	}
	t.finish()
	t.Repos = t.MatchedRepos()
	return t, err
}

// addSources adds what some words stand for, before the target's other matches.
func (t *Target) addSources(ctx context.Context, words []spelling.Word, repos *roaring.Bitmap, tools []string) error {
	if len(words) == 0 || repos.IsEmpty() {
		return nil
	}
	finder := t.resolver.Spellings
	tables, err := finder.Find(ctx, words, repos)
	if err != nil {
		return err
	}
	hits := tables.Lookup(words...)
	for _, word := range words {
		if word.Notation != profile.Cxx {
			continue
		}
		accessors, err := finder.FindAccessors(ctx, word.Text, repos)
		if err != nil {
			return err
		}
		hits = append(hits, accessors...)
	}
	t.tables = append(t.tables, tables...)
	isCxx := words[len(words)-1].Notation == profile.Cxx
	return t.addHits(ctx, hits, append(foldersOf(t.usedIn), tools...), isCxx && t.usedIn != "")
}

func foldersOf(path string) []string {
	folders := strings.Split(path, "/")
	return folders[:len(folders)-1]
}

// addHits adds the hits that each repo has. With wantsOne, the words can mean only one thing, as a name in C++ does.
func (t *Target) addHits(ctx context.Context, hits []spelling.Hit, hints []string, wantsOne bool) error {
	repos := roaring.New()
	for i := range hits {
		repos.Or(hits[i].Repos)
	}
	outcomes, err := solve.One(ctx, t.resolver.Index, repos, func(v *solve.View) (sources []source) {
		possible := hits
		if t.usedAt != nil {
			possible = spelling.NarrowByMention(v, hits, t.usedAt.file, t.usedAt.line)
		}
		for _, hit := range bestHits(v, possible, hints, wantsOne) {
			sources = append(sources, source{hit, t.resolver.matchesOf(v, &hit)})
		}
		return sources
	})
	for _, outcome := range outcomes {
		if len(outcome.Results[0]) > maxSources {
			return api.Errorf(api.OverLimit, "more than the limit of %d things in one repo are spelled so", maxSources)
		}
		t.putFirst(outcome.Results[0], outcome.Repos)
	}
	return err
}

// bestHits returns the hits that the view's repos have, nearest first. It drops guesses if any hit is certain.
func bestHits(v *solve.View, hits []spelling.Hit, hints []string, wantsOne bool) (best []spelling.Hit) {
	isCertain := func(h spelling.Hit) bool { return h.Doubt == "" }
	seen := map[spelling.ItemID]bool{}
	for _, hit := range hits {
		if v.Within(hit.Repos) && !seen[hit.ID()] {
			seen[hit.ID()] = true
			best = append(best, hit)
		}
	}
	if slices.ContainsFunc(best, isCertain) {
		best = slices.DeleteFunc(best, func(h spelling.Hit) bool { return !isCertain(h) })
	}
	compare := func(a, b spelling.Hit) int {
		return cmp.Or(
			falseFirst(a.IsSecondary, b.IsSecondary),
			spelling.Nearness(b.File.Path, hints)-spelling.Nearness(a.File.Path, hints),
			falseFirst(a.File.Test, b.File.Test),
		)
	}
	slices.SortStableFunc(best, compare)
	if !wantsOne || len(best) < 2 {
		return best
	}
	nearest := best[0]
	best = slices.DeleteFunc(best, func(h spelling.Hit) bool { return compare(nearest, h) < 0 })
	for i := range best {
		best[i].Doubt = "several records generate this name, and this one is nearest"
	}
	return best
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

const (
	// maxSources bounds what one spelling stands for in a repo. LLVM has about a hundred options named -o.
	maxSources = 2000
	// firstSourceRank is so low that the ranks of all sources are below any other.
	firstSourceRank = -1 << 20
)

// putFirst adds the sources of some repos before the other matches. Guesses give way to a source that is certain.
func (t *Target) putFirst(sources []source, repos *roaring.Bitmap) {
	if len(sources) == 0 {
		return
	}
	t.dropMatches(repos, func(m *solve.Match) bool {
		isListed := slices.ContainsFunc(sources, func(s source) bool { return s.matches[0].Location() == m.Location() })
		return isListed || !m.Resolved && sources[0].Doubt == ""
	})
	rank := firstSourceRank
	for _, s := range sources {
		s.Repos = repos
		for i := range s.matches {
			s.matches[i].Repos = repos
			s.matches[i].Rank = rank
			t.merge(s.matches[i])
			rank++
		}
		t.sources = append(t.sources, s)
	}
}

// spelledRepos returns those in which the target has a source.
func (t *Target) spelledRepos() *roaring.Bitmap {
	repos := roaring.New()
	for i := range t.sources {
		repos.Or(t.sources[i].Repos)
	}
	return repos
}

// undefinedRepos returns those in which the target's name may be one of LLVM's spellings, for want of a definition.
func (t *Target) undefinedRepos() *roaring.Bitmap {
	repos := roaring.AndNot(t.Repos, t.spelledRepos())
	for i := range t.Matches {
		m := &t.Matches[i]
		defines := m.Role == symbol.Definition && m.Resolved && hasResolver(m.File.Syntax) && !m.File.Test
		if t.usedIn != "" {
			defines = m.Resolved && (m.Role == symbol.Definition || m.Kind != symbol.Class)
		}
		if defines && !m.File.Generated {
			repos.AndNot(m.Repos)
		}
	}
	return repos
}

// addAmbiguous adds the sources of a name that looks like an ordinary one, where nothing else defines it.
// It tries only the notations that are wanted.
func (t *Target) addAmbiguous(ctx context.Context, isWanted func(profile.Notation) bool) error {
	repos := t.undefinedRepos()
	if repos.IsEmpty() || t.local != nil {
		return nil
	}
	words, isAmbiguous := spelling.Parse(symbol.Join(strings.TrimPrefix(t.Qualifier, "::"), t.Name))
	words = slices.DeleteFunc(words, func(w spelling.Word) bool {
		// In a file, only the line can show that a name is more than C++.
		return !isAmbiguous || !isWanted(w.Notation) || t.usedIn != "" && w.Notation != profile.Cxx
	})
	if err := t.addSources(ctx, words, repos, nil); err != nil {
		return err
	}
	return t.guessAccessors(ctx, roaring.AndNot(repos, t.spelledRepos()))
}
