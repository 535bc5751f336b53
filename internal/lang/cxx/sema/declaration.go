package sema

import (
	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/types"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// declaration walks a declaration that may hold a wanted name.
func (w *walker) declaration(s types.Symbol) {
	w.renewEffort()
	if s.Decl.Kind == ast.Using || s.Decl.Kind == ast.UsingDirective {
		w.using(s)
		return
	}
	s = w.reread(s)
	d := s.Decl
	outer := w.enclosing
	defer func() { w.enclosing = outer }()
	scope := w.declarationScope(s, nil)
	w.templateHeads(s, scope)
	w.declared(s)
	if d.Ident() != nil && (s.Scope.Kind != types.LocalScope || d.Kind == ast.Class) {
		w.enclosing = s
	}
	if d.Kind != ast.Function {
		w.node(d.Constraint, scope)
	}
	switch d.Kind {
	case ast.Namespace:
	case ast.NamespaceAlias:
		w.namespaceName(ast.NameOf(d.Type), s)
	case ast.Class:
		w.class(s, scope)
	case ast.Enum:
		w.enum(s)
	case ast.Function:
		w.function(s, scope)
	default:
		w.variable(s, scope)
	}
}

func (w *walker) templateHeads(s types.Symbol, inner *types.Scope) {
	for scope := headScope(s, inner); scope != s.Scope && scope.Kind == types.TemplateScope; scope = scope.Parent {
		for _, parameter := range scope.Decls {
			w.declared(types.Symbol{Decl: parameter, Scope: scope})
			w.node(parameter.Type, scope)
			for _, arg := range parameter.Args {
				w.templateArgumentNode(arg, scope)
			}
		}
	}
}

// declared reports the name that a declaration declares, and walks its qualifiers.
func (w *walker) declared(s types.Symbol) {
	d := s.Decl
	if d.Ident() == nil {
		return
	}
	if d.Name.IsQualified() || d.Name.Last().Args != nil {
		first := len(w.uses)
		w.qualifiers(&d.Name, bindAll(s.Scope, d.Templates), nil)
		for i := range w.uses[first:] {
			if use := &w.uses[first+i]; use.Confidence == Dependent && len(use.Entities) == 1 {
				use.Confidence = Resolved
			}
		}
	}
	if !w.wants(d.Ident()) {
		return
	}
	use := useOf(&d.Name, Read)
	use.Role = symbol.Declaration
	if siteOf(s, w.owner(s)).IsDefinition {
		use.Role = symbol.Definition
	}
	w.report(d.Ident(), use, func(use *Use) found {
		owner := w.owner(s)
		if d.Name.IsQualified() && w.confidence != Resolved && owner.Class == nil {
			return found{}
		}
		if w.query.Member != "" && d.IsType() {
			use.Members = w.membersNamed(s, w.query.Member)
		}
		if d.Kind == ast.Class {
			w.describeClass(s, use)
		}
		return found{symbols: []types.Symbol{s}}
	})
}

func (w *walker) describeClass(s types.Symbol, use *Use) {
	if s.Decl.IsSpecialization() {
		use.Also = w.entity(w.canonical(s))
	}
	if s.Decl.Body == nil {
		return
	}
	use.Bases, use.UndeclaredBases = w.directBases(s)
}

func (u *unit) directBases(class types.Symbol) (bases []Base, undeclared []string) {
	scope := u.declarationScope(class, nil)
	for _, written := range class.Decl.Args {
		var base Base
		var t *types.Type
		base.Confidence = u.aside(func() { t = u.concrete(u.typeOf(written, scope)) })
		if t.Kind == types.Unknown {
			undeclared = append(undeclared, t.Name)
		}
		if t.Kind != types.Record {
			continue
		}
		base.Entity = u.entity(t.Class.Primary)
		if base.Entity == nil {
			continue
		}
		if base.Entity.IsFallback && !u.isFallback(class) {
			base.Bases, _ = u.directBases(t.Class.Primary)
		}
		bases = append(bases, base)
	}
	return bases, undeclared
}

// membersNamed returns the entities that `Type::name` means, with all overloads.
func (u *unit) membersNamed(typ types.Symbol, name string) (members []*Entity) {
	t := u.declaredType(typ)
	scope := typ.Scope
	if typ.Decl.Kind == ast.Class && typ.Decl.Body != nil {
		if self := u.self(typ); self != nil {
			t = self.Type
			scope = u.Define(self).Scope
		}
	}
	var f found
	u.aside(func() {
		f = resolver{unit: u, scope: scope, guesses: true}.lookIn(container{typ: t}, name, lookup.Anything)
	})
	for _, s := range u.distinct(f.symbols) {
		if e := u.entity(s); e != nil {
			members = append(members, e)
		}
	}
	return members
}

func (w *walker) using(s types.Symbol) {
	d := s.Decl
	if d.Kind == ast.UsingDirective {
		w.namespaceName(&d.Name, s)
		return
	}
	w.qualifiers(&d.Name, s.Scope, nil)
	w.report(d.Ident(), useOf(&d.Name, Read), func(*Use) found {
		if d.Is(ast.Constructor) {
			return resolver{unit: w.unit, name: &d.Name, scope: s.Scope}.part(len(d.Name.Parts)-2, lookup.Scopes)
		}
		return w.find(&d.Name, s.Scope, lookup.Anything)
	})
}

func (w *walker) namespaceName(name *ast.Name, s types.Symbol) {
	if name == nil {
		return
	}
	w.qualifiers(name, s.Scope, nil)
	w.report(&name.Last().Ident, useOf(name, Read), func(*Use) found { return found{symbols: w.Imported(s)} })
}

func (w *walker) class(s types.Symbol, scope *types.Scope) {
	for _, base := range s.Decl.Args {
		if named, isNamed := base.(*ast.NamedType); isNamed {
			w.typeName(named, scope, symbol.Derived)
		} else {
			w.node(base, scope)
		}
	}
	if s.Decl.Body == nil {
		return
	}
	w.checker.class(s)
	w.within(s.Decl.Body.Block, func() {
		self := w.self(s)
		if self == nil {
			w.hasGaps = true
			return
		}
		definition := w.Define(self)
		if definition.Members == nil {
			return
		}
		w.classMembers(definition.Members, definition.Scope)
		w.noteScope(s.Decl.Body.Block, definition.Scope)
	})
}

func (w *walker) classMembers(members *ast.Members, scope *types.Scope) {
	for _, member := range members.Decls {
		switch {
		case !w.matters(member):
		case member.Is(ast.Anonymous) && member.Body.Parsed != nil:
			w.classMembers(member.Body.Parsed, scope)
		default:
			w.declaration(types.Symbol{Decl: member, Scope: scope})
		}
	}
}

func (w *walker) enum(s types.Symbol) {
	w.node(s.Decl.Type, s.Scope)
	for i, d := range s.Decl.Members {
		if !w.matters(d) {
			continue
		}
		w.declared(types.Symbol{Decl: d, Scope: s.Scope})
		// An enumerator sees those before it, which the scope around the enum does not have yet.
		inner := s.Scope.Nested(types.EnumScope, s.Decl.Members[:i+1])
		w.each(d.Args, inner)
	}
}

func (w *walker) function(s types.Symbol, scope *types.Scope) {
	d := s.Decl
	inner := functionScope(s, scope)
	w.signature(d.FunctionType(), headScope(s, scope), inner)
	w.node(d.Constraint, inner)
	w.checker.function(s)
	w.checker.implicitInitializers(s, inner)
	for _, initializer := range d.Args {
		w.memberInitializer(initializer.(*ast.Call), inner)
	}
	if d.Body != nil {
		w.block(d.Body.Block, inner)
	}
}

// signature walks a function's type, given the scopes of its result and of its parameters.
func (w *walker) signature(function *ast.FunctionType, outer, inner *types.Scope) {
	if function.IsTrailing {
		outer = inner
	}
	w.node(function.Result, outer)
	for i, parameter := range function.Parameters {
		if !w.matters(parameter) {
			continue
		}
		w.declared(types.Symbol{Decl: parameter, Scope: inner})
		before := *inner
		before.Decls = inner.Decls[:i]
		w.node(parameter.Type, &before)
		for _, value := range parameter.Args {
			target := func() *types.Type { return w.typeOf(parameter.Type, inner.Parent) }
			w.initializer(value, &before, target)
			w.checker.conversion(parameter.Ident(), value, &before, parameter.Type, target)
		}
	}
	w.each(function.Clauses, inner)
}

func (w *walker) memberInitializer(n *ast.Call, scope *types.Scope) {
	name := ast.NameOf(n.Callee)
	class := scope.Enclosing(types.ClassScope)
	if name == nil || class == nil {
		w.each(n.Args, scope)
		return
	}
	// The parameters do not hide the member that is initialized.
	outer := scope.Parent
	find := func() found { return w.find(name, outer, lookup.Anything) }
	target := func() *types.Type {
		f := find()
		if len(f.symbols) > 0 && f.symbols[0].Decl.Kind == ast.Variable {
			return w.variableType(f.symbols[0])
		}
		return w.typeFrom(f, name.Last(), outer)
	}
	w.qualifiers(name, outer, nil)
	w.report(&name.Last().Ident, useOf(name, Write), func(use *Use) found {
		f := find()
		switch {
		case len(f.symbols) == 0:
		case f.symbols[0].Decl.IsType():
			return w.constructorOr(f, target, n, scope, use)
		case !isMemberOf(f.symbols[0], class.Class):
			// Only a class's own member can be initialized, so its declaration was not understood.
			return found{}
		}
		return f
	})
	w.callArguments(n, scope, func() *call { return &call{class: target()} })
	w.checker.memberInitializer(n, &name.Last().Ident, scope, target)
}

func isMemberOf(s types.Symbol, class *types.Class) bool {
	return s.Scope.Class != nil && s.Scope.Class.Primary.Decl == class.Primary.Decl
}

func (w *walker) variable(s types.Symbol, scope *types.Scope) {
	d := s.Decl
	typeScope := headScope(s, scope)
	if scope.Kind == types.LocalScope {
		if _, definesTag := baseOf(d.Type).(*ast.DefinedType); !definesTag {
			typeScope = scope.Parent
		}
	}
	first := len(w.uses)
	w.node(d.Type, typeScope)
	w.noteConstructor(s, w.uses[first:])
	for _, binding := range d.Members {
		w.declared(types.Symbol{Decl: binding, Scope: s.Scope})
	}
	if d.Is(ast.RangeInit) {
		scope = typeScope
	}
	init := &ast.Call{Args: d.Args, IsBraced: !d.Is(ast.DirectInit)}
	w.callArguments(init, scope, func() *call {
		if d.Kind != ast.Variable {
			return opaqueCall(found{})
		}
		return &call{class: w.variableType(s)}
	})
	w.checker.variable(s, scope)
}

// noteConstructor adds the constructor of `Shape s(1)` to the use of the class's name.
func (w *walker) noteConstructor(s types.Symbol, uses []Use) {
	d := s.Decl
	typ := d.Type
	if qualified, isConst := typ.(*ast.ConstType); isConst {
		typ = qualified.Elem
	}
	named, isNamed := typ.(*ast.NamedType)
	if !isNamed || len(uses) == 0 || uses[len(uses)-1].Offset != named.Last().Offset || !w.query.FindsConstructors {
		return
	}
	isBraced := false
	if len(d.Args) == 1 && !d.Is(ast.DirectInit) {
		_, isBraced = d.Args[0].(*ast.List)
	}
	isDefault := len(d.Args) == 0 && s.Scope.Class == nil && !d.Is(ast.Extern)
	if d.Kind != ast.Variable || !isBraced && !isDefault && !d.Is(ast.DirectInit) {
		return
	}
	var constructor found
	confidence := w.aside(func() { constructor = w.construct(w.variableType(s), d.Args, isBraced, s.Scope).found })
	if confidence == Resolved && len(constructor.symbols) == 1 {
		uses[len(uses)-1].Constructor = w.entity(constructor.symbols[0])
	}
}
