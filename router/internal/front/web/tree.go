package web

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

const (
	// maxSiblings bounds the tree beside a file. A directory of tests can have thousands.
	maxSiblings    = 200
	entriesPerPage = 2000
	// maxLinkBytes bounds the links of either list, each of which repeats the directory's path.
	maxLinkBytes = 256 << 10
)

type treeEntry struct {
	api.TreeEntry
	URL     string
	Current bool
}

func (e treeEntry) IsDirectory() bool { return e.Type == api.TypeDirectory }

type directoryPage struct {
	Breadcrumbs []link
	Entries     []treeEntry
	Forks       forkList
	// Repo and Under confine a search to the directory.
	Repo, Under      string
	Compare, History string
	Host             string
	Next, First      string
}

// siblings is the tree beside a file: the directories above it, and what is in its own.
type siblings struct {
	Ancestors []link
	Entries   []treeEntry
	// All leads to the directory if some of its entries are left out.
	All string
	// Total is zero if it is not known.
	Total int
}

func entriesOf(repo string, listed []api.TreeEntry) []treeEntry {
	entries := make([]treeEntry, len(listed))
	for i, entry := range listed {
		entries[i] = treeEntry{TreeEntry: entry, URL: fileURL(repo, entry.Raw())}
		if entries[i].IsDirectory() {
			entries[i].URL += "/"
		}
	}
	return entries
}

// linksThatFit lowers a number of links into a directory if its path is long.
func linksThatFit(count int, directory string) int {
	return max(min(count, maxLinkBytes/(len(directory)+1)), 1)
}

func (s *server) directory(r *pageRequest, f file) error {
	repo := f.repo
	directory := strings.TrimSuffix(f.path, "/")
	paging := api.ListPaging{Limit: linksThatFit(entriesPerPage, directory), Cursor: r.params.Get("cursor")}
	request := &api.TreeRequest{Repo: repo, Path: directory, ListPaging: paging, Partial: true}
	r.apiRequest = request
	tree, err := s.service.Tree(r.Context(), request)
	if err != nil {
		return s.notADirectory(r, f, err)
	}
	r.layout.addMissing(api.Coverage{Missing: tree.Missing})
	repos, err := s.repos(r)
	if err != nil {
		return err
	}
	content := directoryPage{Breadcrumbs: breadcrumbs(repo, directory), Repo: repo, Under: directory}
	content.Entries = entriesOf(repo, tree.Entries)
	if tree.Next != "" {
		content.Next = urlWith(treeURL(repo, directory), nil, "cursor", tree.Next)
	}
	if paging.Cursor != "" {
		content.First = treeURL(repo, directory)
	}
	shown, _ := pageOfForks(r, r.forks)
	has, err := s.haveDirectory(r, shown, directory)
	if err != nil {
		return err
	}
	content.Forks = switchForks(r, r.forks, repo, func(item *fork) {
		item.URL = treeURL(item.Name, directory)
		item.Current = item.Name == repo
		if isThere, isKnown := has[item.Name]; isKnown && !isThere {
			item.State = "absent"
			item.Note = "has no such directory"
		}
	})
	filter := searchForm{Filters: url.Values{"under": {directory}}}.filter(nil)
	content.Compare = urlWith("/compare", nil, "repo", repo, "filter", filter)
	content.Host = hostLinks(repos, repo).Directory(directory)
	if r.gitRepos[repo] {
		content.History = logURL(repo, directory)
	}
	r.layout.Title = strings.TrimPrefix(displayPath(directory)+" · "+repo, " · ")
	return render(r, "directory", content)
}

// notADirectory redirects to the file of that name, if there is one.
func (s *server) notADirectory(r *pageRequest, f file, cause error) error {
	name := strings.TrimSuffix(f.path, "/")
	found, err := s.service.Versions(r.Context(), &api.VersionsRequest{Path: name, Exact: true})
	if err == nil && versionIn(found.Files, f.repo) != nil {
		return r.redirect(fileURL(f.repo, name))
	}
	return s.showAbsent(r, f, cause)
}

// probeDirectory returns nil if a repo has a directory. Otherwise the problem is NotFound, or Incomplete if it may.
func (s *server) probeDirectory(ctx context.Context, repo, directory string) error {
	request := &api.TreeRequest{Repo: repo, Path: directory, ListPaging: api.ListPaging{Limit: 1}, Partial: true}
	_, err := s.service.Tree(ctx, request)
	return err
}

// haveDirectory says which repos have a directory. It leaves out those for which missing slices make that uncertain.
func (s *server) haveDirectory(r *pageRequest, repos []string, directory string) (map[string]bool, error) {
	has := map[string]bool{}
	for _, repo := range repos {
		var err error
		if directory != "" {
			err = s.probeDirectory(r.Context(), repo, directory)
		}
		if err == nil || isProblem(err, api.NotFound) {
			has[repo] = err == nil
		} else if err := r.ignoreIncomplete(err); err != nil {
			return nil, err
		}
	}
	return has, nil
}

func (s *server) siblings(r *pageRequest, f file) (siblings, error) {
	directory := f.path[:max(0, strings.LastIndexByte(f.path, '/'))]
	listed, err := s.service.Tree(r.Context(), &api.TreeRequest{At: f.at, Repo: f.repo, Path: directory, Partial: true})
	if err != nil {
		return siblings{}, err
	}
	r.layout.addMissing(api.Coverage{Missing: listed.Missing})
	tree := siblings{Ancestors: breadcrumbs(f.repo, directory)}
	if listed.Next == "" && len(listed.Missing) == 0 {
		tree.Total = len(listed.Entries)
	}
	own := slices.IndexFunc(listed.Entries, func(entry api.TreeEntry) bool { return entry.Raw() == f.path })
	if own < 0 {
		// The file is on a later page of a very large directory.
		listed.Entries = []api.TreeEntry{{Name: labelOf(f.path).Name, FilePath: api.NewFilePath(f.path)}}
		own = 0
	}
	count := min(linksThatFit(maxSiblings, directory), len(listed.Entries))
	first := max(0, min(own-count/2, len(listed.Entries)-count))
	tree.Entries = entriesOf(f.repo, listed.Entries[first:first+count])
	tree.Entries[own-first].Current = true
	if count != tree.Total {
		tree.All = treeURL(f.repo, directory)
	}
	return tree, nil
}
