package cxx

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A Candidate is some lines of a file on which any of some names is written.
type Candidate struct {
	File  *solve.File
	Repos *roaring.Bitmap
	Lines []*wire.Line
}

// An Occurrence is one name on a candidate's line, with all that the front end made of it.
type Occurrence struct {
	Name         string
	Line, Column int

	uses     []sema.Use
	analysis *analysis
}

// A Partition has the occurrences of a candidate in some of its repos.
type Partition struct {
	Repos       *roaring.Bitmap
	Occurrences []Occurrence
}

// A Search says what the candidates are searched for.
type Search struct {
	Names []string
	// Subjects are all that the names are asked about. They let the front end skip files that cannot see them.
	Subjects []*solve.MatchSet
	Privacy  *Privacy
}

// options returns what all the tasks of the search have in common.
func (s *Search) options() (t task) {
	needsDeclaration := true
	for _, subject := range s.Subjects {
		needsDeclaration = needsDeclaration && !subject.NameOnly && len(subject.Matches) > 0
		for i := range subject.Matches {
			m := &subject.Matches[i]
			// Any other name can be declared again, or used without a declaration, wherever it is needed.
			needsDeclaration = needsDeclaration && (m.Kind == symbol.Method || m.Kind == symbol.Field)
			t.query.Requires = append(t.query.Requires, path.Base(m.File.Path))
			t.owners = append(t.owners, ownerOf(m))
			t.query.FindsConstructors = t.query.FindsConstructors || isConstructor(m)
		}
	}
	slices.Sort(t.query.Requires)
	slices.Sort(t.owners)
	if t.query.Requires, t.owners = slices.Compact(t.query.Requires), slices.Compact(t.owners); !needsDeclaration {
		t.query.Requires, t.owners = nil, nil
	}
	return t
}

// ownerOf returns the last part of a match's scope.
func ownerOf(m *solve.Match) string {
	scope, _ := symbol.Split(m.Entity.Name)
	_, owner := symbol.Split(scope)
	return owner
}

func isConstructor(m *solve.Match) bool {
	return m.Name == ownerOf(m) && m.Entity.Category == symbol.Other && m.File.Syntax == symbol.CFamily
}

// Analyze resolves the names of some candidates. For each it returns partitions of its repos.
func (r *Resolver) Analyze(ctx context.Context, search Search, candidates []Candidate) ([][]Partition, error) {
	var tasks []task
	var owners []int
	options := search.options()
	for i, c := range candidates {
		t := options
		t.file, t.repos = c.File, c.Repos
		t.offsets = func(source *sema.Source) []int32 { return offsetsOn(source, c.Lines, search.Names) }
		for _, main := range search.Privacy.mainsOf(c.File.Path) {
			within := t
			within.main, within.repos = main, roaring.And(t.repos, main.Repos)
			t.repos = roaring.AndNot(t.repos, main.Repos)
			tasks, owners = append(tasks, within), append(owners, i)
		}
		tasks, owners = append(tasks, t), append(owners, i)
	}
	results, err := r.analyzeAll(ctx, tasks)
	partitions := make([][]Partition, len(candidates))
	for i, analyses := range results {
		for _, a := range analyses {
			partitions[owners[i]] = append(partitions[owners[i]], Partition{a.repos, a.occurrences(search.Names)})
		}
	}
	return partitions, err
}

func (p *Privacy) mainsOf(path string) []*solve.File {
	if p == nil {
		return nil
	}
	return p.mains[path]
}

// offsetsOn takes the shard's word for where the names are, unless it showed a line only in part or with bytes replaced.
func offsetsOn(source *sema.Source, lines []*wire.Line, names []string) (offsets []int32) {
	for _, line := range lines {
		start, end := source.Line(line.Number)
		if strings.TrimRight(source.Text[start:end], "\r\n") == line.Text {
			for _, match := range line.Ranges {
				offsets = append(offsets, start+int32(match[0]))
			}
			continue
		}
		for _, offset := range source.Names(start, end) {
			if slices.Contains(names, source.Text[offset:token.WordEnd(source.Text, int(offset))]) {
				offsets = append(offsets, offset)
			}
		}
	}
	for i, offset := range offsets {
		if source.Text[offset] == '~' {
			offsets[i]++
		}
	}
	return offsets
}

func (a *analysis) occurrences(names []string) (occurrences []Occurrence) {
	for start, end := 0, 0; start < len(a.uses); start = end {
		first := &a.uses[start]
		for end = start + 1; end < len(a.uses) && a.uses[end].Offset == first.Offset; {
			end++
		}
		o := Occurrence{Name: first.Name, uses: a.uses[start:end], analysis: a}
		o.Line, o.Column = a.source.Position(first.Offset)
		if !slices.Contains(names, o.Name) {
			// The name of a destructor is that of its class too, and a list's argument may make another name.
			o.Name = a.source.Text[first.Offset:token.WordEnd(a.source.Text, int(first.Offset))]
		} else if strings.HasPrefix(o.Name, "~") {
			o.Column--
		}
		occurrences = append(occurrences, o)
	}
	return occurrences
}

// A Classification adds what is known about a name for which no declaration was found.
type Classification struct {
	solve.Classification
	// IsUndeclared says that the name has no declaration in the translation unit, and is not a member of an object.
	IsUndeclared bool
	// Qualifier is what stands before such a name.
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
		if i == 0 || c.Refers && (!best.Refers || c.Resolved && !best.Resolved || c.Resolved && c.Use == sema.Write.String()) {
			best = c
		}
	}
	return best
}

func (s Subject) classifyUse(v *solve.View, f *solve.File, use *sema.Use) (c Classification) {
	c.Role, c.Resolved, c.Reason = use.Role, use.Confidence == sema.Resolved, use.Confidence.String()
	access := use.Access
	switch m := s.firstMatch(v, use.Entities); {
	case len(use.Entities) == 0:
		c.IsUndeclared, c.Qualifier = !use.IsMember && use.Confidence != sema.Dependent, use.Qualifier
		c.Refers = s.NameOnly || slices.ContainsFunc(s.Matches, func(m solve.Match) bool {
			return m.File.Syntax == symbol.CFamily && mayMean(f, use, &m) && v.Within(m.Repos)
		})
	case m != nil:
		c.Refers, c.Entity = true, m.Entity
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
		c.Role, c.Resolved, c.Reason = symbol.Reference, true, ""
	case use.IsDeclaration():
		if m, c.Role = s.overridden(v, use.Entities[0]), symbol.Override; m == nil {
			m, c.Resolved, c.Reason = s.perhapsOverridden(v, use.Entities[0]), false, sema.UnknownBase.String()
		}
	default:
		m, access = s.match(v, use.Constructor), sema.Call
	}
	if m != nil {
		c.Refers, c.Entity = true, m.Entity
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
	e := o.uses[0].Enclosing
	if e == nil {
		return solve.Match{}, false
	}
	offset := o.uses[0].Offset
	site := &e.Sites[0]
	for i := range e.Sites {
		if s := &e.Sites[i]; s.File.Path == o.analysis.source.Path && s.Start <= offset && offset < s.End {
			site = s
		}
	}
	return o.analysis.matchAt(e, site, sema.Resolved)
}
