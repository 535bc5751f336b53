package web

import (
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

func (s *server) directory(r *pageRequest, repo, directory string) error {
	paging := api.ListPaging{Limit: linksThatFit(entriesPerPage, directory), Cursor: r.params.Get("cursor")}
	tree, err := s.service.Tree(r.Context(), &api.TreeRequest{Repo: repo, Path: directory, ListPaging: paging})
	if err != nil {
		return err
	}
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
	content.Forks = switchForks(r, namesOf(repos), repo, func(item *fork) {
		item.URL = treeURL(item.Name, directory)
		item.Current = item.Name == repo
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

func (s *server) siblings(r *pageRequest, f file) (siblings, error) {
	directory := f.path[:max(0, strings.LastIndexByte(f.path, '/'))]
	listed, err := s.service.Tree(r.Context(), &api.TreeRequest{At: f.at, Repo: f.repo, Path: directory})
	if err != nil {
		return siblings{}, err
	}
	tree := siblings{Ancestors: breadcrumbs(f.repo, directory)}
	if listed.Next == "" {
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
