package cxx

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A Classification adds what is known about a name for which no declaration was found.
type Classification struct {
	solve.Classification
	// IsUndeclared says that the name has no declaration in the translation unit, and is not a member of an object.
	IsUndeclared bool
	// IsOfUndeclaredType says that the name is a member of an object whose type has no declaration there.
	IsOfUndeclaredType bool
	// Qualifier is what stands before an undeclared name.
	Qualifier string
}

// A Subject is what references are asked of.
type Subject struct {
	*solve.MatchSet
	// Qualifier is what the user wrote before the name. It is empty if the matches say all.
	Qualifier string
}

// Classify says how an occurrence relates to a subject in the view's repos.
func (s Subject) Classify(v *solve.View, f *solve.File, o *Occurrence) (best Classification) {
	for i := range o.uses {
		use := &o.uses[i]
		if !use.IsWritten || isAssembly(f.Path) && !isMacroUse(use) && !s.NameOnly {
			continue
		}
		c := s.classifyUse(v, f, use)
		isStronger := c.Resolved && (!best.Resolved || c.Use == sema.Write.String())
		if i == 0 || c.Refers && (!best.Refers || isStronger) {
			best = c
		}
	}
	return best
}

func (s Subject) classifyUse(v *solve.View, f *solve.File, use *sema.Use) (c Classification) {
	c.Role = use.Role
	c.Resolved = use.Confidence == sema.Resolved
	c.Reason = use.Confidence.String()
	access := use.Access
	switch m := s.firstMatch(v, use.Entities); {
	case len(use.Entities) == 0:
		c.IsUndeclared = !use.IsMember && use.Confidence != sema.Dependent
		c.Qualifier = use.Qualifier
		c.IsOfUndeclaredType = use.IsMember && use.Confidence == sema.UnknownType && use.Qualifier != ""
		c.Refers = s.NameOnly || slices.ContainsFunc(s.Matches, func(m solve.Match) bool {
			return m.File.Syntax == symbol.CFamily && mayMean(f, use, &m) && v.Within(m.Repos)
		})
	case m != nil:
		c.Refers = true
		c.Entity = m.Entity
	case s.NameOnly || s.isQualified(use.Entities[0]):
		// Locals would drown a common name's real symbols.
		c.Refers = !use.Entities[0].IsLocal || len(s.Matches) == 0
	default:
		access = s.classifyIndirect(v, use, &c)
	}
	if c.Role == symbol.Reference {
		c.Use = access.String()
	} else if c.Role != symbol.Derived && len(use.Entities) > 0 {
		c.Kind = use.Entities[0].Kind
	}
	return c
}

// classifyIndirect handles a name that means one entity and also involves another.
func (s Subject) classifyIndirect(v *solve.View, use *sema.Use, c *Classification) sema.Access {
	access := use.Access
	m := s.match(v, use.Also)
	switch {
	case m != nil && use.Entities[0].IsSpecialization:
	case m != nil:
		// The class is certain, whichever constructor is called.
		c.Role = symbol.Reference
		c.Resolved = true
		c.Reason = ""
	case use.IsDeclaration():
		c.Role = symbol.Override
		m = s.overridden(v, use.Entities[0])
		if m == nil {
			m = s.perhapsOverridden(v, use.Entities[0])
			c.Resolved = false
			c.Reason = sema.UnknownBase.String()
		}
	default:
		m = s.match(v, use.Constructor)
		access = sema.Call
	}
	if m != nil {
		c.Refers = true
		c.Entity = m.Entity
	}
	return access
}

// isQualified is true for an entity that has the subject's name, though no outline has it.
func (s Subject) isQualified(e *sema.Entity) bool {
	scope, _ := symbol.Split(e.Name)
	return s.Qualifier != "" && !e.IsLocal && symbol.EndsWith(scope, s.Qualifier)
}

func (s Subject) overridden(v *solve.View, e *sema.Entity) *solve.Match {
	for _, base := range e.Overridden {
		if m := s.match(v, base); m != nil {
			return m
		}
		if m := s.overridden(v, base); m != nil {
			return m
		}
	}
	return nil
}

// perhapsOverridden returns a method in a class whose name is that of a base which was not found.
func (s Subject) perhapsOverridden(v *solve.View, e *sema.Entity) *solve.Match {
	for i := 0; i < len(s.Matches) && len(e.UndeclaredBases) > 0; i++ {
		if m := &s.Matches[i]; mayOverride(e, m) && v.Within(m.Repos) {
			return m
		}
	}
	return nil
}

func mayOverride(e *sema.Entity, m *solve.Match) bool {
	isVirtual := m.Flags&symbol.Virtual != 0 || m.Exact != nil && m.Exact.IsVirtual
	return isVirtual && slices.Contains(e.UndeclaredBases, ownerOf(m)) && takes(m, e.MaxArguments)
}

func (s Subject) firstMatch(v *solve.View, entities []*sema.Entity) *solve.Match {
	for _, e := range entities {
		if m := s.match(v, e); m != nil {
			return m
		}
	}
	return nil
}

// match returns the subject's match that stands for an entity, or nil.
func (s Subject) match(v *solve.View, e *sema.Entity) *solve.Match {
	if e == nil {
		return nil
	}
	for _, m := range s.Named(e.Name) {
		if standsFor(m, e) && v.Within(m.Repos) {
			return m
		}
	}
	return nil
}

func standsFor(m *solve.Match, e *sema.Entity) bool {
	if m.Exact != nil {
		return m.Exact.Is(e)
	}
	isInItsFile := func(site sema.Site) bool { return site.File.Path == m.Entity.Path }
	return m.Entity.Name == e.Name && m.File.Syntax == symbol.CFamily && m.Entity.Category == solve.CategoryOf(e.Kind) &&
		(!e.IsLocal || e.Kind == symbol.Class) && (m.Entity.Path == "" || slices.ContainsFunc(e.Sites, isInItsFile))
}

// Enclosing returns the function or variable in whose definition an occurrence stands.
func (o *Occurrence) Enclosing() (solve.Match, bool) {
	use := &o.uses[0]
	if use.Enclosing == nil {
		return solve.Match{}, false
	}
	return o.analysis.matchAt(use.Enclosing, enclosingSite(use, o.analysis.source.Path), sema.Resolved)
}

// enclosingSite returns the declaration that holds a use in a file.
func enclosingSite(use *sema.Use, path string) *sema.Site {
	sites := use.Enclosing.Sites
	site := &sites[0]
	for i := range sites {
		if s := &sites[i]; s.File.Path == path && s.Start <= use.Offset && use.Offset < s.End {
			site = s
		}
	}
	return site
}
