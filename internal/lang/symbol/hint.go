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

// IncluderOf names the hints that say in which scopes a file is included.
func IncluderOf(file string) string { return "#" + path.Base(file) }

// PrefixOf names the hints that say where a prefix is pasted before the names of a list.
func PrefixOf(prefix string) string { return "##" + prefix }

// DefmType is the Type of a defm's symbol. Its name is only a part of the names of its records.
const DefmType = "defm"

// ElementOf starts the Type of a loop's variable. The name of the list follows.
const ElementOf = "element of "
