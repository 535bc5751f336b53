package sema

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/types"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// maxEntities bounds the candidates that a guess lists.
const maxEntities = 64

// A macro, or a type that many declarators share, gives one offset many uses. These bound how many there are in all.
const (
	usesPerOffset = 8
	spareUses     = 1 << 16
)

func useOf(name *ast.Name, access Access) Use {
	use := Use{Access: access}
	if len(name.Parts) > 1 {
		use.Qualifier = name.Parts[len(name.Parts)-2].Text
	}
	return use
}

// report resolves a name if it is wanted. Each name starts with full confidence and a new allowance of effort.
func (w *walker) report(name *ast.Ident, use Use, resolve func(*Use) found) {
	if !name.IsWritten() && !use.IsDeclaration() || !w.wants(name) || w.ctx.Err() != nil {
		return
	}
	if len(w.uses) >= spareUses+usesPerOffset*len(w.marks[w.file]) && !w.isGuessing {
		w.hasGaps = true
		return
	}
	use.Name, use.Offset, use.IsWritten, use.Arguments = name.Text, name.Offset, name.IsWritten(), -1
	if strings.HasPrefix(name.Text, "~") {
		use.Offset++
	}
	w.confidence = Resolved
	w.renewEffort()
	f := resolve(&use)
	w.addEntities(&use, f)
	use.Confidence = w.confidence
	if w.enclosing.Decl != nil {
		use.Enclosing = w.entity(w.enclosing)
	}
	w.uses = append(w.uses, use)
}

func (w *walker) addEntities(use *Use, f found) {
	symbols := w.distinct(f.symbols)
	if w.effort > maxEffort {
		// Any other reason may only follow from this one.
		w.confidence = TooComplex
	}
	w.renewEffort()
	for _, s := range symbols[:min(len(symbols), maxEntities)] {
		if e := w.entity(s); e != nil && !slices.ContainsFunc(use.Entities, e.Is) {
			use.Entities = append(use.Entities, e)
		}
	}
	switch {
	case w.effort > maxEffort:
		w.lower(TooComplex)
	case len(use.Entities) > 1:
		w.lower(AmbiguousCall)
	case len(use.Entities) == 1:
	case f.failure == types.Dependent:
		w.lower(Dependent)
	case f.in != nil && f.in.typ != nil && f.in.typ.Kind != types.Record && use.IsMember:
		w.lower(UnknownType)
	case f.isPastUnknownBase:
		w.lower(UnknownBase)
	default:
		w.lower(NotDeclared)
	}
	if len(use.Entities) == 0 && f.in != nil {
		use.Qualifier = w.containerName(*f.in, use.Qualifier)
		use.IsInProfile = f.in.typ != nil && f.in.typ.Kind == types.Record && w.isFallback(f.in.typ.Class.Primary)
	}
}

func (w *walker) containerName(in container, written string) string {
	switch {
	case in.typ == nil:
		return in.namespace
	case in.typ.Kind == types.Record:
		name, _ := w.qualify(in.typ.Class.Primary)
		return name
	case in.typ.Kind == types.Unknown && written == "":
		return in.typ.Name
	}
	return written
}

// qualifiers walks all of a name but its last identifier. Object gives the type before a member's name.
func (w *walker) qualifiers(name *ast.Name, scope *types.Scope, object func() *types.Type) {
	w.node(name.Prefix, scope)
	for i := range name.Parts {
		if !w.spendVisits(1) {
			return
		}
		part := &name.Parts[i]
		if i < len(name.Parts)-1 {
			use := useOf(&ast.Name{Parts: name.Parts[:i+1]}, Read)
			use.IsQualifier = true
			w.report(&part.Ident, use, func(*Use) found {
				r := resolver{unit: w.unit, name: name, scope: scope, guesses: true}
				if object != nil {
					r.object = object()
				}
				return r.part(i, lookup.Scopes)
			})
		}
		for _, arg := range part.Args {
			w.templateArgumentNode(arg, scope)
		}
	}
}

func (w *walker) templateArgumentNode(node ast.Node, scope *types.Scope) {
	switch n := node.(type) {
	case *ast.Expansion:
		w.templateArgumentNode(n.Pattern, scope)
	case *ast.NamedType:
		if n.Elaborated {
			w.node(n, scope)
			return
		}
		w.qualifiers(&n.Name, scope, nil)
		w.report(&n.Last().Ident, useOf(&n.Name, Read), func(*Use) found {
			return resolver{unit: w.unit, name: &n.Name, scope: scope, guesses: true}.argumentName()
		})
	default:
		w.typeOrValue(node, scope)
	}
}

func (w *walker) typeName(n *ast.NamedType, scope *types.Scope, role symbol.Role) {
	w.qualifiers(&n.Name, scope, nil)
	use := useOf(&n.Name, Read)
	use.Role = role
	w.report(&n.Last().Ident, use, func(*Use) found {
		f := resolver{unit: w.unit, name: &n.Name, scope: scope, guesses: true}.typeName(n.Elaborated)
		if len(f.symbols) == 0 {
			// What was parsed as a type may be none, as in the statement `a * b;`.
			if f = w.find(&n.Name, scope, lookup.Anything); len(f.symbols) > 0 &&
				f.symbols[0].Scope.Kind == types.NamespaceScope && !isConcept(f.symbols[0].Decl) {
				w.lower(NotParsed)
			}
		}
		return f
	})
}

func (w *walker) callExpression(n *ast.Call, scope *types.Scope) {
	callee := ast.Unparen(n.Callee)
	name, use := ast.NameOf(callee), Use{Access: Call}
	if member, isMember := callee.(*ast.Member); isMember {
		w.memberPrefix(member, scope)
		name, use.IsMember = &member.Name, true
	} else if name != nil {
		w.qualifiers(name, scope, nil)
	} else {
		w.node(callee, scope)
	}
	if name != nil {
		use.Qualifier = useOf(name, Call).Qualifier
		w.report(&name.Last().Ident, use, func(use *Use) found { return w.callee(n, name, scope, use) })
	}
	w.callArguments(n, scope, func() *call { return w.call(n, scope) })
}

func (w *walker) callee(n *ast.Call, name *ast.Name, scope *types.Scope, use *Use) found {
	use.Arguments = w.writtenArguments(n.Args, scope).count
	if class, isDestructor := strings.CutPrefix(use.Name, "~"); isDestructor {
		return w.destructorCall(n, name, class, scope, use)
	}
	typed, isType := n.Callee.(*ast.NamedType)
	if !isType {
		if c := w.call(n, scope); c.class == nil {
			return c.found
		}
	}
	// The name is a type's, so its meaning does not rest on the arguments unless it names a constructor.
	w.confidence = Resolved
	f := w.find(name, scope, lookup.Anything)
	if isType {
		f = resolver{unit: w.unit, name: name, scope: scope, guesses: true}.typeName(typed.Elaborated)
	}
	return w.constructorOr(f, func() *types.Type { return w.call(n, scope).class }, n, scope, use)
}

// destructorCall resolves the name in p->~Name() to the type, with the destructor as what it calls.
func (w *walker) destructorCall(n *ast.Call, name *ast.Name, class string, scope *types.Scope, use *Use) found {
	var destructor found
	if w.aside(func() { destructor = w.call(n, scope).found }) == Resolved && len(destructor.symbols) == 1 {
		use.Constructor = w.entity(destructor.symbols[0])
	}
	use.Name, use.Access, use.IsMember = class, Read, false
	ident := name.Last().Ident
	ident.Text = class
	f := w.find(&ast.Name{Parts: []ast.Part{{Ident: ident}}}, scope, lookup.Types)
	if len(f.symbols) == 0 && len(destructor.symbols) > 0 && destructor.symbols[0].Scope.Class != nil {
		f.symbols = []types.Symbol{destructor.symbols[0].Scope.Class.Primary}
	}
	return f
}

// constructorOr returns the constructor that a class's name calls, or else what the name itself means.
func (w *walker) constructorOr(named found, class func() *types.Type, n *ast.Call, scope *types.Scope, use *Use) found {
	use.Access = Read
	if len(named.symbols) == 0 || named.symbols[0].Decl.Kind != ast.Class {
		return named
	}
	var constructor found
	confidence := w.aside(func() {
		// In a template, which constructor it is may differ from one instance to the next.
		if t := class(); t != nil && !t.IsDependent() && (!scope.IsDependent() || !w.isDependent(&ast.Sequence{Parts: n.Args}, scope)) {
			constructor = w.construct(t, n.Args, n.IsBraced, scope).found
		}
	})
	// A constructor that is inherited has another name.
	if len(constructor.symbols) == 0 || constructor.symbols[0].Decl.Text() != named.symbols[0].Decl.Text() {
		return named
	}
	w.lower(confidence)
	use.Access, use.Also = Call, w.entity(named.symbols[0])
	return constructor
}

// callArguments walks the arguments, and gives each braced list the type that it initializes.
func (w *walker) callArguments(n *ast.Call, scope *types.Scope, resolve func() *call) {
	for i, arg := range n.Args {
		w.initializer(arg, scope, func() *types.Type {
			c := resolve()
			if c.class != nil && n.IsBraced {
				return c.class
			}
			if c.class != nil {
				c = w.construct(c.class, n.Args, false, scope)
			}
			if c.parameters != nil && i < len(c.parameters()) {
				return c.parameters()[i]
			}
			return types.UnknownType
		})
	}
}
