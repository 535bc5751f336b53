package lookup

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// A nomination is a resolved using-directive: the names of a namespace are visible in another.
type nomination struct {
	namespace, in string
	isResolved    bool
}

type visibleKey struct {
	namespace  string
	directives int
}

// nominationsAt returns the nominations of the using-directives before a point, resolving each on first use.
func (t *Table) nominationsAt(point types.Point) []nomination {
	if !t.isSorted {
		slices.SortFunc(t.directives, comparePoints)
		t.isSorted = true
	}
	count, _ := slices.BinarySearchFunc(t.directives, types.Symbol{Scope: &types.Scope{Point: point}}, comparePoints)
	if count == maxDeclarations {
		t.semantics.GiveUp()
	}
	for len(t.nominations) < count {
		i := len(t.nominations)
		t.nominations = append(t.nominations, nomination{})
		namespace, ok := t.semantics.Nominated(t.directives[i])
		if !t.semantics.Spend(1) {
			// The next name has its own allowance, and goes on from here.
			t.nominations = t.nominations[:i]
			return t.nominations
		}
		t.nominations[i] = nomination{namespace: namespace, in: t.directives[i].Scope.Namespace, isResolved: ok}
	}
	return t.nominations[:count]
}

func encloses(outer, inner string) bool {
	rest, isPrefix := strings.CutPrefix(inner, outer)
	return outer == "" || isPrefix && (rest == "" || rest[0] == ':')
}

// nominate adds a namespace that a directive in another makes visible, and those that it nominates in turn.
// Its names count as members of the nearest namespace that encloses both.
func (t *Table) nominate(visible, all []nomination, namespace, from string) []nomination {
	common := from
	for !encloses(common, namespace) {
		common = types.Outer(common)
	}
	added := nomination{namespace: namespace, in: common}
	if !t.semantics.Spend(len(visible)) || slices.Contains(visible, added) || !t.semantics.Spend(len(all)) {
		return visible
	}
	visible = append(visible, added)
	for _, n := range all {
		if n.isResolved && n.in == namespace {
			visible = t.nominate(visible, all, n.namespace, from)
		}
	}
	return visible
}

func (t *Table) visibleFrom(scope *types.Scope, local []types.Symbol) []nomination {
	all := t.nominationsAt(scope.Point)
	key := visibleKey{scope.Namespace, len(all)}
	visible, isKnown := t.visible[key]
	if !isKnown && t.semantics.Spend(len(all)) {
		for _, n := range all {
			if n.isResolved && encloses(n.in, scope.Namespace) {
				visible = t.nominate(visible, all, n.namespace, n.in)
			}
		}
		if t.semantics.Spend(0) {
			t.visible[key] = slices.Clip(visible)
		}
	}
	for _, directive := range local {
		if namespace, ok := t.semantics.Nominated(directive); ok {
			visible = t.nominate(visible, all, namespace, scope.Namespace)
		}
	}
	return visible
}

func (t *Table) inNamespaces(
	from *types.Scope, name string, filter Filter, local []types.Symbol,
) (found []types.Symbol) {
	candidates := t.All(name)
	if len(candidates) == 0 {
		return nil
	}
	visible := t.visibleFrom(from, local)
	for level := from.Namespace; ; level = types.Outer(level) {
		for _, s := range affordable(t, candidates, 1+len(visible)) {
			home := s.Scope.Namespace
			isHere := home == level || slices.Contains(visible, nomination{namespace: home, in: level})
			if isHere && isDeclaredBy(s, from.Point) {
				found = t.collect(found, s, filter)
			}
		}
		if len(found) > 0 || level == "" || !t.semantics.Spend(len(visible)) {
			return hideTags(found)
		}
	}
}

// isDeclaredBy says whether a symbol is visible at a point.
func isDeclaredBy(s types.Symbol, point types.Point) bool {
	return IsFindable(s.Decl) && s.Scope.Point <= point
}

// InNamespace looks up namespace::name as of a point. Only if the namespace lacks it do its using-directives count.
func (t *Table) InNamespace(namespace, name string, filter Filter, point types.Point) (found []types.Symbol) {
	candidates := t.All(name)
	searched := []string{namespace}
	for i := 0; i < len(searched) && len(candidates) > 0; i++ {
		before := len(found)
		for _, s := range affordable(t, candidates, 1) {
			if s.Scope.Namespace == searched[i] && isDeclaredBy(s, point) {
				found = t.collect(found, s, filter)
			}
		}
		if len(found) > before {
			continue
		}
		for _, n := range affordable(t, t.nominationsAt(point), 1) {
			applies := n.isResolved && n.in == searched[i]
			if applies && t.semantics.Spend(len(searched)) && !slices.Contains(searched, n.namespace) {
				searched = append(searched, n.namespace)
			}
		}
	}
	return hideTags(found)
}
