package cxx

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A Classifier decides which uses refer to a set of matches.
type Classifier struct {
	resolver *Resolver
	set      *solve.MatchSet
	methods  []solve.Match
	// hasMembers and hasOthers say whether any C symbol among the matches may be a class's member, and may be none.
	hasMembers, hasOthers bool
}

// NewClassifier returns a classifier that is valid until the set changes.
func (x *Resolver) NewClassifier(set *solve.MatchSet) *Classifier {
	t := &Classifier{resolver: x, set: set}
	for i := range set.Matches {
		m := &set.Matches[i]
		if m.File.Syntax == symbol.CFamily {
			inClass := m.Kind == symbol.Method || m.Kind == symbol.Field || isMember(m.Def) && m.Qualifier == ""
			t.hasMembers = t.hasMembers || inClass || floats(m.Def) || isMember(m.Def)
			t.hasOthers = t.hasOthers || !inClass
		}
		if m.Kind == symbol.Method && m.Flags&symbol.Static == 0 && !set.NameOnly {
			t.methods = append(t.methods, *m)
		}
	}
	return t
}

// A Result is the classification of a use, with what is needed to link it to a symbol outside C++.
type Result struct {
	solve.Classification
	// Undeclared means that lookup found no declaration. Qualifier, if known, is the scope that one would be in.
	Undeclared bool
	Qualifier  string
}

// Classify says how a use in a C or C++ file relates to the matches.
func (t *Classifier) Classify(base *solve.View, file *solve.File, use *cuse.Use) Result {
	v := t.resolver.view(base)
	hasSymbols := t.set.HasSyntax(base, symbol.CFamily)
	if hasSymbols && !t.set.NameOnly && t.rulesOut(v, file, use) {
		return Result{}
	}
	r := v.resolve(file, use)
	verdict := solve.Classification{Refers: true}
	if use.Form == cuse.Base {
		verdict.Role = symbol.Derived
	}
	switch {
	case len(r.defs) > 0:
		verdict = t.judgeFound(v, &r, verdict)
	case !r.isOpen():
		verdict.Refers = t.set.NameOnly && !v.Within(t.set.MatchedRepos())
	case hasSymbols && (!t.set.NameOnly || r.qualifier != ""):
		fitting := t.fitting(v, &r)
		verdict.Refers = t.set.NameOnly || len(fitting) > 0
		if len(fitting) == 1 {
			verdict.Entity = fitting[0]
			verdict.Resolved = r.qualifier != "" && !r.settled && r.qualifier != "std" && v.isOnlyOneIn(r.qualifier, use.Name, fitting[0])
		}
	}
	return Result{Classification: verdict, Undeclared: r.isOpen(), Qualifier: r.qualifier}
}

// rulesOut spares most of the work for the uses of a common name that cannot be the target's by their very form.
func (t *Classifier) rulesOut(v *view, file *solve.File, use *cuse.Use) bool {
	if len(use.Path) == 0 {
		return false
	}
	last := use.Path[len(use.Path)-1]
	switch {
	case last.Op != cuse.Name:
		return !t.hasMembers
	case t.hasOthers || last.Text != use.Name || use.InMacro || isFragment(file):
		return false
	case use.Scope.Name == use.Scope.Namespace:
		return true
	}
	f := v.inClasses(use.Name, v.scopeAt(file, use.Scope, use.Line, use.Usings...), need{arguments: use.Arguments})
	return !f.ok() && !f.blind && !slices.ContainsFunc(v.InFile(file, use.Name), func(d solve.Def) bool { return d.Line == use.Line })
}

// isVirtual says whether any of the target's methods can be overridden.
func (t *Classifier) isVirtual(v *view) bool {
	return slices.ContainsFunc(t.methods, func(m solve.Match) bool {
		return v.Within(m.Repos) && (m.Flags&symbol.Virtual != 0 || len(v.directlyOverridden(m.Def)) > 0)
	})
}

func (t *Classifier) judgeFound(v *view, r *resolution, verdict solve.Classification) solve.Classification {
	defs := r.defs
	if !r.unsure {
		defs = defs[:1]
	}
	for _, d := range defs {
		id := v.identify(d)
		if !t.set.HasEntity(v.View, id.Entity) {
			continue
		}
		if verdict.Entity, verdict.Resolved = id.Entity, r.isSure(); r.declared {
			verdict.Role, verdict.Kind = id.role, id.kind
		}
		return verdict
	}
	if r.declared && t.isVirtual(v) {
		if id := v.identify(defs[0]); id.kind == symbol.Method {
			for _, above := range v.allOverridden(defs[0]) {
				if entity := v.identify(above.Def).Entity; t.set.HasEntity(v.View, entity) {
					return solve.Classification{Refers: true, Resolved: above.sure, Role: symbol.Override, Kind: id.kind, Entity: entity}
				}
			}
		}
	}
	// A function that another file declares for itself may link to this one.
	if id := v.identify(defs[0]); id.Path == "" && isSource(defs[0].File) && defs[0].Role == symbol.Declaration {
		for i := range t.set.Matches {
			if m := &t.set.Matches[i]; m.Entity.Name == id.Name && m.Entity.Category == id.Category && m.Flags&symbol.Local == 0 && v.Within(m.Repos) {
				return solve.Classification{Refers: true, Entity: m.Entity}
			}
		}
	}
	return solve.Classification{Refers: t.set.NameOnly}
}

// fitting returns the first two of the target's entities that a use which was not resolved may mean.
func (t *Classifier) fitting(v *view, r *resolution) (entities []solve.Entity) {
	_, owner := symbol.Split(r.qualifier)
	for i := 0; i < len(t.set.Matches) && len(entities) < 2; i++ {
		m := &t.set.Matches[i]
		if owner != "" && owner != "std" && !mayBeIn(m.Def, owner) || slices.Contains(entities, m.Entity) || !v.Repos().Intersects(m.Repos) {
			continue
		}
		// A definition does not repeat its declaration's default arguments.
		if m.Role == symbol.Definition && m.Qualifier != "" && !accepts(m.Def, r.use.Arguments) || m.Qualifier == "" && isMember(m.Def) && !accepts(m.Def, r.use.Arguments) {
			continue
		}
		if v.Within(m.Repos) && v.fits(r, m.Def, v.identify(m.Def)) {
			entities = append(entities, m.Entity)
		}
	}
	return entities
}

// isOnlyOneIn says whether a qualifier and a name fit no other entity outside the tests.
func (v *view) isOnlyOneIn(qualifier, name string, entity solve.Entity) bool {
	_, owner := symbol.Split(qualifier)
	for _, d := range v.named(name).defs {
		if d.File.Syntax == symbol.CFamily && !d.File.Test && mayBeIn(d, owner) && v.Within(d.File.Repos) {
			if id := v.identify(d); id.Entity != entity && isQualifiedBy(d, id, qualifier) {
				return false
			}
		}
	}
	return true
}
