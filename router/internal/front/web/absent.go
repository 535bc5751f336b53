package web

import (
	"cmp"
	"errors"
	"net/http"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/pasted"
)

// An absentPage stands for a file or a directory that a fork lacks, or that cannot be read just now.
type absentPage struct {
	Heading string
	Notice  *notice
	// Similar are the fork's files of the same name.
	Similar []location
}

// showAbsent renders the page of a path that could not be shown because of an error.
// The parameter "from_line" is the line that was being read in the fork "from_repo".
func (s *server) showAbsent(r *pageRequest, f file, cause error) error {
	if !isProblem(cause, api.NotFound) && !isProblem(cause, api.Incomplete) {
		return cause
	}
	if _, err := s.repos(r); err != nil {
		return err
	}
	if meant, found := splitAtRepo(r.forks, f); found {
		return r.redirect(urlWith(meant.url(), r.params))
	}
	name := strings.TrimSuffix(f.path, "/")
	content := absentPage{Notice: new(notice)}
	status := http.StatusNotFound
	r.layout.Title = "Not found"
	switch problem, _ := errors.AsType[*api.Error](cause); {
	case !slices.Contains(r.forks, f.repo):
		content.Heading = "There is no fork " + displayPath(f.repo)
		content.Notice.Cause = "Its name may be misspelt, or it may have been removed or not yet indexed."
		content.Notice.Steps = []link{{Label: "See all forks", URL: "/"}}
	case problem.Problem == api.Incomplete:
		status = http.StatusServiceUnavailable
		r.layout.Title = "Unavailable"
		r.layout.addMissing(api.Coverage{Missing: problem.Missing})
		content.Heading = displayPath(f.repo+"/"+f.path) + " cannot be read just now"
		content.Notice.Cause = "It is in a slice of the index that no shard serves, or may be. A node may be down, or still loading."
		content.Notice.Steps = append(r.retry(), clusterStep)
	case name != f.path:
		content.Heading = f.repo + " has no directory " + displayPath(name)
	default:
		content.Heading = f.repo + " has no file " + displayPath(name)
	}
	if status == http.StatusNotFound {
		if err := r.ignoreIncomplete(s.offerElsewhere(r, f, &content)); err != nil {
			return err
		}
	}
	if slices.Contains(r.forks, f.repo) && name != "" {
		nearest, err := s.nearestDirectory(r, f.repo, name)
		if err != nil {
			return err
		}
		label := "Open " + displayPath(strings.TrimSuffix(f.repo+"/"+nearest, "/")) + "/"
		content.Notice.Steps = append(content.Notice.Steps, link{Label: label, URL: treeURL(f.repo, nearest)})
	}
	return renderWithStatus(r, status, "absent", content)
}

// splitAtRepo reads a URL that has a plain slash in its repo's name, as people type it. The longest name counts.
func splitAtRepo(repos []string, typed file) (meant file, found bool) {
	if slices.Contains(repos, typed.repo) {
		return typed, false
	}
	whole := typed.repo + "/" + typed.path
	for _, repo := range repos {
		if len(repo) > len(meant.repo) && strings.HasPrefix(whole+"/", repo+"/") {
			meant = file{repo: repo, path: strings.TrimPrefix(whole[len(repo):], "/")}
		}
	}
	return meant, meant.repo != ""
}

// offerElsewhere adds the forks that have a path, and the fork's own files of that name.
func (s *server) offerElsewhere(r *pageRequest, f file, content *absentPage) error {
	n := content.Notice
	n.ForksLabel = "These forks have it:"
	if f.path == "" || strings.HasSuffix(f.path, "/") {
		directory := strings.TrimSuffix(f.path, "/")
		shown, _ := pageOfForks(r, r.forks)
		has, err := s.haveDirectory(r, shown, directory)
		having, _ := partition(shown, func(repo string) bool { return has[repo] })
		n.Forks = listForks(having, func(repo string) string { return treeURL(repo, directory) })
		return err
	}

	found, err := s.service.Versions(r.Context(), &api.VersionsRequest{Path: f.path, Exact: true})
	if err != nil {
		return err
	}
	var having []string
	for _, version := range found.Files {
		having = append(having, version.Repos...)
	}
	line := readSelection(r.params.Get("line")).first
	n.Forks = listForks(having, func(repo string) string {
		if origin := r.params.Get("from_repo"); origin != "" {
			return urlWith(fileURL(repo, f.path), nil, "like", origin, "line", r.params.Get("from_line"))
		}
		return lineURL(repo, f.path, line, 0)
	})
	if len(having) == 0 && n.Cause == "" {
		n.Cause = "No fork has a file at this path."
	}
	if !slices.Contains(r.forks, f.repo) {
		return nil
	}
	var place pasted.Place
	if places := pasted.Places(f.path); len(places) == 1 {
		place = places[0]
	}
	similar, err := s.filesBySuffix(r, cmp.Or(pasted.PathIn(f.path), f.path), []string{f.repo})
	content.Similar = locationsOf(similar, place.Line, place.Column)
	return err
}

// nearestDirectory returns the deepest directory above a path that a repo is known to have.
func (s *server) nearestDirectory(r *pageRequest, repo, below string) (string, error) {
	names := strings.Split(below, "/")
	var failure error
	// A repo that has a directory has all those above it.
	depth := sort.Search(len(names)-1, func(i int) bool {
		err := s.probeDirectory(r.Context(), repo, path.Join(names[:i+1]...))
		if err != nil && !isProblem(err, api.NotFound) && !isProblem(err, api.Incomplete) {
			failure = err
		}
		return err != nil
	})
	return path.Join(names[:depth]...), failure
}
