package sema

import (
	"math"
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// A lazyType is evaluated only if a designator needs it.
type lazyType func() *types.Type

// maxListBytes is the size above which a list is taken for a generated table. Its names are then looked up one by one,
// which gives the same answers for constants without parsing megabytes.
const maxListBytes = 256 << 10

func isTable(block *token.Block) bool {
	return !block.IsExpanded && block.Close.Offset-block.Open.Offset > maxListBytes
}

func (w *walker) noteTable(block *token.Block, scope *types.Scope) {
	w.noteScope(block, scope)
	if block.Open.File == w.file {
		for _, offset := range w.marksIn(block) {
			w.inTable[offset] = true
		}
	}
}

func unknownType() *types.Type { return types.UnknownType }

// initializer walks an expression, or a list that initializes an object of a target type, which may be nil.
func (w *walker) initializer(node ast.Node, scope *types.Scope, target lazyType) {
	list, isList := node.(*ast.List)
	if !isList {
		w.node(node, scope)
		return
	}
	if target == nil {
		target = unknownType
	}
	if isTable(list.Block) {
		w.noteTable(list.Block, scope)
		return
	}
	w.within(list.Block, func() {
		// An element without a designator goes to the member after the last one's.
		var lastDesignator ast.Node
		distance := 0
		for _, element := range w.elements(list.Block, scope) {
			if designated, isDesignated := element.(*ast.Designated); isDesignated && len(designated.Path) > 0 {
				w.initializer(designated.X, scope, w.designators(designated.Path, scope, Write, target))
				lastDesignator = designated.Path[0]
				distance = 1
				if len(designated.Path) > 1 {
					// What follows goes on inside the member, which is not tracked.
					distance = math.MinInt32
				}
				continue
			}
			after := lastDesignator
			steps := distance
			w.initializer(element, scope, func() *types.Type { return w.positional(target(), after, steps) })
			distance++
		}
		w.noteScope(list.Block, scope)
	})
}

// positional returns the type of the element some steps after a designator, or from the start.
func (u *unit) positional(aggregate *types.Type, after ast.Node, steps int) *types.Type {
	aggregate = u.concrete(aggregate.Referent())
	if element := types.ListElement(aggregate); element != nil {
		return element
	}
	if aggregate.Kind != types.Record {
		return types.UnknownType
	}
	list, isAggregate := u.Fields(aggregate.Class)
	if !isAggregate {
		return u.listConstructorElement(aggregate.Class)
	}
	if name, isName := after.(*ast.Name); isName {
		isDesignated := func(s types.Symbol) bool { return s.Decl.Text() == name.Last().Text }
		at := slices.IndexFunc(u.fields(aggregate.Class), isDesignated)
		steps += len(u.Bases(aggregate.Class)) + at
	}
	if steps < 0 || steps >= len(list) {
		return types.UnknownType
	}
	return list[steps]
}

func (u *unit) listConstructorElement(class *types.Class) *types.Type {
	for _, constructor := range u.constructors(class) {
		if constructor.Decl.Kind == ast.Function && takes(constructor.Decl, 1) {
			if list := u.declaredParameters(constructor); len(list) > 0 && types.ListElement(list[0].Referent()) != nil {
				return types.ListElement(list[0].Referent())
			}
		}
	}
	return types.UnknownType
}

// designators walks a path such as .a[1].b, and returns the type at its end.
func (w *walker) designators(path []ast.Node, scope *types.Scope, access Access, start lazyType) lazyType {
	const maxDesignators = 64
	current := start
	for i, step := range path[:min(len(path), maxDesignators)] {
		outer := current
		name, isName := step.(*ast.Name)
		if !isName {
			w.node(step, scope)
			current = func() *types.Type { return w.positional(outer(), nil, 0) }
			continue
		}
		find := func(*Use) found {
			if !w.enter() {
				return found{}
			}
			defer w.leave()
			object := outer().Referent()
			for object.Kind == types.Array {
				object = object.Elem
			}
			return resolver{unit: w.unit, name: name, scope: scope, object: object, guesses: true}.last(lookup.Anything)
		}
		use := Use{IsMember: true}
		if i == len(path)-1 {
			use.Access = access
		}
		w.report(&name.Last().Ident, use, find)
		current = func() *types.Type { return w.valueFrom(find(nil), nil).Type }
	}
	return current
}
