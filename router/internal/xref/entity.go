package xref

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// An Entity is what a definition and its declarations have in common. Overloads are one entity.
type Entity struct {
	// Name is fully qualified.
	Name string
	// Path is set if the name means this only in one file, and in those that include it.
	Path   string
	Syntax symbol.Syntax
	// Sort keeps apart a macro, a type and a value of one name.
	Sort symbol.Kind
}

// An identity is what other files tell about a symbol.
type identity struct {
	Entity
	kind symbol.Kind
	role symbol.Role
	// scopes are all that the symbol is in: several for a list that is included more than once, none for a false hint.
	scopes []string
	// declaration is the one that a qualified definition belongs to, if it is known.
	declaration Def
}

func sortOf(kind symbol.Kind) symbol.Kind {
	switch kind {
	case symbol.Macro, symbol.Namespace, symbol.Multiclass:
		return kind
	case symbol.Class, symbol.Enum, symbol.Typedef:
		return symbol.Class
	default:
		return symbol.Other
	}
}

// identify settles a symbol's scope, kind and entity.
func (v *View) identify(d Def) *identity {
	if id := v.identities[d]; id != nil {
		return id
	}
	id := &identity{Entity: Entity{Syntax: d.File.Syntax, Sort: sortOf(d.Kind)}, kind: d.Kind, role: d.Role, scopes: []string{d.Scope}}
	switch {
	case d.File.Syntax != symbol.CFamily:
		if id.Path = d.File.Path; d.Flags&symbol.Hint != 0 {
			id.scopes = nil
		}
	case d.floats():
		v.anchor(d, id)
	case d.Flags&symbol.Hint != 0:
		v.readArgument(d, id)
	case d.Qualifier != "" && d.isInFunction():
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
func (v *View) readArgument(d Def, id *identity) {
	macro, argument, _ := strings.Cut(d.Type, "/")
	id.role = symbol.Definition
	switch {
	case d.Kind == symbol.Enumerator && argument == "0": // In an enum, nothing else is likely.
	case d.Kind == symbol.Other && argument != "" && slices.ContainsFunc(v.named(macro).macros, func(m Def) bool {
		return m.Type == d.Type && (!m.File.isSource() || m.File.Path == d.File.Path) && v.Within(m.File.Repos)
	}):
		if id.kind = symbol.Variable; d.isMember() {
			id.kind = symbol.Field
		}
	default:
		id.scopes = nil
	}
}

// isDeclaredByMacro says whether a hint stands for a variable.
func (v *View) isDeclaredByMacro(d Def) bool {
	return d.Kind == symbol.Other && d.Flags&symbol.Hint != 0 && !d.floats() && len(v.identify(d).scopes) > 0
}

// settle finds the scope that a qualifier means. Mostly the declaration shows it, and nothing more need be looked up.
func (v *View) settle(d Def, id *identity) {
	named := v.named(d.Name)
	usings := d.File.usings
	if usings == nil {
		if o := v.index.outlines[d.File.FileID]; o != nil {
			usings = o.usings
		}
	}
	declares := func(other Def) bool {
		return sortOf(other.Kind) == id.Sort && other.Flags&symbol.Hint == 0 && (other.File.Path == d.File.Path || !other.File.isSource())
	}
	var best Def
	consider := func(defs []Def) {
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
			consider(slices.DeleteFunc(v.ownMembers(class.def, d.Name), func(m Def) bool { return m.Place() == d.Place() || m.Line > d.Line && m.File.Path == d.File.Path }))
			if class.def.File.Path == d.File.Path && class.def.FirstLine <= d.Line && d.Line <= class.def.LastLine {
				best = Def{}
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

func isBetterDeclaration(of, a, b Def) bool {
	score := func(d Def) int {
		return rank(d.File.Path != of.File.Path)*1000 + rank(d.File.Test)*500 + sharedFolders(d.File.Path, of.File.Path)*4 +
			rank(d.Signature.Hash != of.Signature.Hash)*2 + rank(d.Signature.Accepted != of.Signature.Accepted)
	}
	return score(a) > score(b)
}

// includersOf returns the hints of the files that include a fragment, nearest first.
func (v *View) includersOf(file *File) []Def {
	var includers []Def
	for _, hint := range v.named(symbol.IncluderOf(file.Path)).defs {
		if v.repos.Intersects(hint.File.Repos) && hint.File.Path != file.Path && (file.Test || !hint.File.Test) && v.Within(hint.File.Repos) {
			includers = append(includers, hint)
		}
	}
	slices.SortStableFunc(includers, func(a, b Def) int {
		return cmp.Or(sharedFolders(b.File.Path, file.Path)-sharedFolders(a.File.Path, file.Path),
			rank(stem(a.File.Path) == stem(file.Path))-rank(stem(b.File.Path) == stem(file.Path)))
	})
	return includers
}

// anchor puts a symbol of a fragment into the scopes that include it.
func (v *View) anchor(d Def, id *identity) {
	includers := v.includersOf(d.File)
	isArgument := d.Flags&symbol.Hint != 0
	fitting := slices.DeleteFunc(slices.Clone(includers), func(includer Def) bool {
		if isArgument {
			return !slices.Contains(v.prefixesBy(includer, d), d.prefix())
		}
		return (includer.Kind == symbol.Enumerator) != (d.Flags&symbol.Fragment != 0)
	})
	if isArgument && len(fitting) == 0 && d.Kind == symbol.Other && d.prefix() == "" && len(includers) > 0 && v.pastedPrefix(d) == "" && !v.namesClass(d.Name) {
		// The list's macros may all come down to one that the enum defines, unless it is a list of classes.
		argument := d.Type[strings.LastIndexByte(d.Type, '/')+1:]
		fitting = slices.DeleteFunc(includers, func(includer Def) bool {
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
	slices.SortStableFunc(fitting, func(a, b Def) int {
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
	case first.isMember() && d.prefix() != "" && !strings.HasSuffix(d.prefix(), "_"):
		id.kind, id.role = symbol.Method, symbol.Definition
	case isArgument && first.isMember() && v.declaresVariables(first):
		id.kind, id.role = symbol.Field, symbol.Definition
	case d.Kind == symbol.Function && first.isMember():
		id.kind = symbol.Method
	}
}

func (v *View) namesClass(name string) bool {
	return slices.ContainsFunc(v.table(typesNamed(name)).defs, func(d Def) bool {
		return d.Kind == symbol.Class && !d.isMember() && !d.File.Test && !d.File.isSource() && v.Within(d.File.Repos)
	})
}

// isBound says whether a symbol is known only where its file is.
func (v *View) isBound(d Def, scope string) bool {
	switch {
	case d.Kind == symbol.Namespace:
		return d.Type != ""
	case d.Flags&symbol.Local != 0 || d.Kind == symbol.Macro:
		return true
	case !d.File.isSource():
		return false
	case d.isMember() && d.Qualifier == "" || d.Flags&symbol.Hint != 0:
		return true
	}
	definesHere, definesElsewhere := d.Role == symbol.Definition, false
	sameScope := v.named(d.Name).byScope[scope]
	// The symbols of one file are neighbours, and a test's need no more than those looked at.
	if d.File.Test {
		at, _ := slices.BinarySearchFunc(sameScope, d.File.Path, func(other Def, path string) int { return strings.Compare(other.File.Path, path) })
		for ; !definesHere && at < len(sameScope) && sameScope[at].File.Path == d.File.Path; at++ {
			definesHere = sameScope[at].Role == symbol.Definition && sameScope[at].File.Blob == d.File.Blob
		}
		if definesHere || scope == "" {
			return true
		}
	}
	for _, other := range sameScope {
		switch {
		case other.File.Test || other.Flags&(symbol.Local|symbol.Hint) != 0 || sortOf(other.Kind) != sortOf(d.Kind):
		case other.File.FileID == d.File.FileID:
			definesHere = definesHere || other.Role == symbol.Definition
		case !other.File.isSource():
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

// QualifiedNames names some symbols of a file that all its repos have alike. It looks up each qualifier once, and at most so many.
func (x *Index) QualifiedNames(ctx context.Context, file *File, symbols []symbol.Symbol, most int) ([]string, error) {
	var samples []Def
	sampleOf := map[string]int{}
	for i := range symbols {
		if _, known := sampleOf[symbols[i].Scope]; symbols[i].Qualifier != "" && file.Syntax == symbol.CFamily && !known && len(samples) < most {
			sampleOf[symbols[i].Scope], samples = len(samples), append(samples, Def{&symbols[i], file})
		}
	}
	outcomes, err := Solve(ctx, x, []Job[string]{{Repos: file.Repos, Steps: len(samples), Run: func(v *View, i int) string {
		scope, _ := symbol.Split(v.identify(samples[i]).Name)
		return scope
	}}})
	if err != nil {
		return nil, err
	}
	names := make([]string, len(symbols))
	for i := range symbols {
		scope := symbols[i].Scope
		if sample, known := sampleOf[scope]; known && symbols[i].Qualifier != "" {
			scope = outcomes[0][0].Results[sample]
		}
		names[i] = symbol.Join(scope, symbols[i].Name)
	}
	return names, nil
}
