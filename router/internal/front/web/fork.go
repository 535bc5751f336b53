package web

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
)

const (
	// maxNearest is how many other forks a fork's page lists.
	maxNearest = 5
	// A fork that differs from its base in more than maxEagerFiles has its move costed only on request.
	maxEagerFiles = 3000
	// A fork's changes are summed over directories of at most directoryDepth levels.
	directoryDepth = 3
	// maxFileSymbols bounds the definitions that are listed for one file.
	maxFileSymbols = 40
)

type forkForm struct {
	Repos            []string
	Repo, Base, Onto string
	Browse           string
}

type forkResult struct {
	Repo, Base, Onto string
	// Nearest are the first of the Others.
	Nearest []nearRepo
	Others  int
	// Changes, Rebase and Port load by themselves, the last two only if IsEager is set.
	Changes, Rebase, Port string
	IsEager               bool
	Diff, Picture         string
}

type nearRepo struct {
	api.RepoDistance
	URL, Diff string
	IsBase    bool
}

func forkURL(repo string) string { return urlWith("/fork", nil, "repo", repo) }

// fork joins what is known about one fork: its base, its changes, and the cost of a move to another release.
func (s *server) fork(r *pageRequest) (err error) {
	if err := r.checkPart(); err != nil {
		return err
	}
	form := forkForm{Repo: r.params.Get("repo"), Base: r.params.Get("base"), Onto: r.params.Get("onto")}
	if form.Repo == "" {
		return r.redirect("/forks")
	}
	form.Browse = treeURL(form.Repo, "")
	r.layout.Title = form.Repo
	r.layout.Section = "forks"
	keepForm(r, "fork", &form)
	if form.Repos, err = s.repoNames(r); err != nil {
		return err
	}
	request := &api.BaseRequest{Repo: form.Repo}
	r.apiRequest = request
	bases, err := s.service.Base(r.Context(), request)
	if err != nil {
		return err
	}
	if len(bases.Repos) == 0 {
		return renderEmpty(r, r.emptyNotice("There is no other fork to compare it with.",
			"Only one repo is indexed, or your token matches only one.", link{Label: "Browse its files", URL: form.Browse}))
	}
	for _, name := range []string{form.Base, form.Onto} {
		if name != "" && !slices.Contains(form.Repos, name) {
			return api.Errorf(api.NotFound, "there is no repo %.100q", name)
		}
	}
	form.Base = cmp.Or(form.Base, bases.Repos[0].Repo)
	form.Onto = cmp.Or(form.Onto, nextRelease(form.Repos, form.Base, form.Repo))
	return renderAnswer(r, forkResultOf(form, bases.Repos))
}

func forkResultOf(form forkForm, others []api.RepoDistance) *forkResult {
	against := func(path, base string) string { return urlWith(path, nil, "base", base, "repo", form.Repo) }
	move := moveForm{Repo: form.Repo, Base: form.Base, Onto: form.Onto}
	result := &forkResult{
		Repo: form.Repo, Base: form.Base, Onto: form.Onto, Others: len(others),
		Changes: against("/changes", form.Base), Diff: against("/diff", form.Base),
		Rebase: move.url("/rebase"), Port: move.url("/port"), Picture: urlWith("/forks", nil, "near", form.Repo),
	}
	for i, other := range others {
		isBase := other.Repo == form.Base
		if isBase {
			result.IsEager = other.Distance() <= maxEagerFiles
		}
		if isBase || i < maxNearest {
			result.Nearest = append(result.Nearest, nearRepo{other, forkURL(other.Repo), against("/diff", other.Repo), isBase})
		}
	}
	return result
}

// nextRelease returns the first repo after base whose name differs only from its first digit on, or nothing.
// The repos are in natural order.
func nextRelease(repos []string, base, fork string) string {
	family := func(name string) string {
		if at := strings.IndexAny(name, "0123456789"); at >= 0 {
			return name[:at]
		}
		return name
	}
	for _, repo := range repos {
		if repo != fork && family(repo) == family(base) && symbolview.CompareRepos(repo, base) > 0 {
			return repo
		}
	}
	return ""
}

// A changesResult is what a fork changes, by directory and by symbol, the largest changes first.
type changesResult struct {
	Total       lineCounts
	Directories []changedDirectory
	Files       []changedSymbols
	// IsCut says that only the first of AllFiles were read.
	IsCut    bool
	AllFiles int
	Empty    *notice
}

type lineCounts struct{ Files, Added, Removed int }

func (c *lineCounts) add(file *api.FileDiff) {
	c.Files++
	c.Added += file.Added
	c.Removed += file.Removed
}

func (c lineCounts) lines() int { return c.Added + c.Removed }

type changedDirectory struct {
	lineCounts
	Name, URL string
	// Percent is the width of its bar.
	Percent int
}

type changedSymbols struct {
	Path    pathLabel
	URL     string
	Symbols []changedSymbol
	More    int
}

type changedSymbol struct {
	api.SymbolChange
	URL string
}

func (s *server) changes(r *pageRequest) error {
	if err := r.checkPart("summary"); err != nil {
		return err
	}
	request := &api.DiffRequest{Base: r.params.Get("base"), Repo: r.params.Get("repo"), View: api.ViewSymbols}
	request.Limit = api.MaxLimit
	request.WithTotals = true
	r.apiRequest = request
	r.layout.Title = "What " + request.Repo + " changes"
	r.layout.Section = "forks"
	keepForm(r, "changes", &link{Label: request.Repo, URL: forkURL(request.Repo)})
	if _, err := s.repoNames(r); err != nil {
		return err
	}
	diff, err := s.service.Diff(r.Context(), request)
	if err != nil {
		return err
	}
	result := changesOf(request.Repo, diff)
	if len(diff.Files) == 0 {
		result.Empty = r.noDifference(&diffForm{Base: diff.Base, Repo: request.Repo}, diff, "No file differs.")
	}
	return renderAnswer(r, result)
}

func changesOf(repo string, diff *api.Diff) *changesResult {
	result := &changesResult{IsCut: diff.Next != "", AllFiles: diff.Totals.Distance()}
	diffURL := func(name, value string) string {
		return urlWith("/diff", nil, "base", diff.Base, "repo", repo, name, value)
	}
	slices.SortStableFunc(diff.Files, func(a, b api.FileDiff) int { return b.Added + b.Removed - a.Added - a.Removed })
	directories := map[string]*changedDirectory{}
	for i := range diff.Files {
		file := &diff.Files[i]
		parts := strings.Split(file.Raw(), "/")
		name := strings.Join(parts[:min(len(parts)-1, directoryDepth)], "/")
		if directories[name] == nil {
			directories[name] = &changedDirectory{Name: displayPath(name) + "/", URL: diffURL("filter", "")}
			if name != "" {
				directories[name].URL = diffURL("filter", underFilter(name))
			}
		}
		directories[name].add(file)
		result.Total.add(file)
		if len(file.Symbols) > 0 {
			shown := changedSymbolsOf(file, diff.Base, repo)
			shown.URL = diffURL("file", file.Raw())
			result.Files = append(result.Files, shown)
		}
	}
	largestFirst := func(a, b *changedDirectory) int { return cmp.Or(b.lines()-a.lines(), cmp.Compare(a.Name, b.Name)) }
	sorted := slices.SortedFunc(maps.Values(directories), largestFirst)
	for _, directory := range sorted {
		directory.Percent = max(100*directory.lines()/max(sorted[0].lines(), 1), 1)
		result.Directories = append(result.Directories, *directory)
	}
	return result
}

func changedSymbolsOf(file *api.FileDiff, base, repo string) changedSymbols {
	shown := changedSymbols{Path: labelOf(file.Raw()), More: max(len(file.Symbols)-maxFileSymbols, 0)}
	for _, symbol := range file.Symbols[:len(file.Symbols)-shown.More] {
		side := repo
		if symbol.Change == api.Deleted {
			side = base
		}
		shown.Symbols = append(shown.Symbols, changedSymbol{symbol, lineURL(side, file.Raw(), symbol.Line, 0)})
	}
	return shown
}
