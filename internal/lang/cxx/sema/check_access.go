package sema

import (
	"fmt"
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// checkAccess fails a check if code in a scope may not use a member. From is the class that was searched, or nil.
func (c *checker) checkAccess(check *Check, member types.Symbol, from *types.Class, scope *types.Scope) {
	owner := member.Scope.Class
	d := member.Decl
	if d.Kind == ast.Enumerator {
		d = d.Parent
	}
	if owner == nil || !d.Is(ast.Private|ast.Protected) || lookup.IsInjected(c, member) {
		return
	}
	isProtected := d.Is(ast.Protected)
	if c.isPrivileged(scope, owner, isProtected) {
		return
	}
	if from != nil && (isProtected && c.isPrivileged(scope, from, false) || c.isImported(from, member.Decl.Text())) {
		return
	}
	level := "private"
	if isProtected {
		level = "protected"
	}
	check.fail(fmt.Sprintf("'%s' is a %s member of '%s'", member.Decl.Text(), level, c.display(owner.Type)))
	check.Candidates = c.declarationsOf([]types.Symbol{member})
}

// isPrivileged says whether a scope is in a class or one of its friends or, if that is enough, in a derived class.
func (c *checker) isPrivileged(scope *types.Scope, owner *types.Class, mayDerive bool) bool {
	isOwner := func(class *types.Class) types.Answer { return types.If(class.Primary.Decl == owner.Primary.Decl) }
	for ; scope != nil; scope = scope.BeyondLocals() {
		if scope.Function.Decl != nil && c.isFriend(owner, scope.Function.Decl.Text()) {
			return true
		}
		if scope.Class == nil {
			continue
		}
		if isOwner(scope.Class) == types.Yes || c.isFriend(owner, scope.Class.Primary.Decl.Text()) {
			return true
		}
		if _, derives := types.FindBase(c, scope.Class, isOwner); mayDerive && derives != types.No {
			return true
		}
	}
	return false
}

// isFriend goes by the name alone. A class template may befriend any of its arguments.
func (c *checker) isFriend(owner *types.Class, name string) bool {
	members := c.Define(owner).Members
	return members == nil || !c.Spend(len(members.Decls)) || slices.ContainsFunc(members.Decls, func(d *ast.Decl) bool {
		if !d.Is(ast.Friend) {
			return false
		}
		if befriended := ast.NameOf(d.Type); befriended != nil {
			return befriended.Last().Text == name || owner.Args != nil
		}
		return d.Text() == name
	})
}

// isImported says whether a using-declaration in a class or its bases may give a member another access.
func (c *checker) isImported(class *types.Class, name string) bool {
	isUsing := func(d *ast.Decl) bool { return d.Kind == ast.Using }
	_, answer := types.FindBase(c, class, func(base *types.Class) types.Answer {
		members := c.Define(base).Members
		return types.If(members != nil && slices.ContainsFunc(members.Named[name], isUsing))
	})
	return answer != types.No
}
