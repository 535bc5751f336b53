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
	Crumbs  []link
	Entries []treeEntry
	Forks   forkList
	// Repo and Under confine a search to the directory.
	Repo, Under string
	Compare     string
}

// siblings is the tree beside a file: the directories above it, and what is in its own.
type siblings struct {
	Ancestors []link
	Entries   []treeEntry
	// All leads to the directory if some of its entries are left out.
	All   string
	Total int
}

func (s *site) entries(v *visit, at api.At, repo, directory string) ([]treeEntry, error) {
	tree, err := s.service.Tree(v.Context(), &api.TreeRequest{At: at, Repo: repo, Path: directory})
	if err != nil {
		return nil, err
	}
	entries := make([]treeEntry, len(tree.Entries))
	for i, entry := range tree.Entries {
		if entries[i] = (treeEntry{TreeEntry: entry, URL: fileURL(repo, entry.Raw())}); entries[i].IsDirectory() {
			entries[i].URL += "/"
		}
	}
	return entries, nil
}

func (s *site) directory(v *visit, repo, directory string) error {
	entries, err := s.entries(v, api.At{}, repo, directory)
	if err != nil {
		return err
	}
	repos, err := s.repoNames(v)
	if err != nil {
		return err
	}
	content := directoryPage{Crumbs: crumbs(repo, directory), Entries: entries, Repo: repo, Under: directory}
	content.Forks = families(repos, func(item *fork) { item.URL, item.Current = treeURL(item.Name, directory), item.Name == repo })
	content.Compare = changed("/compare", nil, "repo", repo, "filter", searchForm{Kept: url.Values{"under": {directory}}}.filter(nil))
	v.frame.Title = strings.TrimPrefix(printable(directory)+" · "+repo, " · ")
	return show(v, "directory", content)
}

func (s *site) siblings(v *visit, f file) (siblings, error) {
	directory := f.path[:max(0, strings.LastIndexByte(f.path, '/'))]
	entries, err := s.entries(v, f.at, f.repo, directory)
	if err != nil {
		return siblings{}, err
	}
	tree := siblings{Ancestors: crumbs(f.repo, directory), Entries: entries, Total: len(entries)}
	own := slices.IndexFunc(entries, func(entry treeEntry) bool { return entry.Raw() == f.path })
	if own >= 0 {
		entries[own].Current = true
	}
	if len(entries) > maxSiblings {
		first := max(0, min(own-maxSiblings/2, len(entries)-maxSiblings))
		tree.Entries, tree.All = entries[first:first+maxSiblings], treeURL(f.repo, directory)
	}
	return tree, nil
}
