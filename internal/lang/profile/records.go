package profile

import (
	"regexp"
	"slices"
)

// A RecordRule says how the records of one kind are spelled.
type RecordRule struct {
	// Classes are those that such a record may derive from. None means any record.
	Classes []string
	// Markers are regular expressions that a file with such records matches.
	Markers []string
	// InTests means that tests define such records for other tests to use.
	InTests  bool
	Searches []Search
	// Forms are in the order of their answers.
	Forms   []Form
	Members []Member
}

// A Search finds the files that may define a spelling, among those that have the rule's markers.
type Search struct {
	Notation Notation
	// Key must match the spelling.
	Key *regexp.Regexp
	// Terms are regular expressions that the file matches. $1 and $2 are the groups of Key.
	Terms []string
}

// A Form is one way to spell a record.
//
// A template is text with fields in braces, such as "{opDialect.name}.{opName}". NAME is the record's name and CLASSES
// its superclasses. A list gives one spelling for each element. A field that is unset, empty or zero gives none.
// Filters may follow a field, each after a bar:
//
//	trim P, trimEnd S   drop a prefix or a suffix, and give nothing without it
//	match R             give nothing unless a regular expression matches
//	dots                write dots for underscores
//	afterUnderscore     drop what stands up to the first underscore, if there is one
//	camel               write map_type as MapType
type Form struct {
	Notation Notation
	Template string
	// Each, if set, is a list of records. The template is then applied to each of them.
	Each string
	// The form applies only if one of the templates of If, unless there are none, and none of Unless gives something.
	If, Unless []string
	// Rest is what may follow the spelling, and GuessedRest what makes it a guess.
	Rest, GuessedRest *regexp.Regexp
	// IsSecondary puts the form's records after all others with the spelling.
	IsSecondary bool
	// NeedsScope means that a C++ name says nothing without its qualifier.
	NeedsScope bool
}

// A Member is a kind of method that a record's C++ class has for each argument in some dags or lists.
type Member struct {
	Fields []string
	// Templates give the methods' names. NAME is that of the argument.
	Templates []string
}

// AdaptorSuffix ends the names of the classes that have an operation's accessors, such as OpAdaptor.
const AdaptorSuffix = "Adaptor"

// ArgumentField is the name of an argument that is a record in a list, as those of clang's attributes are.
const ArgumentField = "Name"

// Parameters names the fields that the template arguments of some classes set. It stands in for a class that a repo
// lacks, as an MLIR dialect in a repo of its own does, or whose field has another name in some release.
var Parameters = func() map[string][]string {
	parameters := map[string][]string{
		"Op": {"opDialect", "opName"}, "TypeDef": {"dialect"}, "AttrDef": {"dialect"}, "Pass": {"argument"},
		"InterfacePass": {"argument"}, "InGroup": {"Group"}, "DiagGroup": {"GroupName"}, "Diagnostic": {formatField},
		substitutionClass: {substitutionField},
	}
	for _, class := range optionClasses {
		parameters[class] = []string{"Prefixes", "Name"}
	}
	for class := range Diagnostics.Severities {
		parameters[class] = []string{formatField}
	}
	return parameters
}()

// RecordRules are in the order of their answers.
var RecordRules = []*RecordRule{
	&intrinsics, &operations, &dialectTypes, &options, &warningGroups, &Diagnostics.RecordRule, &attributes, &builtins,
	&passes,
}

var (
	anything = regexp.MustCompile(``)
	// overloadSuffix starts with a type as Intrinsic::getName mangles it.
	overloadSuffix = regexp.MustCompile(`^\.(?:(?:[pifva]|bf|nxv|ppcf)\d|s_|sl_|f_|t[a-z]+\.|x86[a-z]|isVoid|Metadata)`)
	dottedSuffix   = regexp.MustCompile(`^\.`)
)

var intrinsics = RecordRule{
	Markers: []string{`\bdefm?\s+"?int_`},
	Searches: []Search{
		{IR, regexp.MustCompile(`^llvm\.(\w+)`), []string{`\bdefm?\s+"?int_$1|"llvm\.$1`}},
		{Cxx, regexp.MustCompile(`\bIntrinsic::([a-zA-Z\d]+)\w*$`), []string{`\bdefm?\s+"?int_$1`}},
		{Builtin, regexp.MustCompile(`^(__\w+)$`), []string{`"$1"`}},
	},
	Forms: []Form{
		{Notation: IR, Template: "{LLVMName}", Rest: overloadSuffix, GuessedRest: dottedSuffix},
		{
			Notation: IR, Template: "llvm.{NAME|trim int_|dots}", Unless: []string{"{LLVMName}"},
			Rest: overloadSuffix, GuessedRest: dottedSuffix,
		},
		{Notation: Cxx, Template: intrinsicID.template(), NeedsScope: true},
		{Notation: Builtin, Template: "{ClangBuiltinName}", IsSecondary: true},
		{Notation: Builtin, Template: "{GCCBuiltinName}", IsSecondary: true},
	},
}

const (
	dialectMarker = `Dialect|"(mlir|flang)/|let (arguments|results|parameters) *=`
	// dialectKey is a dialect's name up to any underscore, and the last part of what follows it.
	dialectKey = `([a-zA-Z\d]+)\w*\.(?:[\w.]*\.)?(\w+)$`
)

var (
	// A mnemonic may be pasted together, but its end is in a string.
	dialectTerms = []string{`[".]$2"`, `(?i)$1`}

	accessors = []string{
		"get{NAME|camel}", "set{NAME|camel}", "get{NAME|camel}Attr", "set{NAME|camel}Attr", "remove{NAME|camel}Attr",
		"get{NAME|camel}AttrName", "get{NAME|camel}Mutable",
		// Before LLVM 16 a dialect could do without the prefixes.
		"{NAME}", "{NAME}Attr", "{NAME}AttrName", "{NAME}Mutable",
	}
)

var operations = RecordRule{
	Classes: []string{"Op"}, Markers: []string{`Op\w*\s*<`, dialectMarker}, InTests: true,
	Searches: []Search{
		{MLIR, regexp.MustCompile(`^` + dialectKey), dialectTerms},
		{Cxx, regexp.MustCompile(`\b([A-Z]\w*Op)(?:Adaptor)?$`), []string{`\bdef\s+(\w*_)?$1\b`}},
		// A class need not end in Op, and those of intrinsics seldom do.
		{Cxx, regexp.MustCompile(`\w::(\w+)$`), []string{`\bdef\s+\w+_$1\b`}},
	},
	Forms: []Form{
		{Notation: MLIR, Template: "{opDialect.name}.{opName}"},
		{Notation: Cxx, Template: "{cppNamespace}::{NAME|afterUnderscore}"},
		{Notation: Cxx, Template: "{cppNamespace}::{NAME|afterUnderscore}Adaptor"},
		{
			Notation: Cxx, Template: "{opDialect.cppNamespace}::{NAME|afterUnderscore}",
			Unless: []string{"{cppNamespace}"},
		},
		{
			Notation: Cxx, Template: "{opDialect.name}::{NAME|afterUnderscore}",
			Unless: []string{"{cppNamespace}", "{opDialect.cppNamespace}"},
		},
	},
	Members: []Member{{Fields: []string{"arguments", "results", "regions", "successors"}, Templates: accessors}},
}

var dialectTypes = RecordRule{
	Classes: []string{"TypeDef", "AttrDef"}, Markers: []string{`(Type|Attr)\w*\s*<`, dialectMarker}, InTests: true,
	Searches: []Search{
		{MLIR, regexp.MustCompile(`^[!#]` + dialectKey), dialectTerms},
		{Cxx, regexp.MustCompile(`\b([A-Z]\w*)(?:Type|Attr)$`), []string{`(Type|Attr)\w*<\s*(\w+,\s*)?"$1"`}},
	},
	Forms: []Form{
		{Notation: MLIR, Template: "!{dialect.name}.{mnemonic}", If: []string{"{CLASSES|match ^TypeDef$}"}},
		{Notation: MLIR, Template: "#{dialect.name}.{mnemonic}", If: []string{"{CLASSES|match ^AttrDef$}"}},
		{Notation: Cxx, Template: "{dialect.cppNamespace}::{cppClassName}"},
	},
	Members: []Member{{Fields: []string{"parameters"}, Templates: accessors[:1]}},
}

var (
	optionClasses = []string{
		"Option", "Flag", "Joined", "Separate", "CommaJoined", "MultiArg", "JoinedOrSeparate", "JoinedAndSeparate",
	}
	isJoined = []string{"{Kind.NAME|match JOINED}", "{CLASSES|match Joined}"}
)

var options = RecordRule{
	Classes: optionClasses, Markers: []string{`OptParser\.td"|\b(Flag|Joined|Separate)<\["`},
	Searches: []Search{{Flag, anything, nil}, {Cxx, regexp.MustCompile(`\b` + optionID.prefix + `\w+$`), nil}},
	Forms: []Form{
		{Notation: Flag, Template: "{Prefixes}{Name}", Unless: isJoined},
		{Notation: Flag, Template: "{Prefixes}{Name|match [=,:]$}", If: isJoined, Rest: anything},
		// In -j8, -lm or -DNAME a value plainly starts. A longer word may be a flag that the repo lacks.
		{
			Notation: Flag, Template: "{Prefixes}{Name}", If: isJoined,
			Rest: regexp.MustCompile(`^(?:\d+$|[a-z]$|[^a-z\d-])`), GuessedRest: anything,
		},
		// Otherwise -O2 would only be clang-cl's /O2.
		{Notation: Flag, Template: "{Prefixes}{Name|match ^O$}1", If: isJoined},
		{Notation: Flag, Template: "{Prefixes}{Name|match ^O$}2", If: isJoined},
		{Notation: Flag, Template: "{Prefixes}{Name|match ^O$}s", If: isJoined},
		{Notation: Flag, Template: "{Prefixes}{Name|trimEnd =}", IsSecondary: true},
		{Notation: Cxx, Template: optionID.template(), Unless: []string{"{EnumName}"}},
		{Notation: Cxx, Template: optionID.prefix + "{EnumName}"},
	},
}

// warningForms returns the flags that control the group with a name.
func warningForms(name string) (forms []Form) {
	for _, prefix := range []string{"-W", "-Wno-", "-Werror=", "-Wno-error=", "-R"} {
		forms = append(forms, Form{Notation: Flag, Template: prefix + name})
	}
	return forms
}

var warningSearch = Search{Flag, regexp.MustCompile(`^-[WR]`), nil}

var warningGroups = RecordRule{
	Classes: []string{"DiagGroup"}, Markers: []string{`: *DiagGroup *<`},
	Searches: []Search{warningSearch}, Forms: warningForms("{GroupName}"),
}

const (
	formatField       = "Summary"
	substitutionClass = "TextSubstitution"
	substitutionField = "Substitution"
)

// A DiagnosticRule says which records are diagnostics, and where their parts are.
type DiagnosticRule struct {
	RecordRule
	// Format, Group, DefaultSeverity and Spelling are templates.
	Format, Group, DefaultSeverity, Spelling string
	// Severities says how the diagnostics of each class are printed, and DefaultSeverities what overrides that.
	Severities, DefaultSeverities map[string]string
	// SubstitutionClass is that of the records that %sub names, and Substitution the template of their text.
	SubstitutionClass, Substitution string
}

// Diagnostics are clang's.
var Diagnostics = DiagnosticRule{
	RecordRule: RecordRule{
		Classes:  []string{"Diagnostic", "Error", "Warning", "Extension", "ExtWarn", "Note", "Remark"},
		Markers:  []string{`: *(Error|Warning|Extension|ExtWarn|Note|Remark) *<`},
		Searches: []Search{warningSearch, {Cxx, regexp.MustCompile(`\bdiag::\w+$`), nil}},
		Forms:    append(warningForms("{Group.GroupName}"), Form{Notation: Cxx, Template: diagnosticID.template()}),
	},
	Format: "{" + formatField + "}", Group: "{Group.GroupName}", DefaultSeverity: "{DefaultSeverity.NAME}",
	Spelling: diagnosticID.template(),
	Severities: map[string]string{
		"Error": "error", "Warning": "warning", "Extension": "warning", "ExtWarn": "warning", "Note": "note",
		"Remark": "remark",
	},
	DefaultSeverities: map[string]string{"SEV_Error": "error"},
	SubstitutionClass: substitutionClass, Substitution: "{" + substitutionField + "}",
}

var isKeyword = []string{"{CLASSES|match ^Keyword$}", "{CLASSES|match ^Pragma$}"}

var attributes = RecordRule{
	Markers: []string{`Spellings *= *\[\s*\w+<`},
	Searches: []Search{
		{Attribute, regexp.MustCompile(`\b_*(\w+?)_*$`), []string{`"_*$1_*"`}},
		{Cxx, regexp.MustCompile(`\b([A-Z]\w*)Attr$`), []string{`\bdef\s+$1\b`}},
		{Cxx, regexp.MustCompile(`\b(?:attr::|AT_)(\w+)$`), []string{`\bdef\s+$1\b`}},
	},
	Classes: []string{"Attr"},
	Forms: []Form{
		{Notation: Attribute, Each: "Spellings", Template: "{Name}", Unless: isKeyword},
		{Notation: Attribute, Each: "Spellings", Template: "{Name}", If: isKeyword, IsSecondary: true},
		{Notation: Attribute, Each: "Spellings", Template: "{Namespace}::{Name}"},
		{Notation: Attribute, Each: "Spellings", Template: "gnu::{Name}", If: []string{"{CLASSES|match ^GCC$}"}},
		{Notation: Attribute, Each: "Spellings", Template: "clang::{Name}", If: []string{"{CLASSES|match ^Clang}"}},
		{Notation: Attribute, Each: "Spellings", Template: "__{Name|match ^[a-z]}__"},
		{Notation: Cxx, Template: "clang::{NAME}Attr", If: []string{"{Spellings.Name}", "{ASTNode}"}},
		{Notation: Cxx, Template: "clang::attr::{NAME}", NeedsScope: true, If: []string{"{Spellings.Name}", "{ASTNode}"}},
		{Notation: Cxx, Template: "AT_{NAME}", If: []string{"{Spellings.Name}"}},
	},
	Members: []Member{{Fields: []string{"Args"}, Templates: accessors[:1]}},
}

const builtinPrefix = "BI"

var builtins = RecordRule{
	Classes: []string{"Builtin"}, Markers: []string{`Spellings *= *\["`},
	Searches: []Search{{Builtin, anything, nil}, {Cxx, regexp.MustCompile(`\b` + builtinPrefix + `[_a-z]\w+$`), nil}},
	Forms:    slices.Concat(builtinForms(Builtin, ""), builtinForms(Cxx, builtinPrefix)),
}

// builtinForms spells a builtin for each type of its template, and a library's function also with __builtin_.
func builtinForms(notation Notation, prefix string) []Form {
	hasAffixes := []string{"{Affixes}"}
	asPrefix := []string{"{AsPrefix}"}
	hasAlias := []string{"{AddBuiltinPrefixedAlias}"}
	alias := prefix + "__builtin_"
	return []Form{
		{Notation: notation, Template: prefix + "{Spellings}", Unless: hasAffixes},
		{Notation: notation, Template: prefix + "{Spellings}{Affixes}", Unless: asPrefix},
		{Notation: notation, Template: prefix + "{Affixes}{Spellings}", If: asPrefix},
		{Notation: notation, Template: alias + "{Spellings}", If: hasAlias, Unless: hasAffixes},
		{Notation: notation, Template: alias + "{Spellings}{Affixes}", If: hasAlias, Unless: asPrefix},
		{Notation: notation, Template: alias + "{Affixes}{Spellings}", If: []string{hasAlias[0] + asPrefix[0]}},
	}
}

var passes = RecordRule{
	Classes: []string{"PassBase", "Pass", "InterfacePass"}, Markers: []string{`Pass *<`},
	Searches: []Search{{Pass, regexp.MustCompile(`^([^<]+)`), []string{`"$1"`}}},
	Forms: []Form{
		{Notation: Pass, Template: "{argument}"},
		{Notation: Cxx, Template: "{NAME}Base"},
		{Notation: Cxx, Template: "create{NAME}", Unless: []string{"{constructor}"}},
	},
}
