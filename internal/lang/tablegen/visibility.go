package tablegen

import (
	"path"
	"slices"
	"strings"
)

// A Visibility says how likely a file is to see the definitions of another. Higher is likelier.
//
// Most files include nothing: a target's main file includes them all. So folders have to stand in for includes.
type Visibility int

// The grades of visibility. Within one, each leading folder in common adds a little.
const (
	// Unrelated is another target's file, or a test's.
	Unrelated Visibility = iota << 8
	// Shared is a file under a folder named include.
	Shared
	// Nearby is a file in a folder above or below.
	Nearby
	Sibling
	Included
	Same
)

// VisibilityOf grades the file that defines a name for the file that uses it and has these includes.
func VisibilityOf(definer, user string, includes []string) Visibility {
	definerFolders := foldersOf(definer)
	userFolders := foldersOf(user)
	common := 0
	for common < min(len(definerFolders), len(userFolders), 255) && definerFolders[common] == userFolders[common] {
		common++
	}
	grade := Unrelated
	switch {
	case definer == user:
		grade = Same
	case slices.ContainsFunc(includes, func(included string) bool { return isIncludedAs(definer, included, user) }):
		grade = Included
	case slices.Contains(definerFolders, "test"):
		// Each test is a program of its own.
	case common == len(definerFolders) && common == len(userFolders):
		grade = Sibling
	case common == len(definerFolders) || common == len(userFolders):
		grade = Nearby
	case slices.Contains(definerFolders, "include"):
		grade = Shared
	}
	return grade + Visibility(common)
}

// IsVisible reports whether the definer is likely to be in the same program as the user at all.
func (n Visibility) IsVisible() bool { return n >= Shared }

func foldersOf(file string) []string {
	folders := strings.Split(file, "/")
	return folders[:len(folders)-1]
}

func isIncludedAs(file, included, includer string) bool {
	return strings.HasSuffix("/"+file, "/"+included) || file == path.Join(path.Dir(includer), included)
}
