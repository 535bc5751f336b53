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
	if w.checker != nil {
		w.checker.name(name, use, resolve)
		return
	}
	if !name.IsWritten() && !use.IsDeclaration() || !w.wants(name) || w.ctx.Err() != nil {
		return
	}
	if len(w.uses) >= spareUses+usesPerOffset*len(w.marks[w.file]) && !w.isGuessing {
		w.hasGaps = true
		return
	}
	use.Name = name.Text
	use.Offset = name.Offset
	use.IsWritten = name.IsWritten()
	use.Arguments = -1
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
		if object == nil {
			w.checker.templateID(name, i, scope)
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
			f = w.find(&n.Name, scope, lookup.Anything)
			if len(f.symbols) > 0 && f.symbols[0].Scope.Kind == types.NamespaceScope && !isConcept(f.symbols[0].Decl) {
				w.lower(NotParsed)
			}
		}
		return f
	})
}
