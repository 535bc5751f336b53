package sema

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// A Declaration is an entity with what is needed to compare two versions of it.
type Declaration struct {
	*Entity
	// Type is equal for declarations that are used alike. Aliases are resolved, and parameters have no names.
	Type         string
	IsDeprecated bool
}

// AnyArguments is the Type of a variadic macro.
const AnyArguments = "(...)"

// declaration returns nil for what is no entity.
func (c *checker) declaration(s types.Symbol) *Declaration {
	if lookup.IsInjected(c, s) {
		s = s.Scope.Class.Primary
	}
	if known := c.declarations[s.Decl]; known != nil {
		return known
	}
	e := c.entity(s)
	if e == nil {
		return nil
	}
	d := &Declaration{Entity: e}
	c.aside(func() {
		s := c.generic(s)
		if isTag(s.Decl) {
			s = c.canonical(s)
		}
		d.Type = c.spellDeclaration(s)
		d.IsDeprecated = s.Decl.Is(ast.Deprecated)
	})
	if c.effort <= maxEffort {
		c.declarations[s.Decl] = d
	}
	return d
}

func (c *checker) declarationsOf(symbols []types.Symbol) (declarations []*Declaration) {
	for _, s := range symbols[:min(len(symbols), maxEntities)] {
		if d := c.declaration(s); d != nil && !slices.Contains(declarations, d) {
			declarations = append(declarations, d)
		}
	}
	return declarations
}

func (c *checker) spellDeclaration(s types.Symbol) (text string) {
	d := s.Decl
	scope := c.declarationScope(s, nil)
	if parameters := d.TemplateParameters(); parameters != nil {
		text = "<" + strconv.Itoa(len(parameters)) + ">"
	}
	if d.Is(ast.Static) && s.Scope.Class != nil {
		text += "static "
	}
	switch d.Kind {
	case ast.Function:
		required, _ := arity(d)
		result := c.typeOf(d.FunctionType().Result, functionScope(s, scope))
		return fmt.Sprint(text, c.spell(result), c.spellParameters(s), required, d.Is(ast.Explicit), d.Is(ast.Deleted))
	case ast.Variable, ast.Alias:
		return text + c.spell(c.typeOf(d.Type, scope))
	case ast.Enum:
		return fmt.Sprint(d.Is(ast.Scoped))
	}
	return text
}

// name checks a name that the walker has come to. Declared names, locals and labels are left out.
func (c *checker) name(name *ast.Ident, use Use, resolve func(*Use) found) {
	if use.IsDeclaration() {
		return
	}
	use.Name = name.Text
	c.apply(name, Declared, name.Text, func(check *Check) bool {
		f := resolve(&use)
		if c.confidence == Dependent {
			// Few templates are specialized so that they lack a member.
			c.confidence = Resolved
			check.IsGuess = true
		}
		if f.in != nil && f.in.typ != nil {
			f.in = &container{typ: c.guessedType(f.in.typ)}
			if f.in.typ.Kind == types.Record {
				check.Class = c.declaration(f.in.typ.Class.Primary)
			}
		}
		if len(f.symbols) == 0 {
			c.explainAbsence(check, name.Text, f)
			c.addLeads(check, name, f)
			return true
		}
		s := f.symbols[0]
		if use.Also != nil && s.Scope.Class != nil {
			s = s.Scope.Class.Primary
		}
		if s.Scope.Kind != types.NamespaceScope && s.Scope.Kind != types.ClassScope {
			return false
		}
		if check.Subject = c.declaration(s); check.Subject != nil {
			check.Holds = types.Yes
		}
		if len(f.symbols) == 1 && f.from != nil && use.Also == nil {
			c.checkAccess(check, s, searchedClass(f), f.from)
		}
		c.checkUniqueness(check, f.symbols)
		return true
	})
}

// checkUniqueness fails a name that using-directives make mean the types or variables of several namespaces.
func (c *checker) checkUniqueness(check *Check, symbols []types.Symbol) {
	mayBeShared := func(s types.Symbol) bool {
		isPlain := isTag(s.Decl) || s.Decl.Kind == ast.Variable || s.Decl.Kind == ast.Enumerator
		return !isPlain || s.Scope.Kind != types.NamespaceScope || c.isFallback(s)
	}
	isElsewhere := func(s types.Symbol) bool { return s.Scope.Namespace != symbols[0].Scope.Namespace }
	if slices.ContainsFunc(symbols, isElsewhere) && !slices.ContainsFunc(symbols, mayBeShared) {
		check.fail(fmt.Sprintf("reference to '%s' is ambiguous", check.Text))
		check.Candidates = c.declarationsOf(symbols)
	}
}

// searchedClass returns the class in which the search for a member began, or nil.
func searchedClass(f found) *types.Class {
	if f.in != nil && f.in.typ != nil {
		return f.in.typ.Class
	}
	if scope := f.from.Enclosing(types.ClassScope); scope != nil {
		return scope.Class
	}
	return nil
}

func (c *checker) guessedType(t *types.Type) (guess *types.Type) {
	c.aside(func() { guess = c.concrete(t) })
	return guess
}

// explainAbsence fails the check of a name that was not found, if all the places where it could be are known.
func (c *checker) explainAbsence(check *Check, name string, f found) {
	switch {
	case f.isPastUnknownBase || strings.HasPrefix(name, "~") || name == "operator=":
	case f.in == nil && f.failure == types.Unknown:
		check.fail(fmt.Sprintf("use of undeclared identifier '%s'", name))
	case f.in == nil:
	case f.in.typ == nil && f.in.namespace != "std":
		check.fail(fmt.Sprintf("no member named '%s' in namespace '%s'", name, f.in.namespace))
	case f.in.typ == nil:
	case f.in.typ.Kind == types.Record && c.isIncomplete(f.in.typ.Class):
		c.failIncomplete(check, f.in.typ.Class)
	case f.in.typ.Kind == types.Enum || f.in.typ.Kind == types.Record && c.lacksMember(f.in.typ.Class, name):
		check.fail(fmt.Sprintf("no member named '%s' in '%s'", name, c.display(f.in.typ.WithConst(false))))
	}
}

// addLeads says, of a name that was not found, where its object comes from or which other namespaces have it.
func (c *checker) addLeads(check *Check, name *ast.Ident, f found) {
	member, _ := c.member.node.(*ast.Member)
	switch {
	case check.Holds != types.No:
	case member != nil && &member.Name.Last().Ident == name:
		check.Origins = c.origins(c.member.scope, member.X)
	case f.in == nil || f.in.typ == nil:
		check.Elsewhere = c.declarationsOf(c.table.All(name.Text))
	}
}

func (c *checker) isIncomplete(class *types.Class) bool {
	definition := c.Define(class)
	return definition.Members == nil && definition.Rivals == nil && !class.IsDependent && !c.isFallback(class.Primary)
}

func (c *checker) failIncomplete(check *Check, class *types.Class) {
	check.fail(fmt.Sprintf("'%s' is an incomplete type", c.display(class.Type)))
	check.Class = c.declaration(class.Primary)
	check.IsIncomplete = true
}

func (c *checker) lacksMember(class *types.Class, name string) bool {
	if result := c.table.Member(class, name, lookup.Anything); result.IsOpen || len(result.Symbols) > 0 {
		return false
	}
	// A profile leaves members out, but the standard library has none with a capital.
	mayBeStandard := name == strings.ToLower(name)
	_, mayHaveIt := types.FindBase(c, class, func(base *types.Class) types.Answer {
		isStandard := base.Primary.Scope.Namespace == "std"
		return types.If(c.Define(base).Rivals != nil || c.isFallback(base.Primary) && (mayBeStandard || !isStandard))
	})
	return mayHaveIt == types.No
}

// display spells a type for a message.
func (c *checker) display(t *types.Type) string {
	const maxBytes = 200
	text := displayed.Replace(withoutDefaults(c.spell(t)))
	if len(text) > maxBytes {
		return strings.ToValidUTF8(text[:maxBytes], "") + "…"
	}
	return text
}

var (
	displayed       = strings.NewReplacer("std::basic_string<char>", "std::string", "[] const", "[]", ",", ", ")
	defaultArgument = regexp.MustCompile(`,std::(allocator|char_traits|default_delete)<`)
)

// withoutDefaults drops the template arguments of the standard library that nobody writes.
func withoutDefaults(text string) string {
	for at := defaultArgument.FindStringIndex(text); at != nil; at = defaultArgument.FindStringIndex(text) {
		end := at[1]
		for depth := 1; depth > 0 && end < len(text); end++ {
			depth += strings.Count(text[end:end+1], "<") - strings.Count(text[end:end+1], ">")
		}
		text = text[:at[0]] + text[end:]
	}
	return text
}

// macro notes the macro that a name expands, or else a name that the walk did not come to.
func (c *checker) macro(in *preprocess.Inclusion, offset int32) {
	file := in.File
	if file.ContextAt(offset) != preprocess.InCode {
		return
	}
	end := token.WordEnd(file.Text, int(offset))
	key := CheckKey{offset, Declared, file.Text[offset:end]}
	macro, source := c.preprocessed.MacroAt(key.Text, in.Time(offset))
	if macro != nil && macro.IsFunctionLike {
		if lexer := token.NewLexer(file.File, int32(end), int32(len(file.Text))); lexer.Next().Text != "(" {
			macro = nil
		}
	}
	if c.report.Find(key) != nil {
		return
	}
	check := &Check{CheckKey: key, Holds: types.Maybe, IsWritten: true}
	if macro != nil && source.File.Path != "" {
		check.Holds = types.Yes
		check.Subject = &Declaration{Entity: c.macroEntity(macro), Type: spellMacro(macro)}
	}
	c.report.add(check)
}

func spellMacro(macro *preprocess.Macro) string {
	count := len(macro.Parameters)
	if !macro.IsFunctionLike {
		return ""
	}
	head, _, _ := strings.Cut(macro.Name.File.Text[macro.Name.Offset:macro.End], ")")
	if strings.Contains(head, "...") {
		return AnyArguments
	}
	return "(" + strconv.Itoa(count) + ")"
}

// templateID checks the template arguments after the name of a class or an alias.
func (c *checker) templateID(name *ast.Name, index int, scope *types.Scope) {
	part := &name.Parts[index]
	if c == nil || part.Args == nil || slices.ContainsFunc(part.Args, isExpansion) {
		return
	}
	c.apply(&part.Ident, Instantiable, part.Text, func(check *Check) bool {
		f := resolver{unit: c.unit, name: name, scope: scope}.part(index, lookup.Scopes)
		if len(f.symbols) == 0 || f.symbols[0].Decl.Kind != ast.Class && f.symbols[0].Decl.Kind != ast.Alias {
			return false
		}
		template := f.symbols[0]
		if lookup.IsInjected(c, template) {
			template = template.Scope.Class.Primary
		} else if template.Decl.Kind == ast.Class {
			template = c.canonical(template)
		}
		check.Holds = types.Yes
		check.Subject = c.declaration(template)
		var args, bound []*types.Type
		c.aside(func() {
			args = c.templateArguments(part.Args, scope)
			bound = c.bindArguments(template, args)
		})
		if !c.isFallback(template) && (bound == nil || !c.matchesKinds(template, bound) || hasInvalidDefault(args, bound)) {
			check.fail(fmt.Sprintf("'%s' does not take these template arguments", part.Text))
			check.Candidates = c.declarationsOf([]types.Symbol{template})
		}
		return true
	})
}

// hasInvalidDefault says whether substituting valid template arguments into a default one has failed.
func hasInvalidDefault(args, bound []*types.Type) bool {
	isDoubtful := func(t *types.Type) bool { return t.IsOpaque() || t.IsDependent() }
	return slices.Contains(bound, types.InvalidType) && !slices.ContainsFunc(args, isDoubtful)
}
