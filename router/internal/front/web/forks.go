package web

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
)

// maxListedForks bounds the forks that are named beside a result.
const maxListedForks = 24

// A forkList groups names by prefix to save room: llvm-14 and llvm-15 become "llvm- 14 15".
type forkList struct {
	Groups []forkGroup
	// Unlisted counts the forks that there was no room for.
	Unlisted int
	// Pager is set on a switch that has room for only some forks.
	Pager *forkPager
}

type forkGroup struct {
	Prefix string
	Forks  []fork
}

type fork struct {
	link
	Name string
	// State is a CSS class, and Note the tooltip that explains it.
	State, Note string
}

// listForks links each repo, as far as there is room.
func listForks(repos []string, to func(repo string) string) forkList {
	sorted := slices.SortedFunc(slices.Values(repos), symbolview.CompareRepos)
	unlisted := max(0, len(sorted)-maxListedForks)
	list := groupForks(sorted[unlisted:], func(f *fork) { f.URL = to(f.Name) })
	list.Unlisted = unlisted
	return list
}

// forksOf links to a symbol's location in each fork.
func forksOf(s symbolview.Symbol) forkList {
	return listForks(s.Repos(), func(repo string) string {
		return lineURL(repo, s[repo].Raw(), s[repo].Line, s[repo].Column)
	})
}

// groupForks groups sorted names by what comes before their last separator.
func groupForks(sorted []string, finish func(*fork)) (list forkList) {
	for _, name := range sorted {
		prefix := ""
		f := fork{Name: name, link: link{Label: name}}
		if cut := strings.LastIndexAny(name, "-@/"); cut > 0 && cut < len(name)-1 {
			prefix = name[:cut+1]
			f.Label = name[cut+1:]
		}
		finish(&f)
		if n := len(list.Groups); n == 0 || prefix == "" || list.Groups[n-1].Prefix != prefix {
			list.Groups = append(list.Groups, forkGroup{Prefix: prefix})
		}
		last := &list.Groups[len(list.Groups)-1]
		last.Forks = append(last.Forks, f)
	}
	return list
}

// repoNames returns the repos that the visitor may see, in natural order.
func (s *server) repoNames(r *pageRequest) ([]string, error) {
	repos, err := s.repos(r)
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

func (s *server) repos(r *pageRequest) ([]api.Repo, error) {
	var repos []api.Repo
	for request := new(api.ReposRequest); ; {
		response, err := s.service.Repos(r.Context(), request)
		if err != nil {
			return nil, err
		}
		repos = append(repos, response.Repos...)
		if request.Cursor = response.Next; request.Cursor == "" {
			break
		}
	}
	r.layout.NoAccess = len(repos) == 0 && api.ScopeOf(r.Context()) != nil
	r.gitRepos = map[string]bool{}
	for _, name := range gitRepos(repos) {
		r.gitRepos[name] = true
	}
	byName := func(a, b api.Repo) int { return symbolview.CompareRepos(a.Name, b.Name) }
	slices.SortFunc(repos, byName)
	r.forks = namesOf(repos)
	return repos, nil
}
