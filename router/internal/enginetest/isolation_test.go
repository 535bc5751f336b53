package enginetest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/testseed"
)

// These tests index some repos together, and each of them alone. An answer about all the repos, cut down to one of
// them, must be the answer of that repo's own store: sharing content between forks must never share a meaning.

// byRepo holds an answer as lines of text, under each repo that they are about.
type byRepo map[string][]string

func (b byRepo) add(repos []string, format string, args ...any) {
	for _, repo := range repos {
		b[repo] = append(b[repo], fmt.Sprintf(format, args...))
	}
}

// An isolation is a store of some repos together, and a store of each one alone.
type isolation struct {
	t        *rapid.T
	together *rig
	alone    map[string]*rig
	// answered counts, by kind of question, the answers that were not empty.
	answered map[string]int
}

func newIsolation(t *rapid.T, all repos, answered map[string]int) *isolation {
	l := layout{
		slices:    rapid.SampledFrom([]int{1, 4}).Draw(t, "slices"),
		nodes:     rapid.SampledFrom([]int{0, 2}).Draw(t, "nodes"),
		chunkSize: chunkSizes.Draw(t, "chunk size"),
	}
	s := &isolation{t: t, together: newRig(t, l).put(all).serve(), alone: map[string]*rig{}, answered: answered}
	for _, name := range all.names() {
		s.alone[name] = newRig(t, layout{slices: 1}).put(repos{name: all[name]}).serve()
	}
	return s
}

func (s *isolation) expectSame(kind string, question any, ask func(*rig) byRepo) {
	s.t.Helper()
	together := ask(s.together)
	for _, name := range slices.Sorted(maps.Keys(s.alone)) {
		alone := ask(s.alone[name])[name]
		if !slices.Equal(together[name], alone) {
			s.t.Fatalf("%s of %+v: among other repos, %s has\n%s\nand alone\n%s",
				kind, question, name, strings.Join(together[name], "\n"), strings.Join(alone, "\n"))
		}
		s.answered[kind] += min(len(alone), 1)
	}
}

func expectAnswered(t *testing.T, answered map[string]int, kinds ...string) {
	for _, kind := range kinds {
		if answered[kind] == 0 && !t.Failed() {
			t.Errorf("no %s had an answer, so the comparison means nothing", kind)
		}
	}
}

func TestReposSearchTogetherAsEachDoesAlone(t *testing.T) {
	answered := map[string]int{}
	testseed.Check(t, func(t *rapid.T) {
		all := repos{}
		for _, name := range repoNames[:rapid.IntRange(2, len(repoNames)).Draw(t, "repos")] {
			all[name] = drawFork(t, all)
		}
		s := newIsolation(t, all, answered)
		for range 8 {
			// A repo: filter is left out, because a store refuses one that matches none of its repos.
			query := drawTerm(t, "").source + rapid.SampledFrom([]string{"", " OR def:Node", " NOT mask"}).Draw(t, "more")
			s.expectSame("search", query, func(r *rig) byRepo { return r.searchByRepo(query) })
			s.expectSame("count", query, func(r *rig) byRepo { return r.countByRepo(query) })
		}
	})
	expectAnswered(t, answered, "search", "count")
}

func TestReposResolveTogetherAsEachDoesAlone(t *testing.T) {
	answered := map[string]int{}
	testseed.Check(t, func(t *rapid.T) {
		all := drawCxxForks(t)
		t.Logf("%q", all)
		s := newIsolation(t, all, answered)
		for _, symbol := range []string{"A", "B", "C", "T", "get", "A::get", "B::get", "C::get", "make"} {
			s.expectSame("definition", symbol, func(r *rig) byRepo { return r.definitionByRepo(symbol) })
			s.expectSame("references", symbol, func(r *rig) byRepo { return r.referencesByRepo(symbol) })
			s.expectSame("hierarchy", symbol, func(r *rig) byRepo { return r.hierarchyByRepo(symbol) })
			s.expectSame("search", symbol, func(r *rig) byRepo {
				found := r.searchByRepo("ref:" + symbol)
				// A qualified name has the order of its references, which starts from its definitions in all selected repos.
				for _, entries := range found {
					if strings.Contains(symbol, "::") {
						slices.Sort(entries)
					}
				}
				return found
			})
			s.expectSame("count", symbol, func(r *rig) byRepo { return r.countByRepo("ref:" + symbol) })
		}
		for line, text := range strings.Split(sharedCxxUser, "\n") {
			if column := strings.Index(text, "get"); column >= 0 {
				place := fmt.Sprintf("use.cpp:%d:%d", line+1, column+1)
				s.expectSame("definition", place, func(r *rig) byRepo { return r.definitionByRepo(place) })
			}
		}
	})
	expectAnswered(t, answered, "definition", "references", "hierarchy", "search", "count")
}

// sharedCxxUser is the same in every fork, but what its names mean depends on the fork's headers.
const sharedCxxUser = `#include "types.h"
int viaAlias(T t) { return t.get(); }
int viaBase(C *c) { return c->get(); }
int viaResult() { return make().get(); }
int direct(B b) { return b.get(); }
struct D : T { int twice() { return 2 * get(); } };
`

// cxxVariants has, for each path, the contents that a fork may give it.
var cxxVariants = map[string][]string{
	"use.cpp": {sharedCxxUser},
	"a.h": {
		"struct A { virtual int get(); };\n",
		"struct A { int get(); };\n",
		"\nstruct A { virtual int get(); };\n",
	},
	"b.h": {
		"#include \"a.h\"\nstruct B : A { int get(); };\n",
		"#include \"a.h\"\nstruct B { virtual int get(); };\n",
	},
	"c.h": {
		"#include \"b.h\"\nstruct C : A { int get(); };\n",
		"#include \"b.h\"\nstruct C : B { int get(); };\n",
		"#include \"b.h\"\nstruct C : B {};\n",
	},
	"types.h": {
		"#include \"c.h\"\nusing T = A;\nB make();\n",
		"#include \"c.h\"\nusing T = B;\nA make();\n",
		"#include \"c.h\"\ntypedef C T;\nT make();\n",
	},
	"lib/a.cpp": {"#include \"a.h\"\nint A::get() { return 1; }\n", "#include \"b.h\"\nint B::get() { return 2; }\n", ""},
}

func drawCxxForks(t *rapid.T) repos {
	all := repos{}
	for _, name := range repoNames[:rapid.IntRange(2, len(repoNames)).Draw(t, "repos")] {
		all[name] = map[string]string{}
		for _, path := range slices.Sorted(maps.Keys(cxxVariants)) {
			all[name][path] = rapid.SampledFrom(cxxVariants[path]).Draw(t, path)
		}
	}
	return all
}

// searchByRepo keeps the order, since a file's rank must not depend on other repos either.
func (r *rig) searchByRepo(query string) byRepo {
	answer := byRepo{}
	for _, entry := range r.stream(api.SearchRequest{Query: query}) {
		answer.add(entry.Repos, "%q %q", entry.Raw(), shown(r.t, entry))
	}
	return answer
}

func (r *rig) countByRepo(query string) byRepo {
	counts, err := r.Count(r.context(), &api.CountRequest{At: r.at, Query: query})
	check(r.t, err)
	answer := byRepo{}
	for _, count := range counts.Repos {
		answer.add([]string{count.Repo}, "%+v", count)
	}
	return answer
}

func (r *rig) definitionByRepo(symbol string) byRepo {
	answer := byRepo{}
	answer.addSymbols("symbol", r.definitionsOf(api.Subject{Symbol: symbol}))
	return answer.sorted()
}

func (r *rig) referencesByRepo(symbol string) byRepo {
	page, err := r.References(r.context(), &api.ReferencesRequest{At: r.at, Subject: api.Subject{Symbol: symbol}})
	check(r.t, err)
	if page.Next != "" {
		r.t.Fatalf("the references to %s take more than a page", symbol)
	}
	answer := byRepo{}
	answer.add(page.Unresolved, "unresolved")
	for _, file := range page.Files {
		for _, line := range file.Lines {
			answer.add(file.Repos, "%s:%d %v %s %s", file.Path, line.Line, line.Ranges, line.Role, line.Confidence)
		}
	}
	return answer.sorted()
}

func (r *rig) hierarchyByRepo(symbol string) byRepo {
	family, err := r.Hierarchy(r.context(), &api.HierarchyRequest{At: r.at, Subject: api.Subject{Symbol: symbol}})
	check(r.t, err)
	answer := byRepo{}
	answer.addSymbols("subject", family.Symbols)
	for _, relation := range family.Relations() {
		answer.addSymbols(relation.Name, relation.Symbols)
	}
	return answer.sorted()
}

func (b byRepo) addSymbols(relation string, symbols []api.Symbol) {
	for _, s := range symbols {
		b.add(s.Repos, "%s %s %s %s %s:%d:%d %s, %d from %q",
			relation, s.Name, s.Kind, s.Role, s.Path, s.Line, s.Column, s.Confidence, s.Depth, s.Parent)
	}
}

// sorted drops the order of an answer that puts first what most of the selected repos have.
func (b byRepo) sorted() byRepo {
	for _, lines := range b {
		slices.Sort(lines)
	}
	return b
}
