package symbol

import (
	"path"
	"strings"
)

// IsSource reports whether a C-family file is a translation unit, whose declarations other files cannot see.
func IsSource(file string) bool {
	switch path.Ext(file) {
	case ".cpp", ".c", ".cc", ".cxx", ".C", ".c++", ".m", ".mm", ".cu", ".cl", ".clcpp", ".hip", ".i", ".ii":
		return true
	}
	return false
}

// IsFragment reports whether a file is meant to be included in the middle of another.
func IsFragment(file string) bool {
	return strings.HasSuffix(file, ".inc") || strings.HasSuffix(file, ".def")
}
