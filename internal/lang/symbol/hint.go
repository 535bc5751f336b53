package symbol

// Scanners and resolvers agree on these names and types, which mark special symbols.

import "path"

// IncluderOf names the hints that say in which scopes a file is included.
func IncluderOf(file string) string { return "#" + path.Base(file) }

// PrefixOf returns the name under which outlines record a macro that pastes a prefix to its argument.
// For DW_TAG_##NAME, looking up PrefixOf("DW_TAG_") finds the macro, and the list file that it is applied to.
func PrefixOf(prefix string) string { return "##" + prefix }

// DefmType is the Type of a defm's symbol. Its name is only a part of the names of its records.
const DefmType = "defm"

// ElementOf starts the Type of a loop's variable. The name of the list follows.
const ElementOf = "element of "
