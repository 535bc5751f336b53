// Package checkout finds which indexed repo a directory is a checkout of, and how their paths line up.
package checkout

import (
	"os"
	"path/filepath"
	"strings"
)

// A Checkout says that the local directory Dir holds what a repo has under Prefix.
type Checkout struct {
	Repo string `json:"repo"`
	// Dir is absolute, and has no symbolic link.
	Dir string `json:"dir"`
	// Prefix is empty or ends in a slash.
	Prefix string `json:"prefix"`
}

// RepoPath returns the repo's path for a local one, or false if that is outside the checkout.
func (c Checkout) RepoPath(local string) (string, bool) {
	below, isBelow := Below(c.Dir, local)
	return c.Prefix + filepath.ToSlash(below), isBelow
}

// LocalPath returns where a file of the repo belongs, or false if the checkout has no place for it.
func (c Checkout) LocalPath(repoPath string) (string, bool) {
	below, isBelow := strings.CutPrefix(repoPath, c.Prefix)
	return filepath.Join(c.Dir, filepath.FromSlash(below)), isBelow && filepath.IsLocal(below)
}

// Below returns a path relative to a directory, and whether it is within that.
func Below(dir, path string) (string, bool) {
	relative, err := filepath.Rel(dir, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

// WorkTree returns the top of the git work tree that holds a directory, or "".
func WorkTree(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}
