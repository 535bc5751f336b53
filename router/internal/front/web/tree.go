package web

import (
	"net/url"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

// maxSiblings bounds the tree beside a file. A directory of tests can have thousands.
const maxSiblings = 200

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
}

// siblings is the tree beside a file: the directories above it, and what is in its own.
type siblings struct {
	Ancestors []link
	Entries   []treeEntry
	// All leads to the directory if some of its entries are left out.
	All   string
	Total int
}

func (s *server) entries(r *pageRequest, at api.At, repo, directory string) ([]treeEntry, error) {
	tree, err := s.service.Tree(r.Context(), &api.TreeRequest{At: at, Repo: repo, Path: directory})
	if err != nil {
		return nil, err
	}
	entries := make([]treeEntry, len(tree.Entries))
	for i, entry := range tree.Entries {
		entries[i] = treeEntry{TreeEntry: entry, URL: fileURL(repo, entry.Raw())}
		if entries[i].IsDirectory() {
			entries[i].URL += "/"
		}
	}
	return entries, nil
}

func (s *server) directory(r *pageRequest, repo, directory string) error {
	entries, err := s.entries(r, api.At{}, repo, directory)
	if err != nil {
		return err
	}
	repos, err := s.repoNames(r)
	if err != nil {
		return err
	}
	content := directoryPage{Breadcrumbs: breadcrumbs(repo, directory), Entries: entries, Repo: repo, Under: directory}
	content.Forks = groupForks(repos, func(item *fork) {
		item.URL = treeURL(item.Name, directory)
		item.Current = item.Name == repo
	})
	filter := searchForm{Filters: url.Values{"under": {directory}}}.filter(nil)
	content.Compare = urlWith("/compare", nil, "repo", repo, "filter", filter)
	if r.gitRepos[repo] {
		content.History = logURL(repo, directory)
	}
	r.layout.Title = strings.TrimPrefix(displayPath(directory)+" · "+repo, " · ")
	return render(r, "directory", content)
}

func (s *server) siblings(r *pageRequest, f file) (siblings, error) {
	directory := f.path[:max(0, strings.LastIndexByte(f.path, '/'))]
	entries, err := s.entries(r, f.at, f.repo, directory)
	if err != nil {
		return siblings{}, err
	}
	tree := siblings{Ancestors: breadcrumbs(f.repo, directory), Entries: entries, Total: len(entries)}
	own := slices.IndexFunc(entries, func(entry treeEntry) bool { return entry.Raw() == f.path })
	if own >= 0 {
		entries[own].Current = true
	}
	if len(entries) > maxSiblings {
		first := max(0, min(own-maxSiblings/2, len(entries)-maxSiblings))
		tree.Entries = entries[first : first+maxSiblings]
		tree.All = treeURL(f.repo, directory)
	}
	return tree, nil
}
