// Package profile holds what the resolvers know about particular code bases, for names that a repo does not declare.
//
// For LLVM that is how TableGen's back ends name what they generate, since repos rarely hold a build's files, and how
// its users spell those things. The rules are data, which packages xref and spelling follow:
//
//   - llvm.go: C++ names that follow from a record's name alone;
//   - records.go: spellings that follow from a record's fields;
//   - registrations.go: options, passes and builtins that C++ code names;
//   - notations.go: how each kind of spelling looks, alone and in a line.
package profile

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// NamespaceField is the field of a record that names the C++ namespace of its enumerator.
const NamespaceField = "Namespace"

// A decoration is how a back end makes a C++ name from a record's name. It needs no field, so it can be undone
// without evaluating anything.
type decoration struct {
	// scope, if set, is a C++ scope in which every name is made this way.
	scope string
	// recordPrefix is dropped from the record's name, and prefix and suffix are added.
	recordPrefix, prefix, suffix string
	// isVariable means that the C++ name is a variable, not an enumerator.
	isVariable bool
	// isGlobal means that the record has no namespace, and code in any folder may use it.
	isGlobal bool
}

var (
	intrinsicID  = decoration{scope: "Intrinsic", recordPrefix: "int_"}
	diagnosticID = decoration{scope: "diag"}
	optionID     = decoration{prefix: "OPT_", isGlobal: true}

	decorations = []decoration{
		intrinsicID, diagnosticID, optionID,
		{suffix: "RegClassID"},
		{suffix: "RegClass", isVariable: true},
	}
)

// generatedInfix follows a target's name in its generated files and classes, as in X86GenInstrInfo.
const generatedInfix = "Gen"

// InlineNamespaces are those of the standard libraries. A mangled name has them, and nobody writes them.
var InlineNamespaces = regexp.MustCompile(`^__(?:\d+|cxx11|ndk1)$`)

// template returns the decoration as a Form's template.
func (d decoration) template() string {
	name := d.prefix + "{NAME|trim " + d.recordPrefix + "}" + d.suffix
	if d.scope == "" {
		return name
	}
	return d.scope + "::" + name
}

func (d decoration) strip(name string) (record string, found bool) {
	record, hasPrefix := strings.CutPrefix(name, d.prefix)
	record, hasSuffix := strings.CutSuffix(record, d.suffix)
	return d.recordPrefix + record, hasPrefix && hasSuffix && record != ""
}

func hasDecoration(name string, wanted func(decoration) bool) bool {
	return slices.ContainsFunc(decorations, func(d decoration) bool {
		_, found := d.strip(name)
		return found && wanted(d)
	})
}

func decorationOfScope(scope string) (_ decoration, found bool) {
	components := strings.Split(scope, "::")
	for _, d := range decorations {
		if d.scope != "" && slices.Contains(components, d.scope) {
			return d, true
		}
	}
	return decoration{}, false
}

// IsRecordScope reports whether the names in a C++ scope, such as Intrinsic, come from records in any folder.
func IsRecordScope(scope string) bool {
	_, found := decorationOfScope(scope)
	return found
}

// RecordNames returns the names of the records that a C++ name in a scope may be generated from, likeliest first.
func RecordNames(name, scope string) []string {
	if d, found := decorationOfScope(scope); found {
		record, _ := d.strip(name)
		return []string{record}
	}
	names := []string{name}
	for _, d := range decorations {
		if record, found := d.strip(name); found && d.scope == "" {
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
