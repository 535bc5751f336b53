package enginetest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/testseed"
)

// manyWords returns files of one line, whose names are made of few parts. So all their trigrams are common,
// and a part is in too many words to be looked up for a first page.
func manyWords(random *rand.Rand) map[string]string {
	parts := strings.Fields("get Get set Type type Node Value Cost Mask _ 32 Load Store Reg Size Kind")
	joints := []string{" ", " ", "::", "(", "->", ", ", "é"}
	files := make(map[string]string)
	for i := range 1500 {
		var line strings.Builder
		for range 6 {
			for range 1 + random.IntN(5) {
				line.WriteString(parts[random.IntN(len(parts))])
			}
			line.WriteString(joints[random.IntN(len(joints))])
		}
		files[fmt.Sprintf("f%04d.txt", i)] = line.String() + "\n"
	}
	files["folds.txt"] = "get \u017fetMa\u017f\u212a Type\n"
	return files
}

func pathsOf(entries []api.File) (paths []string) {
	for i := range entries {
		paths = append(paths, entries[i].Path)
	}
	return paths
}

func TestTheDictionaryOfWordsMissesNothing(t *testing.T) {
	random := testseed.Rand(t)
	files := manyWords(random)
	names := slices.Sorted(maps.Keys(files))
	r := newRig(t, layout{slices: 1}).put(repos{"r": files}).serve()
	excerpt := func() string {
		line := []rune(files[names[random.IntN(len(names)-1)]])
		start := random.IntN(len(line) - 4)
		return regexp.QuoteMeta(string(line[start:min(start+3+random.IntN(16), len(line)-1)]))
	}
	expressions := []string{"(?i)setmask", "(?i)t setmask t", "Ma\u017f\u212a Type", `\bgetType\b`, `Kind\W`, `^Node`}
	for range 40 {
		shape := []string{"%s%.0s", "(?i)%s%.0s", "%s|%s", "%s.*%s", `(?:%s)?%s\w`}[random.IntN(5)]
		expressions = append(expressions, fmt.Sprintf(shape, excerpt(), excerpt()))
	}
	for _, expression := range expressions {
		scan := regexp.MustCompile(expression)
		want := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			return !scan.MatchString(strings.TrimSuffix(files[name], "\n"))
		})
		// The group keeps a space at the expression's end from being the query's.
		request := api.SearchRequest{Query: "/(?:" + expression + ")/ case:yes", Paging: api.Paging{Sort: api.SortPath}}
		if got := pathsOf(r.stream(request)); !slices.Equal(got, want) {
			t.Errorf("%s is in %d files, want %d", request.Query, len(got), len(want))
		}
		page, err := r.Search(r.context(), &request)
		check(t, err)
		if got := pathsOf(page.Files); !slices.Equal(got, want[:min(len(want), api.DefaultLimit)]) {
			t.Errorf("the first page of %s is %v", request.Query, got)
		}
	}
}

func TestPartOfAnIdentifierHasNoFalseCandidates(t *testing.T) {
	files := manyWords(rand.New(rand.NewPCG(1, 1)))
	r := newRig(t, layout{slices: 1}).put(repos{"r": files}).serve()
	for _, query := range []string{"etTypeCo", "loadstorereg", "eSize32", "KindKindKindKindKindKind"} {
		counts, err := r.Count(r.context(), &api.CountRequest{Query: query})
		check(t, err)
		if found := counts.Repos[0].Files; int(counts.Stats.Candidates) != found || found == 0 && query[0] != 'K' {
			t.Errorf("%s: %d files match, of %d candidates", query, found, counts.Stats.Candidates)
		}
	}
}
