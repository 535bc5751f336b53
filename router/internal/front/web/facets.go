package web

import (
	"slices"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/internal/query"
)

// defaultLanguages are always offered as filters, even if the first page has no such file.
var defaultLanguages = []string{"C++", "C", "TableGen", "LLVM", "MLIR", "CMake", "Python"}

// facets are the links that narrow and order a search.
type facets struct {
	Forks     forkFacet
	Languages []link
	Toggles   []choice
	Order     []link
	// Under removes the filter on a directory.
	Under link
}

type choice struct {
	Label   string
	Options []link
}

type forkFacet struct {
	Rows  []forkRow
	Pager *forkPager
	// All clears the choice of forks, if there is one.
	All string
	// Count and Part are the URLs that add the counts, to the whole page or as a fragment.
	// They are empty once the rows have counts.
	Count, Part string
	// MaxHits is the number of hits of a full bar.
	MaxHits int
	// Incomplete says that the counts lack some slices.
	Incomplete bool
	// OfFile says that the rows are about the one file whose lines are listed.
	OfFile bool
}

// BarPercent is the length of a bar, in percent. Even one hit gets a visible bar.
func (f forkFacet) BarPercent(hits int) int {
	if hits == 0 {
		return 0
	}
	return max(2, 100*hits/f.MaxHits)
}

type forkRow struct {
	link
	Count *api.RepoCount
	// Hits is the lines that match, or the files for a query that matches no lines.
	Hits int
}

func newFacets(r *pageRequest, form searchForm, repos []string, found []api.File) facets {
	f := facets{Forks: newForkFacet(r, form, repos)}
	shownForks := []string{"fork", r.params.Get("fork"), "fork_after", r.params.Get("fork_after")}
	f.Forks.Count = form.with(append(shownForks, "counts", "1")...)
	f.Forks.Part = form.with(append(shownForks, "part", "forks")...)

	languages := slices.Clone(form.Filters["lang"])
	for i := range found {
		languages = append(languages, found[i].Language)
	}
	languages = slices.DeleteFunc(languages, func(name string) bool {
		return name == "" || slices.Contains(defaultLanguages, name)
	})
	slices.Sort(languages)
	for _, name := range slices.Concat(defaultLanguages, slices.Compact(languages)) {
		option := form.toggled("lang", name)
		if name == "LLVM" {
			option.Label = "LLVM IR"
		}
		f.Languages = append(f.Languages, option)
	}

	option := func(label, name, value string) link {
		return link{Label: label, URL: form.with(name, value), Current: form.Filters.Get(name) == value}
	}
	showHideOnly := func(name string) []link {
		return []link{option("Show", name, ""), option("Hide", name, "no"), option("Only", name, "only")}
	}
	f.Toggles = []choice{{"Generated", showHideOnly("generated")}, {"Tests", showHideOnly("test")}}
	f.Under = link{Label: displayPath(form.Filters.Get("under")), URL: form.with("under", ""), Current: true}
	f.Order = []link{option("By rank", "sort", ""), option("By directory", "sort", api.SortPath)}
	return f
}

func newForkFacet(r *pageRequest, form searchForm, repos []string) (facet forkFacet) {
	p := newPager(r, "/", form.values(), len(repos))
	facet.OfFile = p.file != ""
	if form.Filters.Has("repo") {
		facet.All = form.with("repo", "")
	}
	if facet.OfFile && form.Filters.Has("repo") {
		repos, _ = partition(repos, func(repo string) bool { return slices.Contains(form.Filters["repo"], repo) })
	}
	repos, facet.Pager = pageOfForks(r, repos, append([]string{p.repo}, form.Filters["repo"]...)...)
	for _, repo := range repos {
		row := forkRow{link: form.toggled("repo", repo)}
		if facet.OfFile {
			row.link = link{Label: repo, URL: p.linesURL(repo, p.file, nil), Current: repo == p.repo}
		}
		facet.Rows = append(facet.Rows, row)
	}
	return facet
}

func compareRow(row forkRow, repo string) int { return symbolview.CompareRepos(row.Label, repo) }

// countForks counts the hits in every fork, selected or not, so that the bars show what selecting one would find.
func (s *server) countForks(r *pageRequest, form searchForm, repos []string) (forkFacet, error) {
	request := &api.CountRequest{Query: form.Query, Literal: form.Literal, Filter: form.filter(nil), Partial: true}
	if file := r.params.Get("file"); file != "" {
		request.Filter += " " + query.ExactPath(file)
	}
	r.apiRequest = request
	counts, err := s.service.Count(r.Context(), request)
	if err != nil {
		return forkFacet{}, err
	}
	facet := newForkFacet(r, form, repos)
	facet.Incomplete = !counts.Complete
	hasLines := slices.ContainsFunc(counts.Repos, func(count api.RepoCount) bool { return count.Lines > 0 })
	for i := range counts.Repos {
		count := &counts.Repos[i]
		if at, found := slices.BinarySearchFunc(facet.Rows, count.Repo, compareRow); found {
			row := &facet.Rows[at]
			row.Count = count
			row.Hits = count.Files
			if hasLines {
				row.Hits = count.Lines
			}
			facet.MaxHits = max(facet.MaxHits, row.Hits)
		}
	}
	return facet, nil
}
