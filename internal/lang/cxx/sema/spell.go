package sema

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// qualify returns the qualified name of a declaration, and the key that identifies it.
func (u *unit) qualify(s types.Symbol) (name, key string) {
	d := s.Decl
	owner := u.semanticOwner(s)
	name, key = u.qualifyScope(owner)
	if d.Kind == ast.Enumerator && d.Parent.Is(ast.Scoped) {
		name, key = u.qualify(types.Symbol{Decl: d.Parent, Scope: s.Scope})
	}
	own := d.Text()
	if own == "" && d.Parent != nil {
		own = d.Parent.Text()
	}
	switch {
	case own == ast.ConversionName && d.Kind == ast.Function:
		own = "operator " + u.spellResult(s)
	case d.Is(ast.Anonymous):
		return name, key
	case own == "" && d.Body != nil:
		return name, key + "@" + strconv.Itoa(int(d.Body.Open.Offset))
	case owner.Class == nil && owner.Kind != types.NamespaceScope:
		// A local class is named after its function, and any other local has just its name.
		key = own + "@" + strconv.Itoa(int(d.Start))
		if !isTag(d) {
			return own, key
		}
		return types.Join(name, own), key
	}
	return types.Join(name, own), types.Join(key, own) + u.spellArguments(s)
}

func (u *unit) qualifyScope(scope *types.Scope) (name, key string) {
	if !u.enter() {
		return "", ""
	}
	defer u.leave()
	for ; scope.Kind != types.NamespaceScope; scope = scope.Parent {
		if scope.Class != nil {
			return u.qualify(u.Define(scope.Class).Symbol)
		}
		if scope.Function.Decl != nil && scope.Function.Decl.Ident() != nil {
			name, key = u.qualify(scope.Function)
			return name + macroArguments(scope.Function.Decl), key
		}
	}
	return scope.Namespace, scope.Namespace
}

// macroArguments returns what tells apart the functions that an unknown macro heads, as in `TEST(Suite, Case) {`.
func macroArguments(function *ast.Decl) string {
	signature := function.FunctionType()
	if signature.Result != nil || function.Is(ast.Constructor) || strings.HasPrefix(function.Text(), "~") {
		return ""
	}
	var arguments []string
	for _, parameter := range signature.Parameters {
		if name := ast.NameOf(parameter.Type); name != nil && parameter.Ident() == nil {
			arguments = append(arguments, name.Last().Text)
		}
	}
	if len(arguments) == 0 {
		return ""
	}
	return "(" + strings.Join(arguments, ", ") + ")"
}

// spellArguments spells the template arguments of a specialization.
func (u *unit) spellArguments(s types.Symbol) (text string) {
	if s.Decl.Ident() == nil || s.Decl.Name.Last().Args == nil {
		return ""
	}
	u.aside(func() {
		text = "<" + u.spellList(u.templateArguments(s.Decl.Name.Last().Args, u.declarationScope(s, nil))) + ">"
	})
	return text
}

func (u *unit) spellParameters(function types.Symbol) string {
	return u.spellings.get(u, function, "?", func() string { return u.spellSignature(function) })
}

func (u *unit) spellSignature(function types.Symbol) string {
	signature := function.Decl.FunctionType()
	text := u.spellArguments(function) + "(" + u.spellList(u.declaredParameters(function))
	if signature.IsVariadic {
		text += "..."
	}
	text += ")"
	if signature.IsConst {
		text += "const"
	}
	if function.Decl.Text() == ast.ConversionName || function.Decl.IsSpecialization() && signature.Result != nil {
		text += u.spell(u.typeOf(signature.Result, u.declarationScope(function, nil)))
	}
	return text + strings.Repeat("&", int(signature.Ref))
}

func (u *unit) spellResult(function types.Symbol) (text string) {
	u.aside(func() {
		scope := functionScope(function, u.declarationScope(function, nil))
		text = u.spell(u.resultType(function, scope))
	})
	return text
}

func (u *unit) spellList(list []*types.Type) string {
	parts := make([]string, len(list))
	for i, t := range list {
		parts[i] = u.spell(t)
	}
	return strings.Join(parts, ",")
}

var builtinNames = [...]string{
	"void", "bool", "char", "signed char", "unsigned char", "char8_t", "short", "unsigned short", "char16_t", "wchar_t",
	"int", "char32_t", "unsigned", "long", "unsigned long", "long long", "unsigned long long", "__int128",
	"unsigned __int128", "float", "double", "long double", "nullptr_t",
}

var declaratorSuffixes = map[types.Kind]string{
	types.Pointer: "*", types.MemberPointer: "::*", types.LValueRef: "&", types.RValueRef: "&&", types.Array: "[]",
	types.Expansion: "...",
}

// spell writes a type so that all translation units agree, with aliases resolved and template parameters numbered.
func (u *unit) spell(t *types.Type) (text string) {
	if !u.Spend(comparisonsPerStep/8 + len(t.Name)) {
		return "?"
	}
	switch t.Kind {
	case types.Builtin:
		text = builtinNames[t.Builtin]
	case types.Record:
		text = tagName(t.Class.Primary.Decl)
		if len(t.Class.Args) > 0 {
			text += "<" + u.spellList(t.Class.Args) + ">"
		}
		text = u.tagQualifier(t.Class.Primary) + text
	case types.Enum, types.Template:
		text = u.tagQualifier(t.Symbol) + tagName(t.Symbol.Decl)
	case types.Parameter:
		text = "$"
		if t.Symbol.Scope != nil {
			text += strconv.Itoa(slices.Index(t.Symbol.Scope.Decls, t.Symbol.Decl))
		}
	case types.Constant:
		text = strconv.FormatInt(t.Value, 10)
	case types.Function:
		text = u.spell(t.Elem) + "(" + u.spellList(t.Args) + ")"
	default:
		text = t.Name
		if t.Elem != nil {
			text = u.spell(t.Elem) + declaratorSuffixes[t.Kind]
		}
	}
	if t.IsConst {
		return text + " const"
	}
	return text
}

func tagName(d *ast.Decl) string {
	if d.Ident() == nil && d.Parent != nil {
		return d.Parent.Text()
	}
	return d.Text()
}

func (u *unit) tagQualifier(s types.Symbol) string {
	if name, _ := u.qualifyScope(u.owner(s)); name != "" {
		return name + "::"
	}
	return ""
}
