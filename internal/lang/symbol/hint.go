package symbol

// Scanners and resolvers agree on these names and types, which mark special symbols.

import "path"

// IncluderOf names the hints that say in which scopes a file is included.
func IncluderOf(file string) string { return "#" + path.Base(file) }

// PrefixOf names the hints that say where a prefix is pasted before the names of a list.
func PrefixOf(prefix string) string { return "##" + prefix }

// DefmType is the Type of a defm's symbol. Its name is only a part of the names of its records.
const DefmType = "defm"

// ElementOf starts the Type of a loop's variable. The name of the list follows.
const ElementOf = "element of "
