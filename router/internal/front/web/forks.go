package web

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
)

// maxListedForks bounds the forks that are named beside a result.
const maxListedForks = 24

// A forkList shows many names in little room: llvm-14 and llvm-15 become "llvm 14 15".
type forkList struct {
	Families []family
	// Unlisted counts the forks that there was no room for.
	Unlisted int
}

type family struct {
	Stem  string
	Forks []fork
}

type fork struct {
	link
	Name string
	// State is a class of the style sheet, and Note says it in words.
	State, Note string
}

// listForks links each repo, as far as there is room.
func listForks(repos []string, to func(repo string) string) forkList {
	sorted := slices.SortedFunc(slices.Values(repos), symbolview.CompareRepos)
	unlisted := max(0, len(sorted)-maxListedForks)
	list := families(sorted[unlisted:], func(f *fork) { f.URL = to(f.Name) })
	list.Unlisted = unlisted
	return list
}

// forksOf links a symbol's place in each fork.
func forksOf(s symbolview.Symbol) forkList {
	return listForks(s.Repos(), func(repo string) string { return placeURL(repo, s[repo].Raw(), s[repo].Line, s[repo].Column) })
}

// families groups sorted names by what comes before their last separator.
func families(sorted []string, finish func(*fork)) (list forkList) {
	for _, name := range sorted {
		stem := ""
		f := fork{Name: name, link: link{Label: name}}
		if cut := strings.LastIndexAny(name, "-@/"); cut > 0 && cut < len(name)-1 {
			stem = name[:cut+1]
			f.Label = name[cut+1:]
		}
		finish(&f)
		if n := len(list.Families); n == 0 || stem == "" || list.Families[n-1].Stem != stem {
			list.Families = append(list.Families, family{Stem: stem})
		}
		last := &list.Families[len(list.Families)-1]
		last.Forks = append(last.Forks, f)
	}
	return list
}

// repoNames returns the repos that the visitor may see, in natural order.
func (s *site) repoNames(v *visit) ([]string, error) {
	repos, err := s.repos(v)
	return namesOf(repos), err
}

// namesOf leaves out the repos whose first sync has yet to succeed.
func namesOf(repos []api.Repo) (names []string) {
	for i := range repos {
		if !repos[i].IndexedAt.IsZero() {
			names = append(names, repos[i].Name)
		}
	}
	return names
}

func (s *site) repos(v *visit) ([]api.Repo, error) {
	answer, err := s.service.Repos(v.Context(), &api.ReposRequest{})
	if err != nil {
		return nil, err
	}
	return slices.SortedFunc(slices.Values(answer.Repos), func(a, b api.Repo) int { return symbolview.CompareRepos(a.Name, b.Name) }), nil
}
