package sema

import (
	"math"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// endOfUnit is a point after every declaration.
const endOfUnit = types.Point(math.MaxInt64)

// A container is what a qualifier names: a type, or else a namespace.
type container struct {
	typ       *types.Type
	namespace string
}

// found is the outcome of looking up one part of a name.
type found struct {
	symbols []types.Symbol
	// failure says what the name is if there are no symbols: Unknown, Invalid or Dependent.
	failure types.Kind
	// in is where it was sought, if the name is qualified or a member.
	in *container
	// from is the scope of the name.
	from *types.Scope
	// isPastUnknownBase says that a base which could not be searched may have it.
	isPastUnknownBase bool
}

// A resolver looks up the parts of one name.
type resolver struct {
	*unit
	name  *ast.Name
	scope *types.Scope
	// object is the type before "." or "->".
	object *types.Type
	// guesses makes it look into a class that depends on a template parameter.
	guesses bool
}

// find looks up a whole name where a guess is better than nothing.
func (u *unit) find(name *ast.Name, scope *types.Scope, filter lookup.Filter) found {
	return resolver{unit: u, name: name, scope: scope, guesses: true}.last(filter)
}

func (r resolver) last(filter lookup.Filter) found { return r.part(len(r.name.Parts)-1, filter) }

// part looks up the name as far as one of its parts.
func (r resolver) part(index int, filter lookup.Filter) found {
	if index < 0 {
		return found{}
	}
	var in *container
	switch {
	case r.name.Prefix != nil:
		in = &container{typ: r.typeOf(r.name.Prefix, r.scope)}
	case r.name.Global:
		in = &container{}
	}
	for i := range index {
		if !r.Spend(comparisonsPerStep) {
			return found{}
		}
		in = new(r.containerOf(r.step(in, i, lookup.Scopes), &r.name.Parts[i]))
	}
	return r.step(in, index, filter)
}

// qualifier returns what stands before the last part of a qualified name.
func (r resolver) qualifier() container {
	count := len(r.name.Parts) - 1
	if count > 0 {
		return r.containerOf(r.part(count-1, lookup.Scopes), &r.name.Parts[count-1])
	}
	if r.name.Prefix != nil {
		return container{typ: r.typeOf(r.name.Prefix, r.scope)}
	}
	return container{}
}

func (r resolver) step(in *container, index int, filter lookup.Filter) (f found) {
	ident := &r.name.Parts[index].Ident
	switch {
	case in != nil:
		f = r.lookIn(*in, ident.Text, filter)
	case r.object == nil:
		f = r.unqualified(ident, filter)
	default:
		in = &container{typ: r.object}
		if index == len(r.name.Parts)-1 {
			f = r.lookIn(*in, ident.Text, filter)
		} else {
			f = r.memberQualifier(ident, filter)
		}
	}
	if len(f.symbols) == 1 && f.symbols[0].Decl.Kind == ast.Function {
		f.symbols = []types.Symbol{r.reread(f.symbols[0])}
	}
	f.in = in
	f.from = r.scope
	if len(f.symbols) == 1 {
		r.checkVisibility(f.symbols[0], ident)
	}
	return f
}

// memberQualifier looks up the Base in object.Base::name: in the object's class first, unless that is dependent.
func (r resolver) memberQualifier(ident *ast.Ident, filter lookup.Filter) found {
	isMember := r.object.Kind == types.Record && !r.object.IsDependent() &&
		len(r.table.Member(r.object.Class, ident.Text, filter).Symbols) > 0
	if !isMember {
		if f := r.unqualified(ident, filter); len(f.symbols) > 0 {
			return f
		}
	}
	return r.lookIn(container{typ: r.object}, ident.Text, filter)
}

// checkVisibility lowers the confidence if another build could see another declaration.
func (u *unit) checkVisibility(symbol types.Symbol, use *ast.Ident) {
	in := symbol.Scope.Inclusion
	name := symbol.Decl.Ident()
	switch {
	case name == nil || symbol.Decl.Kind == ast.Namespace:
	case in.Ambiguous && use.File != name.File:
		u.lower(AmbiguousHeader)
	case name.File == in.File.File && in.HasRival(name.Text, name.Offset, token.Pos{File: use.File, Offset: use.Offset}):
		u.lower(Configuration)
	}
}

func (r resolver) unqualified(ident *ast.Ident, filter lookup.Filter) found {
	result := r.table.Unqualified(r.scope, ident.Text, filter)
	if len(result.Symbols) == 1 && isBeingDeclared(result.Symbols[0], ident) {
		result = r.table.Unqualified(result.Symbols[0].Scope.Parent, ident.Text, filter)
	}
	if len(result.Symbols) == 0 {
		f := r.inDependentBase(ident.Text, filter)
		f.isPastUnknownBase = result.IsOpen
		return f
	}
	r.checkPath(result.Path, ident.Text)
	if d := result.Symbols[0].Decl; result.IsOpen && (d.Kind == ast.Function || d.Kind == ast.Variable) {
		r.lower(UnknownBase)
	}
	return found{symbols: result.Symbols}
}

// isBeingDeclared is true for the second Base in `using Base = Base<T>;`, which means an outer one.
func isBeingDeclared(symbol types.Symbol, use *ast.Ident) bool {
	d := symbol.Decl
	return d.Kind == ast.Alias && symbol.Scope.Parent != nil && d.Ident().File == use.File && d.Ident().IsWritten() &&
		d.Start <= use.Offset && use.Offset < d.End
}

// inDependentBase looks for an unqualified name in dependent bases, as only a lenient compiler does.
func (r resolver) inDependentBase(name string, filter lookup.Filter) found {
	if scope := r.scope.Enclosing(types.ClassScope); scope != nil && r.guesses {
		if result := r.table.Member(scope.Class, name, filter); len(result.Symbols) > 0 {
			r.lower(Dependent)
			return found{symbols: result.Symbols}
		}
	}
	return found{}
}

func (r resolver) lookIn(in container, name string, filter lookup.Filter) found {
	if in.typ == nil {
		symbols := r.table.InNamespace(in.namespace, name, filter, r.scope.Point)
		if len(symbols) == 0 {
			symbols = r.table.InNamespace(in.namespace, name, filter, endOfUnit)
		}
		return found{symbols: symbols}
	}
	t := in.typ
	if t.IsDependent() && (t.Kind != types.Record || !r.scope.IsWithin(t.Class)) && t.Kind != types.Enum {
		if !r.guesses {
			return found{failure: types.Dependent}
		}
		r.lower(Dependent)
		t = r.concrete(t)
	}
	switch {
	case t.Kind == types.Record:
		return r.inClass(t.Class, name, filter)
	case t.Kind == types.Enum && !r.Spend(len(t.Symbol.Decl.Members)):
		return found{}
	case t.Kind == types.Enum:
		return found{symbols: enumerator(t.Symbol, name)}
	case t.Kind == types.Unknown:
		return found{}
	case t.IsDependent():
		return found{failure: types.Dependent}
	}
	return found{failure: types.Invalid}
}

// concrete returns the best guess at a dependent type.
func (u *unit) concrete(t *types.Type) *types.Type {
	const maxGuesses = 32
	if t.Guess == nil || !u.enter() {
		return t
	}
	defer u.leave()
	for i := 0; i < maxGuesses && t.Guess != nil; i++ {
		u.lower(Dependent)
		guess := t.Guess()
		t = guess.WithConst(t.IsConst || guess.IsConst)
	}
	return t
}

func (r resolver) inClass(class *types.Class, name string, filter lookup.Filter) found {
	result := r.table.Member(class, name, filter)
	switch {
	case result.IsDependent && !r.guesses, len(result.Symbols) == 0 && class.IsDependent:
		return found{failure: types.Dependent}
	case len(result.Symbols) == 0 && (result.IsOpen || r.Define(class).Rivals != nil || r.isSketch(class)):
		return found{isPastUnknownBase: result.IsOpen && r.Define(class).Members != nil}
	case len(result.Symbols) == 0:
		return found{failure: types.Invalid}
	case result.IsDependent:
		r.lower(Dependent)
	}
	r.checkPath(result.Path, name)
	return found{symbols: result.Symbols}
}

func enumerator(enum types.Symbol, name string) []types.Symbol {
	for _, d := range enum.Decl.Members {
		if d.Text() == name {
			return []types.Symbol{{Decl: d, Scope: enum.Scope}}
		}
	}
	return nil
}

func (r resolver) containerOf(f found, part *ast.Part) container {
	if len(f.symbols) > 0 {
		if namespace, isNamespace := r.namespaceOf(f.symbols[0]); isNamespace {
			return container{namespace: namespace}
		}
	}
	return container{typ: r.typeFrom(f, part, r.scope)}
}

func (u *unit) namespaceOf(symbol types.Symbol) (namespace string, isNamespace bool) {
	switch symbol.Decl.Kind {
	case ast.Namespace:
		return lookup.InnerNamespace(symbol.Scope.Namespace, symbol.Decl), true
	case ast.NamespaceAlias:
		if target := u.Imported(symbol); len(target) > 0 {
			return u.namespaceOf(target[0])
		}
	}
	return "", false
}

// Nominated is part of lookup.Semantics.
func (u *unit) Nominated(directive types.Symbol) (namespace string, ok bool) {
	var target []types.Symbol
	u.aside(func() { target = u.Imported(directive) })
	if len(target) == 0 {
		return "", false
	}
	return u.namespaceOf(target[0])
}

// Imported is part of lookup.Semantics. It also serves using-directives and aliases of namespaces.
func (u *unit) Imported(using types.Symbol) []types.Symbol {
	return u.imports.get(u, using, nil, func() []types.Symbol {
		if !u.enter() {
			return nil
		}
		defer u.leave()
		d := using.Decl
		scope := using.Scope
		switch {
		case d.Kind == ast.UsingDirective:
			return u.find(&d.Name, scope, lookup.Scopes).symbols
		case d.Kind == ast.NamespaceAlias:
			return u.aliasedNamespace(using)
		case d.Is(ast.Constructor):
			r := resolver{unit: u, name: &d.Name, scope: scope, guesses: true}
			return r.lookIn(r.qualifier(), ast.ConstructorName, lookup.Anything).symbols
		}
		return u.find(&d.Name, scope, lookup.Anything).symbols
	})
}

func (u *unit) aliasedNamespace(alias types.Symbol) []types.Symbol {
	name := ast.NameOf(alias.Decl.Type)
	if name == nil {
		return nil
	}
	target := u.find(name, outside(alias), lookup.Scopes).symbols
	if len(target) > 0 && target[0].Decl.Kind == ast.NamespaceAlias {
		return u.Imported(target[0])
	}
	return target
}
