package cxx

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// An identity is what other files tell about a symbol.
type identity struct {
	solve.Entity
	kind symbol.Kind
	role symbol.Role
	// scopes are all that the symbol is in: several for a list that is included more than once, none for a false hint.
	scopes []string
	// declaration is the one that a qualified definition belongs to, if it is known.
	declaration solve.Def
}

// identify settles a symbol's scope, kind and entity.
func (v *view) identify(d solve.Def) *identity {
	if id := v.identities[d]; id != nil {
		return id
	}
	id := &identity{Entity: solve.Entity{Syntax: d.File.Syntax, Category: solve.CategoryOf(d.Kind)}, kind: d.Kind, role: d.Role, scopes: []string{d.Scope}}
	switch {
	case d.File.Syntax != symbol.CFamily:
		if id.Path = d.File.Path; d.Flags&symbol.Hint != 0 {
			id.scopes = nil
		}
	case floats(d):
		v.anchor(d, id)
	case d.Flags&symbol.Hint != 0:
		v.readArgument(d, id)
	case d.Qualifier != "" && isInFunction(d):
		id.scopes[0] = v.scopeInFunction(d)
	case d.Qualifier != "":
		v.settle(d, id)
	}
	switch {
	case len(id.scopes) == 0:
	case id.declaration.Symbol != nil:
		declared := v.identify(id.declaration)
		id.Entity, id.kind = declared.Entity, declared.kind
	default:
		if id.Name = symbol.Join(id.scopes[0], d.Name); d.File.Syntax == symbol.CFamily && v.isBound(d, id.scopes[0]) {
			id.Path = d.File.Path
		}
	}
	v.identities[d] = id
	return id
}

// readArgument works out what a macro makes of one of its arguments.
func (v *view) readArgument(d solve.Def, id *identity) {
	macro, argument, _ := strings.Cut(d.Type, "/")
	id.role = symbol.Definition
	switch {
	case d.Kind == symbol.Enumerator && argument == "0": // In an enum, nothing else is likely.
	case d.Kind == symbol.Other && argument != "" && slices.ContainsFunc(v.named(macro).macros, func(m solve.Def) bool {
		return m.Type == d.Type && (!isSource(m.File) || m.File.Path == d.File.Path) && v.Within(m.File.Repos)
	}):
		if id.kind = symbol.Variable; isMember(d) {
			id.kind = symbol.Field
		}
	default:
		id.scopes = nil
	}
}

// isDeclaredByMacro says whether a hint stands for a variable.
func (v *view) isDeclaredByMacro(d solve.Def) bool {
	return d.Kind == symbol.Other && d.Flags&symbol.Hint != 0 && !floats(d) && len(v.identify(d).scopes) > 0
}

// settle finds the scope that a qualifier means. Mostly the declaration shows it, and nothing more need be looked up.
func (v *view) settle(d solve.Def, id *identity) {
	named := v.named(d.Name)
	usings := d.File.Usings
	if usings == nil && v.HasOutline(d.File) {
		usings = v.outline(d.File).usings
	}
	declares := func(other solve.Def) bool {
		return solve.CategoryOf(other.Kind) == id.Category && other.Flags&symbol.Hint == 0 && (other.File.Path == d.File.Path || !isSource(other.File))
	}
	var best solve.Def
	consider := func(defs []solve.Def) {
		for _, other := range defs {
			if declares(other) && v.Within(other.File.Repos) && (best.Symbol == nil || isBetterDeclaration(d, other, best)) {
				best = other
			}
		}
	}
	for _, level := range levelsOf(d.Namespace, usings, nil) {
		for _, namespace := range level {
			consider(named.byScope[symbol.Join(namespace, d.Qualifier)])
		}
		if best.Symbol != nil {
			break
		}
	}
	if best.Symbol == nil && v.enter(d.Symbol) {
		around := v.scopeAt(d.File, cuse.Scope{Name: d.Namespace, Namespace: d.Namespace}, d.Line)
		if class := v.typeOf(d.Qualifier, around); class.isClass() {
			id.scopes[0] = v.identify(class.def).Name
			// The members of a class that is itself qualified are their own declarations.
			consider(slices.DeleteFunc(v.ownMembers(class.def, d.Name), func(m solve.Def) bool {
				return m.Location() == d.Location() || m.Line > d.Line && m.File.Path == d.File.Path
			}))
			if class.def.File.Path == d.File.Path && class.def.FirstLine <= d.Line && d.Line <= class.def.LastLine {
				best = solve.Def{}
			}
		} else {
			id.scopes[0] = symbol.Join(d.Namespace, d.Qualifier)
			if len(usings) == 1 {
				id.scopes[0] = d.Scope
			}
		}
		v.leave()
	}
	if id.declaration = best; best.Symbol != nil {
		id.scopes = v.identify(best).scopes
	}
}

func isBetterDeclaration(of, a, b solve.Def) bool {
	score := func(d solve.Def) int {
		return rank(d.File.Path != of.File.Path)*1000 + rank(d.File.Test)*500 + sharedFolders(d.File.Path, of.File.Path)*4 +
			rank(d.Signature.Hash != of.Signature.Hash)*2 + rank(d.Signature.Accepted != of.Signature.Accepted)
	}
	return score(a) > score(b)
}

// includersOf returns the hints of the files that include a fragment, nearest first.
func (v *view) includersOf(file *solve.File) []solve.Def {
	var includers []solve.Def
	for _, hint := range v.named(symbol.IncluderOf(file.Path)).defs {
		if v.Repos().Intersects(hint.File.Repos) && hint.File.Path != file.Path && (file.Test || !hint.File.Test) && v.Within(hint.File.Repos) {
			includers = append(includers, hint)
		}
	}
	slices.SortStableFunc(includers, func(a, b solve.Def) int {
		return cmp.Or(sharedFolders(b.File.Path, file.Path)-sharedFolders(a.File.Path, file.Path),
			rank(stem(a.File.Path) == stem(file.Path))-rank(stem(b.File.Path) == stem(file.Path)))
	})
	return includers
}

// anchor puts a symbol of a fragment into the scopes that include it.
func (v *view) anchor(d solve.Def, id *identity) {
	includers := v.includersOf(d.File)
	isArgument := d.Flags&symbol.Hint != 0
	fitting := slices.DeleteFunc(slices.Clone(includers), func(includer solve.Def) bool {
		if isArgument {
			return !slices.Contains(v.prefixesBy(includer, d), prefix(d))
		}
		return (includer.Kind == symbol.Enumerator) != (d.Flags&symbol.Fragment != 0)
	})
	if isArgument && len(fitting) == 0 && d.Kind == symbol.Other && prefix(d) == "" && len(includers) > 0 && v.pastedPrefix(d) == "" && !v.namesClass(d.Name) {
		// The list's macros may all come down to one that the enum defines, unless it is a list of classes.
		argument := d.Type[strings.LastIndexByte(d.Type, '/')+1:]
		fitting = slices.DeleteFunc(includers, func(includer solve.Def) bool {
			return includer.Kind != symbol.Enumerator || len(includer.Bases) == 0 && argument != "0" ||
				len(includer.Bases) > 0 && !strings.HasSuffix(includer.Bases[0], "/"+argument+"/")
		})
	}
	if len(fitting) == 0 {
		if isArgument {
			id.scopes = nil
		}
		return
	}
	// Of the places that include a file, the one in a class is where its functions are meant to go.
	slices.SortStableFunc(fitting, func(a, b solve.Def) int {
		return rank(a.Kind == symbol.Enumerator)*2 + rank(a.Scope != "") - rank(b.Kind == symbol.Enumerator)*2 - rank(b.Scope != "")
	})
	id.scopes = nil
	for _, includer := range fitting {
		if scope := symbol.Join(includer.Scope, d.Scope); !slices.Contains(id.scopes, scope) {
			id.scopes = append(id.scopes, scope)
		}
	}
	switch first := fitting[0]; {
	case isArgument && first.Kind == symbol.Enumerator:
		id.kind, id.role = symbol.Enumerator, symbol.Definition
	case isMember(first) && prefix(d) != "" && !strings.HasSuffix(prefix(d), "_"):
		id.kind, id.role = symbol.Method, symbol.Definition
	case isArgument && isMember(first) && v.declaresVariables(first):
		id.kind, id.role = symbol.Field, symbol.Definition
	case d.Kind == symbol.Function && isMember(first):
		id.kind = symbol.Method
	}
}

func (v *view) namesClass(name string) bool {
	return slices.ContainsFunc(v.table(typesNamed(name)).defs, func(d solve.Def) bool {
		return d.Kind == symbol.Class && !isMember(d) && !d.File.Test && !isSource(d.File) && v.Within(d.File.Repos)
	})
}

// isBound says whether a symbol is known only where its file is.
func (v *view) isBound(d solve.Def, scope string) bool {
	switch {
	case d.Kind == symbol.Namespace:
		return d.Type != ""
	case d.Flags&symbol.Local != 0 || d.Kind == symbol.Macro:
		return true
	case !isSource(d.File):
		return false
	case isMember(d) && d.Qualifier == "" || d.Flags&symbol.Hint != 0:
		return true
	}
	definesHere, definesElsewhere := d.Role == symbol.Definition, false
	sameScope := v.named(d.Name).byScope[scope]
	// The symbols of one file are neighbours, and a test's need no more than those looked at.
	if d.File.Test {
		at, _ := slices.BinarySearchFunc(sameScope, d.File.Path, func(other solve.Def, path string) int { return strings.Compare(other.File.Path, path) })
		for ; !definesHere && at < len(sameScope) && sameScope[at].File.Path == d.File.Path; at++ {
			definesHere = sameScope[at].Role == symbol.Definition && sameScope[at].File.Blob == d.File.Blob
		}
		if definesHere || scope == "" {
			return true
		}
	}
	for _, other := range sameScope {
		switch {
		case other.File.Test || other.Flags&(symbol.Local|symbol.Hint) != 0 || solve.CategoryOf(other.Kind) != solve.CategoryOf(d.Kind):
		case other.File.FileID == d.File.FileID:
			definesHere = definesHere || other.Role == symbol.Definition
		case !isSource(other.File):
			if v.Within(other.File.Repos) {
				return false
			}
		case other.Role == symbol.Definition && other.File.Path != d.File.Path:
			definesElsewhere = definesElsewhere || v.Within(other.File.Repos)
		}
	}
	// The one definition of a function or a variable is what any other file's declaration links to.
	links := d.Kind == symbol.Function || d.Kind == symbol.Variable || d.Qualifier != ""
	return definesHere && (definesElsewhere || !links)
}
