package lookup

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// ByArguments adds the functions of a name in the namespaces of some arguments' types, and their classes' friends.
func (t *Table) ByArguments(found []types.Symbol, name string, args []types.Value, point types.Point) []types.Symbol {
	a := associated{hierarchy: t.semantics}
	for _, arg := range args {
		if t.semantics.Spend(arg.Type.Size()) {
			a.addType(arg.Type)
		}
	}
	if len(a.classes) == maxAssociated || len(a.namespaces) == maxAssociated {
		t.semantics.GiveUp()
	}
	found = slices.Clip(found)
	for _, s := range affordable(t, t.All(name), 1+len(a.namespaces)/2) {
		isFunction := s.Decl.Kind == ast.Function || s.Decl.Kind == ast.Using
		if isFunction && isDeclaredBy(s, point) && slices.Contains(a.namespaces, s.Scope.Namespace) {
			found = t.collect(found, s, Anything)
		}
	}
	for _, class := range a.classes {
		definition := t.semantics.Define(class)
		if definition.Members == nil {
			continue
		}
		for _, friend := range affordable(t, definition.Members.Friends, 1) {
			if friend.Text() == name && IsFindable(friend) {
				found = t.collect(found, types.Symbol{Decl: friend, Scope: definition.Scope}, Anything)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(found), func(s types.Symbol) bool { return s.Decl.Kind != ast.Function })
}

// maxAssociated bounds the classes, and the namespaces, that the arguments of a call bring in.
const maxAssociated = 512

// associated gathers the associated classes and namespaces of types.
type associated struct {
	hierarchy  types.Hierarchy
	classes    []*types.Class
	namespaces []string
}

func (a *associated) addType(t *types.Type) {
	switch t.Kind {
	case types.Record:
		types.FindBase(a.hierarchy, t.Class, func(class *types.Class) types.Answer {
			a.addClass(class)
			return types.No
		})
		a.addScope(t.Class.Primary.Scope)
		for _, arg := range t.Class.Args {
			a.addType(arg)
		}
	case types.Enum, types.Closure:
		a.addScope(t.Symbol.Scope)
	default:
		if t.Elem != nil {
			a.addType(t.Elem)
		}
		for _, arg := range t.Args {
			a.addType(arg)
		}
	}
}

func (a *associated) addClass(class *types.Class) {
	if len(a.classes) < maxAssociated && !slices.Contains(a.classes, class) {
		a.classes = append(a.classes, class)
		a.addNamespace(class.Primary.Scope.Namespace)
	}
}

func (a *associated) addScope(scope *types.Scope) {
	a.addNamespace(scope.Namespace)
	if scope.Class != nil {
		a.addClass(scope.Class)
	}
}

func (a *associated) addNamespace(namespace string) {
	if len(a.namespaces) < maxAssociated && !slices.Contains(a.namespaces, namespace) {
		a.namespaces = append(a.namespaces, namespace)
	}
}
