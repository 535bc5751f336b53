package profile

import "regexp"

// A Registration is a way in which C++ code gives something a name for its users.
type Registration struct {
	Notation Notation
	// Key takes the registered name, as its first group, out of a spelling.
	Key *regexp.Regexp
	// Terms are regular expressions that a file with such a registration matches. $1 and $2 are the groups of Key.
	Terms []string
	// Pattern finds the registrations in a file. Its group "name" is string literals and the constants that stand for
	// them, or with IsBare the name itself. Its group "variable" or "class", if it has one, is what is registered.
	// It starts with literal text, which makes it fast.
	Pattern *regexp.Regexp
	IsBare  bool
	// CxxPrefix, if set, makes the name that of an enumerator.
	CxxPrefix string
}

const (
	nameGroup = `(?:StringRef\()?(?P<name>(?:\s*(?:"[^"\n]*"|\w+))+)\s*`
	// quotedName is the whole name, or its last word after a constant, as in DEBUG_TYPE "-limit".
	quotedName    = `"$1"|[A-Z]\s+"[^"]*-$2"`
	variableGroup = `(?:\w+::)*(?P<variable>\w*)\s*[({]\s*`
	classGroup    = `(?:\w+::)*(?P<class>\w+)`
)

var (
	optionKey = regexp.MustCompile(`^--?((?:[^-=][^=]*-)?([^-=]+))`)
	wholeKey  = regexp.MustCompile(`^(.+)$`)
	passKey   = regexp.MustCompile(`^((?:print|require|invalidate|verify)<.*>|[^<]+)`)
)

// Registrations are in the order of their answers.
var Registrations = []Registration{
	{
		Notation: Flag, Key: optionKey, Terms: []string{quotedName, `cl::\s*(opt|list|bits|alias)\b`},
		Pattern: regexp.MustCompile(`cl::\s*(?:(?:opt|list|bits)\s*<[^;"]*?>\s*|alias\s+)` +
			variableGroup + nameGroup + `[,)}]`),
	},
	{
		Notation: Pass, Key: passKey, Terms: []string{`"$1"`, `_(PASS|ANALYSIS)(_WITH_PARAMS)?\(`},
		Pattern: regexp.MustCompile(`_(?:PASS|ANALYSIS)(?:_WITH_PARAMS)?\(\s*(?P<name>"[^"\n]*")\s*,\s*"?` + classGroup),
	},
	{
		Notation: Pass, Key: passKey, Terms: []string{`"$1"`, `INITIALIZE_PASS`},
		Pattern: regexp.MustCompile(`INITIALIZE_PASS(?:_WITH_OPTIONS)?(?:_BEGIN)?\s*\(\s*` +
			classGroup + `\s*,\s*` + nameGroup + `,`),
	},
	{
		Notation: Pass, Key: passKey, Terms: []string{`"$1"`, `RegisterPass<`},
		Pattern: regexp.MustCompile(`RegisterPass<` + classGroup + `>\s+\w+\(\s*` + nameGroup + `,`),
	},
	{
		Notation: Pass, Key: passKey, Terms: []string{`"$1"`, `getArgument\(\) const`},
		Pattern: regexp.MustCompile(`getArgument\(\) const[\w\s]*\{\s*return\s+` + nameGroup + `;`),
	},
	{
		Notation: Builtin, Key: wholeKey, Terms: []string{`BUILTIN\( *$1 *,`},
		Pattern: regexp.MustCompile(`BUILTIN\(\s*(?P<name>\w+)\s*,`), IsBare: true, CxxPrefix: builtinPrefix,
	},
}
