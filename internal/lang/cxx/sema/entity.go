package sema

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/cxx/types"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// An Entity is one declared thing: one overload, one local, one specialization. An instance stands for its template.
// It is plain data, which outlives its translation unit and can be compared with another's.
type Entity struct {
	// Name is qualified, without template arguments, anonymous or inline namespaces, or unscoped enums.
	Name string
	// OwnName is its last part. FullName is Name, but for a namespace it has the inline namespaces too.
	OwnName, FullName string
	Kind              symbol.Kind
	// EnumName is that of an enumerator's enum, if it has one.
	EnumName string
	// Sites are its declarations in the translation unit, a definition first.
	Sites []Site
	// Overridden are the methods that it overrides directly.
	Overridden []*Entity
	// UndeclaredBases name the classes above a method that could not be searched for what it overrides.
	UndeclaredBases []string

	// IsLocal marks what a function or a template's head declares, and IsInternal what other translation units cannot
	// link to. IsFallback marks what only a profile declares.
	IsLocal, IsInternal, IsFallback    bool
	IsMember, IsVirtual, IsConstructor bool
	IsSpecialization, IsPure           bool
	// MinArguments and MaxArguments are what a function takes. MaxArguments is negative if there is no bound.
	MinArguments, MaxArguments int

	// key is like Name, but tells specializations and unnamed classes apart.
	key string
	// parameters tells overloads apart. It is empty in C.
	parameters string
	// definingFile is the path of the file that defines the entity or its class, if that is known.
	definingFile string
	hasBases     bool
}

// A Site is one declaration of an entity.
type Site struct {
	// Pos is that of the name, or of the macro that made it.
	token.Pos
	// Start and End span the declaration.
	Start, End   int32
	IsDefinition bool
	// IsWritten says that the name is spelled at Pos.
	IsWritten bool
	// HasRival says that another arm of an #if, which some builds take instead, has the name too.
	HasRival bool
	// Expansion is the declaration's text if a macro made it.
	Expansion string
}

// Is says whether two entities, of one translation unit or of two in one repo, are the same.
func (e *Entity) Is(other *Entity) bool {
	if e.Kind != other.Kind {
		return false
	}
	if e.Name == other.Name && (e.isAt(&other.Sites[0]) || other.isAt(&e.Sites[0])) {
		return true
	}
	agree := func(x, y string) bool { return x == y || x == "" || y == "" }
	return e.key == other.key && e.IsInternal == other.IsInternal && agree(e.parameters, other.parameters) &&
		agree(e.definingFile, other.definingFile)
}

func (e *Entity) isAt(place *Site) bool {
	return place.IsWritten && slices.ContainsFunc(e.Sites, func(s Site) bool {
		return s.IsWritten && s.Offset == place.Offset && s.File.Path == place.File.Path
	})
}

// HasAbove says whether it is a class with a base, or a method that overrides another.
func (e *Entity) HasAbove() bool { return e.hasBases || len(e.Overridden)+len(e.UndeclaredBases) > 0 }

// Parameters spells the parameter types of a C++ function, with aliases resolved, as in "(int,llvm::Value*)const".
func (e *Entity) Parameters() string {
	parameters, _, _ := strings.Cut(e.parameters, "#")
	return parameters
}

// entity returns nil for a symbol that is only a using-declaration of something unknown.
func (u *unit) entity(s types.Symbol) (e *Entity) {
	if s.Decl.Ident() == nil || s.Decl.Kind == ast.Using {
		return nil
	}
	if lookup.IsInjected(u, s) {
		s = s.Scope.Class.Primary
	}
	u.aside(func() {
		e = u.entities.get(u, s.Decl, nil, func() *Entity { return u.newEntity(u.generic(s)) })
	})
	return e
}

// generic returns a member of an instance as the member of its template.
func (u *unit) generic(s types.Symbol) types.Symbol {
	class := s.Scope.Class
	switch {
	case class == nil:
		return s
	case s.Decl.Name.IsQualified() && !s.Decl.Is(ast.Friend), !u.enter():
		return s
	}
	defer u.leave()
	if self := u.self(u.generic(u.Define(class).Symbol)); self != nil {
		s.Scope = u.Define(self).Scope
	}
	return s
}

func (u *unit) newEntity(s types.Symbol) *Entity {
	declarations := u.redeclarations(s)
	first := declarations[0]
	d := first.Decl
	owner := u.semanticOwner(first)
	e := &Entity{
		Kind: kindOf(d, owner), IsMember: owner.Class != nil, IsConstructor: d.Is(ast.Constructor),
		IsSpecialization: isExplicitSpecialization(d), IsFallback: true,
		IsLocal: owner.Class == nil && owner.Kind != types.NamespaceScope,
	}
	for _, declaration := range declarations {
		e.IsInternal = e.IsInternal || declaration.Scope.IsInternal && d.Kind != ast.Namespace ||
			declaration.Decl.Is(ast.Static) && owner.Kind == types.NamespaceScope
		e.IsFallback = e.IsFallback && u.isFallback(declaration)
		e.Sites = append(e.Sites, siteOf(declaration, owner))
	}
	slices.SortStableFunc(e.Sites, definitionsFirst)
	if d.Kind == ast.Function {
		e.IsPure = d.Is(ast.Pure)
		e.MinArguments, e.MaxArguments = arity(d)
	}
	e.Name, e.key = u.qualify(first)
	e.OwnName = d.Text()
	if d.Kind == ast.Enumerator {
		e.EnumName = d.Parent.Text()
	}
	if e.OwnName == ast.ConversionName && d.Kind == ast.Function {
		e.OwnName = e.Name[strings.LastIndex(e.Name, "operator "):]
	}
	e.FullName = e.Name
	if d.Kind == ast.Namespace {
		e.FullName = u.table.FullName(first)
	}
	listsBases := func(s types.Symbol) bool { return len(s.Decl.Args) > 0 }
	e.hasBases = d.Kind == ast.Class && slices.ContainsFunc(declarations, listsBases)
	e.definingFile = u.definingFile(e, owner)
	if d.Kind == ast.Function && u.language == parser.Cxx {
		e.parameters = u.overloadKey(first)
		u.addOverridden(e, first)
	}
	return e
}

func definitionsFirst(a, b Site) int {
	return int(token.Truth(b.IsDefinition) - token.Truth(a.IsDefinition))
}

// definingFile returns the path of the file that defines an entity or its class, or "" if that is not known.
func (u *unit) definingFile(e *Entity, owner *types.Scope) string {
	switch {
	case e.IsFallback || e.Kind == symbol.Namespace:
		return ""
	case owner.Class != nil:
		if body := u.Define(owner.Class).Symbol.Decl.Body; body != nil {
			return body.Open.File.Path
		}
	case e.Sites[0].IsDefinition:
		return e.Sites[0].File.Path
	}
	return ""
}

// semanticOwner returns the class, namespace or block that an entity is a member of.
func (u *unit) semanticOwner(s types.Symbol) *types.Scope {
	d := s.Decl
	owner := u.owner(s)
	isLocalExtern := owner.Kind == types.LocalScope && (d.Is(ast.Extern) || d.Kind == ast.Function && d.Body == nil)
	isHoisted := u.language == parser.C && owner.Class != nil && (isTag(d) || d.Kind == ast.Enumerator)
	if isLocalExtern || isHoisted || d.Is(ast.Friend) && !d.Name.IsQualified() {
		return owner.Enclosing(types.NamespaceScope)
	}
	if d.Is(ast.Friend) && owner.Class == s.Scope.Class {
		// Its qualifier names a namespace.
		return &types.Scope{Namespace: owner.Namespace, Point: owner.Point, Inclusion: owner.Inclusion}
	}
	return owner
}

func kindOf(d *ast.Decl, owner *types.Scope) symbol.Kind {
	switch d.Kind {
	case ast.Namespace, ast.NamespaceAlias:
		return symbol.Namespace
	case ast.Alias, ast.TypeParameter:
		return symbol.Typedef
	case ast.Class:
		return symbol.Class
	case ast.Enum:
		return symbol.Enum
	case ast.Enumerator:
		return symbol.Enumerator
	case ast.Label:
		return symbol.Other
	case ast.Function:
		if owner.Class != nil {
			return symbol.Method
		}
		return symbol.Function
	}
	if owner.Class != nil {
		return symbol.Field
	}
	return symbol.Variable
}

func siteOf(s types.Symbol, owner *types.Scope) Site {
	d := s.Decl
	name := s.Decl.Ident()
	site := Site{
		Pos: token.Pos{File: name.File, Offset: name.Offset}, Start: d.Start, End: d.End, IsDefinition: true,
		IsWritten: name.IsWritten(), Expansion: d.Expansion,
	}
	if in := s.Scope.Inclusion; in.File.File == name.File {
		site.HasRival = in.HasRival(name.Text, name.Offset, token.Pos{})
	}
	switch d.Kind {
	case ast.Class, ast.Enum, ast.Function:
		site.IsDefinition = d.Is(ast.Defined | ast.Defaulted | ast.Deleted)
	case ast.Variable:
		isStaticMember := owner.Class != nil && d.Is(ast.Static) && !d.Is(ast.Inline)
		site.IsDefinition = len(d.Args) > 0 || !d.Is(ast.Extern) && !isStaticMember
	}
	return site
}
