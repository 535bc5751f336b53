// Package profile holds what the resolvers know about particular code bases, for names that a repo does not declare.
//
// For LLVM that is how TableGen's back ends name the C++ that they generate, since repos rarely hold a build's files.
package profile

import (
	"path"
	"slices"
	"strings"
)

// NamespaceField is the field of a record that names the C++ namespace of its enumerator.
const NamespaceField = "Namespace"

// prefixedScopes are C++ scopes in which every name comes from a record with a prefix.
var prefixedScopes = []struct{ scope, recordPrefix string }{
	{"Intrinsic", "int_"}, // Intrinsic::memcpy is int_memcpy.
}

// A decoration is what a back end adds to a record's name to make a C++ name.
type decoration struct {
	prefix, suffix string
	// isVariable means that the C++ name is a variable, not an enumerator.
	isVariable bool
	// isGlobal means that the record has no namespace, and code in any folder may use it.
	isGlobal bool
}

var decorations = []decoration{
	{suffix: "RegClassID"},
	{suffix: "RegClass", isVariable: true},
	{prefix: "OPT_", isGlobal: true},
}

// generatedInfix follows a target's name in its generated files and classes, as in X86GenInstrInfo.
const generatedInfix = "Gen"

func (d decoration) strip(name string) (record string, found bool) {
	record, hasPrefix := strings.CutPrefix(name, d.prefix)
	record, hasSuffix := strings.CutSuffix(record, d.suffix)
	return record, hasPrefix && hasSuffix
}

func hasDecoration(name string, wanted func(decoration) bool) bool {
	return slices.ContainsFunc(decorations, func(d decoration) bool {
		_, found := d.strip(name)
		return found && wanted(d)
	})
}

// RecordPrefix returns the prefix of all records behind the names in a C++ scope, or "" if there is no such rule.
func RecordPrefix(scope string) string {
	components := strings.Split(scope, "::")
	for _, rule := range prefixedScopes {
		if slices.Contains(components, rule.scope) {
			return rule.recordPrefix
		}
	}
	return ""
}

// RecordNames returns the names of the records that a C++ name in a scope may be generated from, likeliest first.
func RecordNames(name, scope string) []string {
	if prefix := RecordPrefix(scope); prefix != "" {
		return []string{prefix + name}
	}
	names := []string{name}
	for _, d := range decorations {
		if record, found := d.strip(name); found && record != "" {
			names = append(names, record)
		}
	}
	return names
}

// IsRecordVariable reports whether a generated variable with this name stands for a record, as GR32RegClass does.
func IsRecordVariable(name string) bool {
	return hasDecoration(name, func(d decoration) bool { return d.isVariable })
}

// IsGlobalRecord reports whether a C++ name, such as OPT_help, may come from a record in any folder.
func IsGlobalRecord(name string) bool {
	return hasDecoration(name, func(d decoration) bool { return d.isGlobal })
}

// TargetOf returns the name of the target that a TableGen file belongs to, which is the name of its folder.
func TargetOf(tableGenPath string) string { return path.Base(path.Dir(tableGenPath)) }

// IsGeneratedFor reports whether a file is named like one that is generated for a target.
func IsGeneratedFor(file, target string) bool {
	return strings.HasPrefix(path.Base(file), target+generatedInfix)
}
