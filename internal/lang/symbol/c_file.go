package symbol

import (
	"path"
	"strings"
)

// IsSource says whether a file of the C family is compiled by itself, so that other files do not see what it declares.
func IsSource(file string) bool {
	switch path.Ext(file) {
	case ".cpp", ".c", ".cc", ".cxx", ".C", ".c++", ".m", ".mm", ".cu", ".cl", ".clcpp", ".hip", ".i", ".ii":
		return true
	}
	return false
}

// IsFragment says whether a file is meant to be included in the middle of another.
func IsFragment(file string) bool {
	return strings.HasSuffix(file, ".inc") || strings.HasSuffix(file, ".def")
}
