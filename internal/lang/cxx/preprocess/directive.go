package preprocess

import "sync/atomic"

type directiveKind uint8

const (
	otherDirective directiveKind = iota
	ifDirective
	ifdefDirective
	ifndefDirective
	elseDirective
	endifDirective
	defineDirective
	undefDirective
	includeDirective
	includeNextDirective
	pragmaDirective
	errorDirective
)

var directiveKinds = map[string]directiveKind{
	"if": ifDirective, "ifdef": ifdefDirective, "ifndef": ifndefDirective,
	"elif": ifDirective, "elifdef": ifdefDirective, "elifndef": ifndefDirective,
	"else": elseDirective, "endif": endifDirective, "define": defineDirective, "undef": undefDirective,
	"include": includeDirective, "import": includeDirective, "include_next": includeNextDirective,
	"pragma": pragmaDirective, "error": errorDirective,
}

type directive struct {
	kind directiveKind
	// continues marks #elif, #else and #endif.
	continues bool
	// isAngled marks #include <name>.
	isAngled bool
	// The directive is the text from start to end, and what follows its keyword begins at operand.
	start, operand, end int32
	// next is the index of the directive that ends this arm of a conditional. first is that of its #if.
	next, first int32
	// name is the macro's, or the header's with its opening delimiter.
	name     string
	nameHash uint64
	macro    atomic.Pointer[Macro]
	// outcomes has the last evaluations of an #if.
	outcomes atomic.Pointer[[]*outcome]
}

func (d *directive) isInclude() bool {
	return d.kind == includeDirective || d.kind == includeNextDirective
}

func (d *directive) startsArm() bool { return d.kind >= ifDirective && d.kind <= elseDirective }

func (d *directive) isPragmaOnce() bool { return d.kind == pragmaDirective && d.name == "once" }
