package spelling

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/tine-search/tine/internal/lang/profile"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// printOptions bound a printed name at 16 KiB, as back references can make it grow exponentially.
var printOptions = []demangle.Option{demangle.MaxLength(14)}

// A Demangled is what a mangled name says of the declaration that it came from.
type Demangled struct {
	// Name is qualified as an outline has it: without template arguments, and anonymous or inline namespaces.
	Name string
	// IsFunction means that the name has a list of parameters, which may be empty.
	IsFunction bool
	// Parameters are the types, and "..." for a variadic function's rest.
	Parameters []string
	// Qualifiers are those of a method, such as "const&".
	Qualifiers string
}

// Demangle reads a name in the Itanium ABI's mangling.
// A vtable, a thunk or a guard variable stands for what it is made for, and a lambda for the function around it.
func Demangle(mangled string) (d Demangled, ok bool) {
	node, err := demangle.ToAST(mangled)
	if err != nil {
		return d, false
	}
	for node != nil {
		node = d.read(node)
	}
	return d, d.Name != ""
}

// read takes what one node says, and returns the one to go on with, or nil.
func (d *Demangled) read(node demangle.AST) demangle.AST {
	switch n := node.(type) {
	case *demangle.Clone:
		return n.Base
	case *demangle.Special:
		return n.Val
	case *demangle.EnableIf:
		return n.Type
	case *demangle.Constraint:
		return n.Name
	case *demangle.Typed:
		*d = Demangled{}
		d.readType(n.Type)
		return n.Name
	}
	if function := enclosingFunction(node); function != nil {
		*d = Demangled{}
		return function
	}
	d.Name = nameOf(node)
	return nil
}

func enclosingFunction(node demangle.AST) demangle.AST {
	switch n := node.(type) {
	case *demangle.Template:
		return enclosingFunction(n.Name)
	case *demangle.Qualified:
		if n.LocalName {
			return n.Scope
		}
		return enclosingFunction(n.Scope)
	}
	return nil
}

func (d *Demangled) readType(node demangle.AST) {
	if method, isMethod := node.(*demangle.MethodWithQualifiers); isMethod {
		node = method.Method
		if method.Qualifiers != nil {
			d.Qualifiers = demangle.ASTToString(method.Qualifiers, printOptions...)
		}
		d.Qualifiers += method.RefQualifier
	}
	if function, isFunction := node.(*demangle.FunctionType); isFunction {
		d.IsFunction = true
		list := demangle.ASTToString(&demangle.FunctionType{Args: function.Args}, printOptions...)
		d.Parameters, _ = splitParameters(list)
	}
}

func nameOf(node demangle.AST) string {
	switch n := node.(type) {
	case *demangle.Qualified:
		return symbol.Join(nameOf(n.Scope), nameOf(n.Name))
	case *demangle.Template:
		return nameOf(n.Name)
	case *demangle.TaggedName:
		return nameOf(n.Name)
	case *demangle.Constructor:
		return nameOf(n.Name)
	case *demangle.Destructor:
		return "~" + nameOf(n.Name)
	case *demangle.Name:
		if n.Name == "(anonymous namespace)" || profile.InlineNamespaces.MatchString(n.Name) {
			return ""
		}
		return n.Name
	}
	return demangle.ASTToString(node, printOptions...)
}

// splitParameters splits a text such as "(int, A<b, c>)const" into the types and what follows them.
func splitParameters(text string) (parameters []string, qualifiers string) {
	depth := 0
	start := -1
	for i := range len(text) {
		switch c := text[i]; {
		case c == '(' && depth == 0:
			start = i + 1
			depth++
		case c == '(' || c == '<':
			depth++
		case depth == 1 && start >= 0 && (c == ',' || c == ')'):
			if parameter := strings.TrimSpace(text[start:i]); parameter != "" {
				parameters = append(parameters, parameter)
			}
			if c == ')' {
				return parameters, text[i+1:]
			}
			start = i + 1
		case c == ')' || c == '>':
			depth--
		}
	}
	return parameters, ""
}

// How well one parameter of a declaration fits that of a mangled name.
const (
	misfit = iota
	// mayFit is a template's parameter, or a type that the front end could not resolve.
	mayFit
	// sameTemplate differs only in template arguments, which a declaration may leave to their defaults.
	sameTemplate
	// sameNames differs only in qualifiers, as a type that the repo does not declare may.
	sameNames
	sameType
)

var (
	scopePattern     = regexp.MustCompile(`(?:\w+|\(anonymous namespace\))::`)
	argumentsPattern = regexp.MustCompile(`<.*>`)
	// typeSynonyms writes the demangler's types as the front end does.
	typeSynonyms = strings.NewReplacer(
		"unsigned int", "unsigned", "decltype(nullptr)", "nullptr_t", " volatile", "", " restrict", "", " ", "",
		"std::string", "basic_string<char>", "std::ostream", "basic_ostream<char>", "std::istream", "basic_istream<char>")
)

// Fit scores a declaration's parameters, as sema.Entity.Parameters spells them, against the mangled name's.
// Zero means that they differ. Of several overloads, the one with the highest score is meant.
func (d *Demangled) Fit(declared string) int {
	parameters, qualifiers := splitParameters(declared)
	wanted := d.Parameters
	if strings.HasPrefix(qualifiers, "const") != strings.HasPrefix(d.Qualifiers, "const") {
		return 0
	}
	if last := len(parameters) - 1; last >= 0 && strings.HasSuffix(parameters[last], "...") {
		if slices.Contains(wanted, "...") {
			// The front end writes no comma before the dots of a variadic function.
			parameters, _ = splitParameters(strings.Replace(declared, "...)", ",...)", 1))
		} else if strings.Contains(parameters[last], "$") {
			// A pack takes any number.
			parameters = parameters[:last]
			wanted = wanted[:min(last, len(wanted))]
		}
	}
	if len(parameters) != len(wanted) {
		return 0
	}
	score := 1
	if strings.Count(qualifiers, "&") == strings.Count(d.Qualifiers, "&") {
		score++
	}
	for i := range parameters {
		fit := parameterFit(parameters[i], wanted[i])
		if fit == misfit {
			return 0
		}
		score += 2 * fit
	}
	return score
}

func parameterFit(declared, wanted string) int {
	declared = typeSynonyms.Replace(declared)
	wanted = typeSynonyms.Replace(wanted)
	if declared == wanted {
		return sameType
	}
	declared = scopePattern.ReplaceAllString(declared, "")
	wanted = scopePattern.ReplaceAllString(wanted, "")
	if declared == wanted {
		return sameNames
	}
	declared = argumentsPattern.ReplaceAllString(declared, "")
	wanted = argumentsPattern.ReplaceAllString(wanted, "")
	if declared == wanted {
		return sameTemplate
	}
	if strings.ContainsAny(declared, "$?") {
		return mayFit
	}
	return misfit
}
