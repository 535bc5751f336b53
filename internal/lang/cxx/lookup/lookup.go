package lookup

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// A Filter says which declarations a lookup considers.
type Filter uint8

// The filters.
const (
	Anything Filter = iota
	// Types is for a name where only a type can stand.
	Types
	// Scopes is for a name before "::".
	Scopes
	// Tags is for a name after struct, class, union or enum.
	Tags
)

func (t *Table) passes(filter Filter, d *ast.Decl) bool {
	isTag := d.Kind == ast.Class || d.Kind == ast.Enum
	switch {
	case d.Kind == ast.UsingDirective || d.Kind == ast.Label:
		return false
	case t.isC && (isTag || filter == Tags):
		return isTag && filter == Tags
	case filter == Anything:
		return true
	case filter == Tags:
		return isTag || d.Kind == ast.TypeParameter
	case d.Kind == ast.Namespace || d.Kind == ast.NamespaceAlias:
		return filter == Scopes
	}
	return d.IsType() || isConstrainedParameter(d)
}

// isConstrainedParameter is true for what may be `Concept T`, which parses as a value parameter.
func isConstrainedParameter(d *ast.Decl) bool {
	_, isNamed := d.Type.(*ast.NamedType)
	return d.Kind == ast.ValueParameter && isNamed
}

// A Result is what a lookup found.
type Result struct {
	Symbols []types.Symbol
	// IsOpen says that the search passed a class whose members are not all known.
	IsOpen bool
	// Path leads from the class that declares the symbols back to the one that was searched.
	Path []Step
	// IsDependent says that the symbols are in a base that depends on a template parameter.
	IsDependent bool
}

// A Step is one class on the way to a member.
type Step struct {
	Class *types.Class
	// Base is the index of the base in which the member is, or -1 if the class declares it.
	Base int
}

// collect adds a symbol that has the name, or what it imports.
func (t *Table) collect(found []types.Symbol, symbol types.Symbol, filter Filter) []types.Symbol {
	if len(found) >= fewDeclarations && !t.semantics.Spend(len(found)/2) {
		return found
	}
	if symbol.Decl.Kind != ast.Using {
		if t.passes(filter, symbol.Decl) && !slices.Contains(found, symbol) {
			found = append(found, symbol)
		}
		return found
	}
	imported := t.semantics.Imported(symbol)
	if len(imported) == 0 {
		// It hides outer names all the same.
		return append(found, symbol)
	}
	for _, target := range affordable(t, imported, 1+(len(found)+len(imported))/4) {
		// A target is a using-declaration only if that names nothing known.
		if (target.Decl.Kind == ast.Using || t.passes(filter, target.Decl)) && !slices.Contains(found, target) {
			found = append(found, target)
		}
	}
	return found
}

// hideTags drops a class or enum that shares its scope and name with something else.
func hideTags(symbols []types.Symbol) []types.Symbol {
	isTag := func(s types.Symbol) bool { return s.Decl.Kind == ast.Class || s.Decl.Kind == ast.Enum }
	if len(symbols) < 2 || !slices.ContainsFunc(symbols, func(s types.Symbol) bool { return !isTag(s) }) {
		return symbols
	}
	return slices.DeleteFunc(symbols, isTag)
}

// Unqualified looks a name up from a scope outwards.
func (t *Table) Unqualified(from *types.Scope, name string, filter Filter) (result Result) {
	var directives []types.Symbol
	passed := 0
	for scope := from; scope.Kind != types.NamespaceScope; scope = scope.Parent {
		const batch = 256
		if passed += 1 + len(scope.Decls); passed > batch {
			if !t.semantics.Spend(passed) {
				return Result{}
			}
			passed = 0
		}
		if scope.Kind == types.ClassScope {
			member := t.Member(scope.Class, name, filter)
			result.IsOpen = result.IsOpen || member.IsOpen && !scope.Class.IsDependent
			if len(member.Symbols) > 0 && !member.IsDependent {
				return member
			}
			continue
		}
		for _, d := range scope.Decls {
			switch {
			case d.Kind == ast.UsingDirective:
				directives = append(directives, types.Symbol{Decl: d, Scope: scope.Parent})
				result.Symbols = t.enumeratorOf(directives[len(directives)-1], name, filter)
			case d.Text() != name:
			case scope.Kind == types.EnumScope && filter == Anything:
				return Result{Symbols: t.collect(nil, types.Symbol{Decl: d, Scope: scope.Parent}, filter)}
			default:
				result.Symbols = t.collect(result.Symbols, types.Symbol{Decl: d, Scope: scope}, filter)
			}
		}
		// Using-declarations in a block add up, as in `using std::swap; using llvm::swap;`.
		if len(result.Symbols) > 0 && (scope.Decls[0].Kind != ast.Using || !importsName(scope.Parent, name)) {
			return Result{Symbols: hideTags(result.Symbols)}
		}
	}
	result.Symbols = t.inNamespaces(from, name, filter, directives)
	return result
}

func importsName(scope *types.Scope, name string) bool {
	return scope.Kind == types.LocalScope && scope.Decls[0].Kind == ast.Using && scope.Decls[0].Text() == name
}

// enumeratorOf returns what `using enum` brings into a block under a name.
func (t *Table) enumeratorOf(directive types.Symbol, name string, filter Filter) (found []types.Symbol) {
	if !directive.Decl.Is(ast.Scoped) {
		return nil
	}
	for _, enum := range t.semantics.Imported(directive) {
		for _, d := range enum.Decl.Members {
			if d.Text() == name {
				found = t.collect(found, types.Symbol{Decl: d, Scope: enum.Scope}, filter)
			}
		}
	}
	return found
}
