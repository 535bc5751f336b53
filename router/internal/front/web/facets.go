package web

import (
	"slices"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
)

// usualLanguages are offered though a first page may show none of their files.
var usualLanguages = []string{"C++", "C", "TableGen", "LLVM", "MLIR", "CMake", "Python"}

// facets are the links that narrow and order a search.
type facets struct {
	Forks     forkFacet
	Languages []link
	Traits    []choice
	Order     []link
	// Under takes away the directory that the search is confined to.
	Under link
}

type choice struct {
	Label   string
	Options []link
}

type forkFacet struct {
	Rows []forkRow
	// All clears the choice of forks, if there is one.
	All string
	// Count and Part ask for the counts, in the whole page and alone. They are empty once the rows have them.
	Count, Part string
	// Most is the length of a full bar.
	Most int
	// Incomplete says that the counts lack some slices.
	Incomplete bool
}

// Share is the length of a bar, in percent. Any hit at all shows.
func (f forkFacet) Share(hits int) int {
	if hits == 0 {
		return 0
	}
	return max(2, 100*hits/f.Most)
}

type forkRow struct {
	link
	Count *api.RepoCount
	// Hits is the lines that match, or the files for a query that matches no lines.
	Hits int
}

func newFacets(form searchForm, repos []string, found []api.File) facets {
	f := facets{Forks: newForkFacet(form, repos)}
	f.Forks.Count, f.Forks.Part = form.with("counts", "1"), form.with("part", "forks")

	languages := slices.Clone(form.Kept["lang"])
	for i := range found {
		languages = append(languages, found[i].Language)
	}
	languages = slices.DeleteFunc(languages, func(name string) bool { return name == "" || slices.Contains(usualLanguages, name) })
	slices.Sort(languages)
	for _, name := range slices.Concat(usualLanguages, slices.Compact(languages)) {
		option := form.toggled("lang", name)
		if name == "LLVM" {
			option.Label = "LLVM IR"
		}
		f.Languages = append(f.Languages, option)
	}

	option := func(label, name, value string) link {
		return link{Label: label, URL: form.with(name, value), Current: form.Kept.Get(name) == value}
	}
	for _, trait := range [][2]string{{"Generated", "generated"}, {"Tests", "test"}} {
		options := []link{option("Show", trait[1], ""), option("Hide", trait[1], "no"), option("Only", trait[1], "only")}
		f.Traits = append(f.Traits, choice{trait[0], options})
	}
	f.Under = link{Label: printable(form.Kept.Get("under")), URL: form.with("under", ""), Current: true}
	f.Order = []link{option("By rank", "sort", ""), option("By directory", "sort", api.SortPath)}
	return f
}

func newForkFacet(form searchForm, repos []string) (facet forkFacet) {
	if form.Kept.Has("repo") {
		facet.All = form.with("repo", "")
	}
	for _, repo := range repos {
		facet.Rows = append(facet.Rows, forkRow{link: form.toggled("repo", repo)})
	}
	return facet
}

// countForks counts the hits in every fork, chosen or not, so that the bars show what a choice would bring.
func (s *site) countForks(v *visit, form searchForm, repos []string) (forkFacet, error) {
	request := &api.CountRequest{Query: form.Query, Literal: form.Literal, Filter: form.filter(nil), Partial: true}
	v.question = request
	counts, err := s.service.Count(v.Context(), request)
	if err != nil {
		return forkFacet{}, err
	}
	facet := newForkFacet(form, repos)
	facet.Incomplete = !counts.Complete
	hasLines := slices.ContainsFunc(counts.Repos, func(count api.RepoCount) bool { return count.Lines > 0 })
	for i := range counts.Repos {
		count := &counts.Repos[i]
		if at, found := slices.BinarySearchFunc(repos, count.Repo, symbolview.CompareRepos); found {
			row := &facet.Rows[at]
			if row.Count, row.Hits = count, count.Files; hasLines {
				row.Hits = count.Lines
			}
			facet.Most = max(facet.Most, row.Hits)
		}
	}
	return facet, nil
}
