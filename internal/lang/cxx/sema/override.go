package sema

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// maxOverriddenClasses bounds the bases that are searched for what a method overrides.
const maxOverriddenClasses = 256

func (u *unit) addOverridden(e *Entity, method types.Symbol) {
	d := method.Decl
	class := method.Scope.Class
	e.IsVirtual = d.Is(ast.Virtual | ast.Override)
	if class == nil || d.Is(ast.Static|ast.Constructor|ast.Friend) || d.Templates != nil {
		return
	}
	searched := []*types.Class{class}
	for i := 0; i < len(searched); i++ {
		if i == maxOverriddenClasses {
			u.GiveUp()
			return
		}
		if base := u.overriddenIn(searched[i], method); base != nil {
			e.IsVirtual = true
			e.Overridden = append(e.Overridden, base)
			continue
		}
		for _, base := range u.Bases(searched[i]) {
			if base.Kind == types.Unknown && base.Name != "" {
				e.UndeclaredBases = append(e.UndeclaredBases, base.Name)
			}
			if base.Kind == types.Record && u.Spend(len(searched)) && !slices.Contains(searched, base.Class) {
				searched = append(searched, base.Class)
			}
		}
	}
}

func (u *unit) overriddenIn(base *types.Class, method types.Symbol) *Entity {
	if base == method.Scope.Class {
		return nil
	}
	wanted := method.Decl
	if strings.HasPrefix(wanted.Text(), "~") {
		name := ast.Ident{Text: "~" + base.Primary.Decl.Text()}
		wanted = &ast.Decl{Kind: ast.Function, Name: ast.Name{Parts: []ast.Part{{Ident: name}}}}
	}
	for _, other := range u.declaredIn(base, wanted) {
		if !haveSameShape(other.Decl, method.Decl) ||
			types.SameList(u.declaredParameters(other), u.declaredParameters(method)) == types.No {
			continue
		}
		if e := u.entity(other); e != nil && e.IsVirtual {
			return e
		}
	}
	return nil
}
