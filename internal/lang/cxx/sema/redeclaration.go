package sema

import (
	"slices"
	"strconv"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// maxSites bounds the declarations that an entity lists, beyond those that may define it.
const maxSites = 64

func isDefining(d *ast.Decl) bool {
	return d.Is(ast.Defined|ast.Defaulted|ast.Deleted) || d.Kind == ast.Variable && (len(d.Args) > 0 || !d.Is(ast.Extern))
}

// redeclarations returns the declarations of one entity in order. For a member, the one in the class comes first.
func (u *unit) redeclarations(s types.Symbol) (declarations []types.Symbol) {
	d := s.Decl
	switch d.Kind {
	case ast.Class, ast.Enum, ast.Function, ast.Variable, ast.Alias:
	default:
		return []types.Symbol{s}
	}
	others := u.sameName(types.Symbol{Decl: d, Scope: u.scopeOfRedeclarations(s)})
	for _, other := range others {
		if !u.Spend(comparisonsPerStep / 8) {
			break
		}
		isWanted := len(declarations) < maxSites || isDefining(other.Decl) && len(declarations) < 2*maxSites
		if isWanted && !other.Decl.Is(ast.Instantiation) && u.isSameEntity(s, other) {
			declarations = append(declarations, other)
		}
	}
	if !slices.ContainsFunc(declarations, func(other types.Symbol) bool { return other.Decl == d }) {
		declarations = append(declarations, s)
	}
	if len(declarations) == 1 && d.Kind == ast.Function && d.Name.IsQualified() && !d.IsSpecialization() {
		return append(onlyDeclaration(others, d), s)
	}
	return declarations
}

func (u *unit) scopeOfRedeclarations(s types.Symbol) *types.Scope {
	if owner := u.semanticOwner(s); owner != u.owner(s) {
		return owner
	}
	return s.Scope
}

// onlyDeclaration pairs a definition with its declaration where their types, not being known, are spelled differently.
func onlyDeclaration(overloads []types.Symbol, definition *ast.Decl) (fitting []types.Symbol) {
	for _, s := range overloads {
		if !s.Decl.Name.IsQualified() && s.Decl.Body == nil && haveSameShape(s.Decl, definition) {
			fitting = append(fitting, s)
		}
	}
	if len(fitting) != 1 {
		return nil
	}
	return fitting
}

func haveSameShape(a, b *ast.Decl) bool {
	x, y := a.FunctionType(), b.FunctionType()
	return len(x.Parameters) == len(y.Parameters) && x.IsConst == y.IsConst && x.Ref == y.Ref &&
		x.IsVariadic == y.IsVariadic && len(a.TemplateParameters()) == len(b.TemplateParameters())
}

func (u *unit) isSameEntity(a, b types.Symbol) bool {
	switch {
	case a.Decl == b.Decl:
		return true
	case a.Decl.Kind == ast.Function:
		return u.isSameFunction(a, b)
	case a.Decl.Kind == ast.Alias:
		return a.Scope.Class == nil && types.Same(u.declaredType(a), u.declaredType(b)) != types.No
	case isExplicitSpecialization(a.Decl) && a.Decl.Name.Last().Args != nil || b.Decl.Name.Last().Args != nil:
		return u.spellArguments(a) == u.spellArguments(b) && (a.Decl.Body == nil || b.Decl.Body == nil)
	}
	return true
}

// isSameFunction says whether two declarations of one name declare one function.
func (u *unit) isSameFunction(a, b types.Symbol) (same bool) {
	x, y := a.Decl, b.Decl
	switch {
	case x == y || u.language == parser.C:
		return true
	case !haveSameShape(x, y) || x.Body != nil && y.Body != nil || x.IsSpecialization() != y.IsSpecialization():
		return false
	case constraintNames(x) != constraintNames(y):
		return false
	case a.Scope.Class != nil && b.Scope.Class != nil && !x.Is(ast.Friend) && !y.Is(ast.Friend):
		return false
	}
	u.aside(func() {
		a, b = u.generic(a), u.generic(b)
		same = u.semanticOwner(a).Namespace == u.semanticOwner(b).Namespace && u.spellParameters(a) == u.spellParameters(b)
	})
	return same
}

// distinct drops redeclarations from some functions.
func (u *unit) distinct(symbols []types.Symbol) (kept []types.Symbol) {
	if len(symbols) < 2 {
		return symbols
	}
	for _, s := range symbols {
		isRepeat := func(other types.Symbol) bool {
			if s.Decl.Kind != ast.Function || other.Decl.Kind != ast.Function {
				return u.isSameObject(s, other)
			}
			return u.isSameFunction(s, other)
		}
		if !u.Spend(comparisonsPerStep + 4*len(kept)) {
			if len(kept) >= maxEntities {
				break
			}
			kept = append(kept, s)
		} else if !slices.ContainsFunc(kept, isRepeat) {
			kept = append(kept, s)
		}
	}
	return kept
}

// isSameObject is for two declarations that one lookup found, and that are not both functions.
func (u *unit) isSameObject(a, b types.Symbol) bool {
	if a.Decl.IsType() && b.Decl.IsType() && a.Scope.Namespace != b.Scope.Namespace {
		return types.Same(u.declaredType(a), u.declaredType(b)) == types.Yes
	}
	return a.Decl.Kind == b.Decl.Kind && a.Scope.Namespace == b.Scope.Namespace && a.Scope.Class == b.Scope.Class
}

// overloadKey numbers the templates that only a condition or a result tells apart.
func (u *unit) overloadKey(function types.Symbol) string {
	key := u.spellParameters(function)
	if function.Decl.Templates == nil {
		return key
	}
	earlier := 0
	for _, other := range u.distinct(u.sameName(function)) {
		if !u.Spend(comparisonsPerStep/8) || u.isSameFunction(function, other) {
			break
		}
		if haveSameShape(other.Decl, function.Decl) && u.spellParameters(other) == key {
			earlier++
		}
	}
	if earlier == 0 {
		return key
	}
	return key + "#" + strconv.Itoa(earlier)
}

// sameName returns the declarations of a symbol's kind and name in its scope: itself, redeclarations, overloads and
// specializations, wherever in the translation unit they stand.
func (u *unit) sameName(symbol types.Symbol) (symbols []types.Symbol) {
	d := symbol.Decl
	var owner *types.Scope
	u.aside(func() { owner = u.owner(symbol) })
	if u.language == parser.C && isTag(d) && owner.Kind == types.ClassScope {
		owner = owner.Enclosing(types.NamespaceScope)
	}
	if d.Ident() == nil || owner.Kind != types.NamespaceScope && owner.Kind != types.ClassScope {
		return []types.Symbol{symbol}
	}
	key := nameInScope{d.Text(), owner.Namespace, owner.Class, d.Kind, d.Is(ast.Constructor)}
	u.aside(func() {
		symbols = u.redeclared.get(u, key, nil, func() []types.Symbol { return u.findSameName(d, owner) })
	})
	return symbols
}

// A nameInScope is what all the declarations that sameName returns have in common, so that they share one list.
type nameInScope struct {
	name, namespace string
	class           *types.Class
	kind            ast.DeclKind
	isConstructor   bool
}

func (u *unit) findSameName(d *ast.Decl, owner *types.Scope) (symbols []types.Symbol) {
	if owner.Class != nil {
		symbols = u.declaredIn(owner.Class, d)
	}
	for _, other := range u.table.All(d.Text()) {
		if !u.Spend(comparisonsPerStep / 4) {
			break
		}
		if other.Decl.Kind == d.Kind && (owner.Class == nil || other.Decl.Name.IsQualified()) && u.belongsTo(other, owner) {
			symbols = append(symbols, other)
		}
	}
	return symbols
}

// declaredIn returns the members that a class itself declares with the kind and name of a declaration.
func (u *unit) declaredIn(class *types.Class, d *ast.Decl) (symbols []types.Symbol) {
	definition := u.Define(class)
	if definition.Members == nil {
		return nil
	}
	name := d.Text()
	if d.Is(ast.Constructor) {
		name = ast.ConstructorName
	}
	for _, member := range u.table.OwnMembers(definition.Members, name) {
		if !u.Spend(comparisonsPerStep / 8) {
			break
		}
		if member.Kind == d.Kind {
			symbols = append(symbols, types.Symbol{Decl: member, Scope: definition.Scope})
		}
	}
	return symbols
}

func (u *unit) belongsTo(symbol types.Symbol, owner *types.Scope) bool {
	if owner.Class != nil {
		// Comparing names first saves resolving the qualifiers of the many functions that share a name.
		parts := symbol.Decl.Name.Parts
		if len(parts) < 2 || parts[len(parts)-2].Text != owner.Class.Primary.Decl.Text() {
			return false
		}
	}
	other := u.owner(symbol)
	if owner.Class == nil || other.Class == nil {
		return owner.Class == other.Class && owner.Namespace == other.Namespace &&
			(other != symbol.Scope || !symbol.Decl.Name.IsQualified())
	}
	return u.Define(owner.Class).Symbol.Decl == u.Define(other.Class).Symbol.Decl
}
