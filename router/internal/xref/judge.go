package xref

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// A Verdict says what an occurrence of a target's name is to the target.
type Verdict struct {
	// Counts is false if it is known to be something else.
	Counts bool
	Sure   bool
	Role   symbol.Role
	// Kind is set for a definition or a declaration.
	Kind symbol.Kind
	// Entity is the one of the target's that is meant, if that can be said.
	Entity Entity
}

// Judge gives the verdict on a use.
func (t *Target) Judge(v *View, file *File, use *cuse.Use) Verdict {
	switch {
	case !v.Within(t.Repos):
		return Verdict{}
	case t.Local != nil:
		if use.Form != cuse.Local || *t.Local != (Place{file.FileID, use.LocalLine, use.LocalColumn}) {
			return Verdict{}
		}
		verdict := Verdict{Counts: true, Sure: true, Entity: t.Matches[0].Entity}
		if use.Line == use.LocalLine && use.Column == use.LocalColumn {
			verdict.Role, verdict.Kind = symbol.Definition, symbol.Variable
		}
		return verdict
	case isRecordWord(file, use):
		return t.judgeRecord(v, file, use)
	case file.Syntax != symbol.CFamily:
		return t.judgeWord(v, file, use)
	}
	hasSymbols := t.hasSyntax(v, symbol.CFamily)
	qualifier, isRecord := t.qualifierIn(v)
	if !hasSymbols && qualifier == "" && !t.Everything && !isRecord && v.Within(t.defined) {
		return Verdict{} // it is another language's
	}
	if hasSymbols && !t.Everything && t.rulesOut(v, file, use) {
		return Verdict{}
	}
	r := v.resolve(file, use)
	verdict := Verdict{Counts: true}
	if use.Form == cuse.Base {
		verdict.Role = symbol.Derived
	}
	switch {
	case len(r.defs) > 0:
		return t.judgeFound(v, &r, verdict)
	case !r.isOpen():
		verdict.Counts = t.Everything && !v.Within(t.defined)
	case !hasSymbols:
		verdict.Counts = qualifier == "" || r.qualifier == "" || symbol.EndsWith(r.qualifier, qualifier) || symbol.EndsWith(qualifier, r.qualifier)
	case !t.Everything || r.qualifier != "":
		fitting := t.fitting(v, &r)
		verdict.Counts = t.Everything || len(fitting) > 0
		if len(fitting) == 1 {
			verdict.Entity = fitting[0]
			verdict.Sure = r.qualifier != "" && !r.settled && r.qualifier != "std" && v.isOnlyOneIn(r.qualifier, use.Name, fitting[0])
		}
	}
	return verdict
}

// rulesOut spares most of the work for the uses of a common name that cannot be the target's by their very form.
func (t *Target) rulesOut(v *View, file *File, use *cuse.Use) bool {
	if len(use.Path) == 0 {
		return false
	}
	last := use.Path[len(use.Path)-1]
	switch {
	case last.Op != cuse.Name:
		return !t.hasMembers
	case t.hasOthers || last.Text != use.Name || use.InMacro || file.isFragment():
		return false
	case use.Scope.Name == use.Scope.Namespace:
		return true
	}
	f := v.inClasses(use.Name, v.scopeAt(file, use.Scope, use.Line, use.Usings...), need{arguments: use.Arguments})
	return !f.ok() && !f.blind && !slices.ContainsFunc(v.InFile(file, use.Name), func(d Def) bool { return d.Line == use.Line })
}

// isVirtual says whether any of the target's methods can be overridden.
func (t *Target) isVirtual(v *View) bool {
	return slices.ContainsFunc(t.methods, func(m Match) bool {
		return v.Within(m.Repos) && (m.Flags&symbol.Virtual != 0 || len(v.directlyOverridden(m.Def)) > 0)
	})
}

func (t *Target) hasSyntax(v *View, syntax symbol.Syntax) bool {
	return t.syntaxes[syntax] != nil && v.Within(t.syntaxes[syntax])
}

func (t *Target) has(v *View, entity Entity) bool {
	return t.entities[entity] != nil && v.Within(t.entities[entity].repos)
}

func (t *Target) judgeFound(v *View, r *resolution, verdict Verdict) Verdict {
	defs := r.defs
	if !r.unsure {
		defs = defs[:1]
	}
	for _, d := range defs {
		id := v.identify(d)
		if !t.has(v, id.Entity) {
			continue
		}
		if verdict.Entity, verdict.Sure = id.Entity, r.isSure(); r.declared {
			verdict.Role, verdict.Kind = id.role, id.kind
		}
		return verdict
	}
	if r.declared && t.isVirtual(v) {
		if id := v.identify(defs[0]); id.kind == symbol.Method {
			for _, above := range v.allOverridden(defs[0]) {
				if entity := v.identify(above.Def).Entity; t.has(v, entity) {
					return Verdict{Counts: true, Sure: above.sure, Role: symbol.Override, Kind: id.kind, Entity: entity}
				}
			}
		}
	}
	// A function that another file declares for itself may link to this one.
	if id := v.identify(defs[0]); id.Path == "" && defs[0].File.isSource() && defs[0].Role == symbol.Declaration {
		for i := range t.Matches {
			if m := &t.Matches[i]; m.Entity.Name == id.Name && m.Entity.Sort == id.Sort && m.Flags&symbol.Local == 0 && v.Within(m.Repos) {
				return Verdict{Counts: true, Entity: m.Entity}
			}
		}
	}
	return Verdict{Counts: t.Everything}
}

// fitting returns the first two of the target's entities that a use which was not resolved may mean.
func (t *Target) fitting(v *View, r *resolution) (entities []Entity) {
	_, owner := symbol.Split(r.qualifier)
	for i := 0; i < len(t.Matches) && len(entities) < 2; i++ {
		m := &t.Matches[i]
		if owner != "" && owner != "std" && !m.mayBeIn(owner) || slices.Contains(entities, m.Entity) || !v.repos.Intersects(m.Repos) {
			continue
		}
		// A definition does not repeat its declaration's default arguments.
		if m.Role == symbol.Definition && m.Qualifier != "" && !m.accepts(r.use.Arguments) || m.Qualifier == "" && m.isMember() && !m.accepts(r.use.Arguments) {
			continue
		}
		if v.Within(m.Repos) && v.fits(r, m.Def, v.identify(m.Def)) {
			entities = append(entities, m.Entity)
		}
	}
	return entities
}

// isOnlyOneIn says whether a qualifier and a name fit no other entity outside the tests.
func (v *View) isOnlyOneIn(qualifier, name string, entity Entity) bool {
	_, owner := symbol.Split(qualifier)
	for _, d := range v.named(name).defs {
		if d.File.Syntax == symbol.CFamily && !d.File.Test && d.mayBeIn(owner) && v.Within(d.File.Repos) {
			if id := v.identify(d); id.Entity != entity && isQualifiedBy(d, id, qualifier) {
				return false
			}
		}
	}
	return true
}

// judgeWord goes by the name alone: a word counts in a language that defines the target, or after the target's qualifier.
func (t *Target) judgeWord(v *View, file *File, use *cuse.Use) Verdict {
	for _, d := range v.InFile(file, use.Name) {
		if use.Form == cuse.Declared && d.Line == use.Line && d.Column == use.Column {
			entity := v.identify(d).Entity
			return Verdict{Counts: t.has(v, entity), Sure: true, Role: d.Role, Kind: d.Kind, Entity: entity}
		}
	}
	if t.Everything || file.Syntax != symbol.TableGen && t.hasSyntax(v, file.Syntax) {
		return Verdict{Counts: true}
	}
	if len(use.Path) == 0 {
		return Verdict{}
	}
	written := use.Path[0].Text
	qualifier, _ := symbol.Split(written)
	if qualifier == "" {
		return Verdict{Counts: file.Syntax == symbol.TableGen && t.mayBeInCodeBlock(v, file)}
	}
	at := slices.IndexFunc(t.Matches, func(m Match) bool { return symbol.EndsWith(m.Entity.Name, written) && v.Within(m.Repos) })
	if at >= 0 {
		return Verdict{Counts: true, Entity: t.Matches[at].Entity}
	}
	own, _ := t.qualifierIn(v)
	return Verdict{Counts: symbol.EndsWith(own, qualifier)}
}

// MatchFor returns the best of an entity's matches in any of some repos, or the one at a place if there is one.
func (t *Target) MatchFor(entity Entity, repos *roaring.Bitmap, at Place) *Match {
	var best *Match
	if e := t.entities[entity]; e != nil {
		for _, m := range e.matches {
			if m.Line == at.Line && m.File.FileID == at.FileID && m.Repos.Intersects(repos) {
				return m
			}
			if best == nil && m.Repos.Intersects(repos) {
				best = m
			}
		}
	}
	return best
}

// Confined returns the files outside which only fragments can use the target, or nil if any file may.
func (t *Target) Confined() []string {
	var paths []string
	for i := range t.Matches {
		m := &t.Matches[i]
		if t.Local == nil && (m.Entity.Path == "" || !m.File.isSource() || m.Flags&symbol.Local == 0 && m.Kind == symbol.Function) {
			return nil
		}
		if !slices.Contains(paths, m.File.Path) {
			paths = append(paths, m.File.Path)
		}
	}
	if t.Everything || !t.Unresolved().IsEmpty() && t.Qualifier != "" {
		return nil
	}
	return paths
}
