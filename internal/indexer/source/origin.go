package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// An Origin says where the history of a tree's commit is, and how git's paths become the repo's.
type Origin struct {
	GitDir GitDir `json:"git_dir"`
	// Folder is the part of the commit that was indexed, and Prefix is its place in the repo.
	// Each is empty or ends in a slash.
	Folder   string   `json:"folder,omitempty"`
	Prefix   string   `json:"prefix,omitempty"`
	Excludes []string `json:"excludes,omitempty"`
}

// GitPath returns git's path for a file or directory of the repo. The root, and any directory above the prefix,
// stand for the whole folder.
func (o *Origin) GitPath(path string) (gitPath string, ok bool) {
	if path == "" || strings.HasPrefix(o.Prefix, path+"/") {
		return strings.TrimSuffix(o.Folder, "/"), true
	}
	below, ok := strings.CutPrefix(path, o.Prefix)
	return o.Folder + below, ok
}

// RepoPaths returns a function that gives the repo's path for git's, or false if the repo leaves the file out.
func (o *Origin) RepoPaths() (func(gitPath string) (string, bool), error) {
	layout, err := newLayout(Options{Excludes: o.Excludes})
	if err != nil {
		return nil, err
	}
	return func(gitPath string) (string, bool) {
		below, isInside := strings.CutPrefix(gitPath, o.Folder)
		return o.Prefix + below, isInside && !layout.excluded(o.Prefix+below, false)
	}, nil
}

// origin prepares the history of a tree, if the options ask for it.
func (r *Repository) origin(ctx context.Context, options Options, layout *layout) (*Origin, error) {
	if !options.History {
		return nil, nil
	}
	if !r.remote && r.borrower == "" {
		borrower, err := r.borrow(ctx, options.CacheDir)
		if err != nil {
			return nil, fmt.Errorf("keeping the history of %q: %w", r, err)
		}
		r.borrower = borrower
	}
	origin := &Origin{GitDir: r.borrower, Folder: r.folder, Prefix: layout.prefix, Excludes: options.Excludes}
	if r.remote {
		origin.GitDir = GitDir(r.gitDir)
	}
	return origin, nil
}

// borrow makes a repository in the cache that reads a local one's objects in place. Nothing is copied, Tine has
// somewhere to write a commit graph, and none of the source's configuration applies.
func (r *Repository) borrow(ctx context.Context, cacheDir string) (GitDir, error) {
	cache, err := CacheDir(cacheDir)
	if err != nil {
		return "", err
	}
	found, err := r.git(ctx, "", "rev-parse", "--show-object-format", "--git-path", "objects", "--git-path", "shallow")
	if err != nil {
		return "", err
	}
	lines := strings.Split(strings.TrimSuffix(found, "\n"), "\n")
	if len(lines) != 3 {
		return "", errors.New("its path has a line end")
	}
	objects := lines[1]
	shallow, err := os.ReadFile(lines[2])
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	borrower := GitDir(filepath.Join(cache, "local", shortHash(lines[0]+objects)+".git"))
	if err := borrower.create(ctx, lines[0]); err != nil {
		return "", err
	}
	return borrower, errors.Join(
		ReplaceFile(filepath.Join(string(borrower), "objects", "info", "alternates"), []byte(objects+"\n")),
		ReplaceFile(filepath.Join(string(borrower), "shallow"), shallow),
	)
}

// ReplaceFile gives a file of the cache new content in one step, or removes it if the content is empty.
func ReplaceFile(path string, content []byte) error {
	if len(content) == 0 {
		return os.RemoveAll(path)
	}
	if old, err := os.ReadFile(path); err == nil && string(old) == string(content) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), "new-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }()
	_, err = temp.Write(content)
	if err := errors.Join(err, temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
