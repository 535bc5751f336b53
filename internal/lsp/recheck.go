package lsp

import (
	"context"
	"maps"
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lsp/document"
)

// maxRechecked bounds the files that are resolved again for one answer, since each takes a translation unit.
const maxRechecked = 16

// An occurrence is a name in the text that the user has.
type occurrence struct {
	file          *file
	span          document.Span
	isDeclaration bool
	// Only recheck sets these: the function around a call, the class that lists a base, and what a definition defines.
	caller, derived, defines *declaration
}

type position struct {
	local  string
	offset int
}

func (o *occurrence) position() position { return position{o.file.local, o.span.Start} }

// corrections are what the user's edits change in the index's references to a subject.
type corrections struct {
	// added may repeat some of the index's.
	added []occurrence
	// removed are names that are still there, and now mean something else.
	removed map[position]bool
	// overrides are the new methods that override the subject.
	overrides []declaration
}

// recheck resolves a subject's name where edits may have changed its meaning: in the buffers, and in those files of
// an answer that differ from the index. The subject has some declarations.
func (r *request) recheck(
	ctx context.Context, s *subject, declared []declaration, answer map[string]*file,
) (c corrections, _ error) {
	c.removed = map[position]bool{}
	files, err := r.mayHaveChanged(ctx, s, answer)
	if err != nil {
		return c, err
	}
	rechecked := 0
	for _, f := range files {
		var spans []document.Span
		for offset := range f.text.Occurrences(s.name()) {
			spans = append(spans, f.text.NameAt(offset))
		}
		if rechecked == maxRechecked || !slices.ContainsFunc(spans, f.mayDiffer) {
			continue
		}
		rechecked++
		switch f.syntax() {
		case symbol.CFamily:
			err = r.recheckCxx(ctx, f, spans, declared, &c)
		case symbol.TableGen:
			err = r.recheckTableGen(ctx, f, spans, declared, &c)
		default:
		}
		if err != nil {
			return c, err
		}
	}
	return c, nil
}

// mayHaveChanged lists the subject's file, the other buffers that have its name, and the files of an answer.
func (r *request) mayHaveChanged(ctx context.Context, s *subject, answer map[string]*file) ([]*file, error) {
	files := []*file{s.file}
	if s.targets[0].isLocal {
		return files, nil
	}
	isListed := map[string]bool{s.file.local: true}
	add := func(f *file) {
		if f != nil && !isListed[f.local] {
			isListed[f.local] = true
			files = append(files, f)
		}
	}
	for _, editorPath := range slices.Sorted(maps.Keys(r.buffers)) {
		open := r.buffers[editorPath]
		if _, isInside := r.checkout.RepoPath(open.realPath); !isInside || !open.text.Has(s.name()) {
			continue
		}
		f, err := r.readCompared(ctx, editorPath)
		if err != nil {
			return nil, err
		}
		add(f)
	}
	for _, path := range slices.Sorted(maps.Keys(answer)) {
		add(answer[path])
	}
	for _, m := range s.targets {
		for _, d := range m.added {
			add(d.file)
		}
	}
	return files, nil
}

// recheckCxx resolves some names of a file with the front end.
func (r *request) recheckCxx(
	ctx context.Context, f *file, names []document.Span, declared []declaration, c *corrections,
) error {
	uses, err := r.headers.resolve(ctx, f, names)
	for i := range uses {
		c.classify(r.headers, f, &uses[i], declared)
		c.addOverride(r.headers, f, &uses[i], declared)
	}
	return err
}

// recheckTableGen resolves the new names of a file, and those that the file itself declares.
func (r *request) recheckTableGen(
	ctx context.Context, f *file, names []document.Span, declared []declaration, c *corrections,
) error {
	// The names that mean one of the file's symbols, or none of them, are alike.
	isSubject := map[*symbol.Symbol]bool{}
	isAmongDeclared := func(d declaration) bool {
		return slices.ContainsFunc(declared, func(other declaration) bool { return d.isAt(&other) })
	}
	for _, name := range names {
		own := f.declaredInFile(name)
		if _, isOld := f.toIndex.Offset(name.Start); isOld && own == nil || f.isComment(name.Start) {
			continue
		}
		if _, isKnown := isSubject[own]; !isKnown {
			s, err := r.subjectIn(ctx, f, name.Start)
			if err != nil {
				return err
			}
			meant, err := r.declarations(ctx, s, false)
			if err != nil {
				return err
			}
			isSubject[own] = slices.ContainsFunc(meant, isAmongDeclared)
		}
		if isSubject[own] {
			isDeclaration := isAmongDeclared(declaration{file: f, name: name})
			c.added = append(c.added,
				occurrence{file: f, span: name, isDeclaration: isDeclaration, derived: f.derivedAt(name)})
		}
	}
	return nil
}

func (c *corrections) classify(h *headers, f *file, use *sema.Use, declared []declaration) {
	o := occurrence{file: f, span: f.text.NameAt(int(use.Offset))}
	o.isDeclaration = use.Role == symbol.Definition || use.Role == symbol.Declaration
	isSubject := func(entity *sema.Entity) bool { return entity != nil && h.isDeclaredBy(entity, declared) }
	_, isOld := f.toIndex.Offset(o.span.Start)
	switch {
	case slices.ContainsFunc(use.Entities, isSubject) || isSubject(use.Also):
	case len(use.Entities) == 0 && !isOld && mayReferTo(use, declared):
	case use.Confidence == sema.Resolved && len(use.Entities) > 0 && !o.isDeclaration && f.mayDiffer(o.span):
		c.removed[o.position()] = true
		return
	default:
		return
	}
	switch {
	case use.Access == sema.Call && use.Enclosing != nil && isFunction(use.Enclosing.Kind.String()):
		o.caller = h.definition(use.Enclosing)
	case use.Role == symbol.Derived && use.Enclosing != nil:
		o.derived = h.definition(use.Enclosing)
	case use.Role == symbol.Definition && len(use.Entities) > 0:
		o.defines = h.definition(use.Entities[0])
	}
	c.added = append(c.added, o)
}

// addOverride notes a use that is the new declaration, in its class, of an override.
func (c *corrections) addOverride(h *headers, f *file, use *sema.Use, declared []declaration) {
	_, isOld := f.toIndex.Offset(int(use.Offset))
	if isOld || !use.IsDeclaration() || len(use.Entities) == 0 || !h.overrides(use.Entities[0], declared) {
		return
	}
	sites := prefer(h.declarations(use.Entities[0]), false)
	if len(sites) > 0 && sites[0].isAt(&declaration{file: f, name: f.text.NameAt(int(use.Offset))}) {
		c.overrides = append(c.overrides, sites[0])
	}
}

// isDeclaredBy reports whether an entity is the symbol that has some declarations.
func (h *headers) isDeclaredBy(entity *sema.Entity, declared []declaration) bool {
	// Only these can share a qualified name with others of their kind.
	needsPlace := entity.IsLocal || entity.IsInternal || isFunction(entity.Kind.String())
	return slices.ContainsFunc(declared, func(d declaration) bool {
		if d.Kind == symbol.Record.String() {
			// What TableGen generates has the record's name, in a scope of its own.
			return !entity.IsLocal && entity.OwnName == d.Name
		}
		return slices.ContainsFunc(entity.Sites, func(site sema.Site) bool {
			f := h.files[site.File.Path]
			isThere := f != nil && f.local == d.file.local && d.name.Start <= int(site.Offset) && int(site.Offset) <= d.name.End
			return isThere && site.IsWritten ||
				entity.Name == d.Name && (!site.IsWritten || !needsPlace && entity.Kind.String() == d.Kind)
		})
	})
}

// mayReferTo reports whether a name that the front end did not find could be that of some declarations.
func mayReferTo(use *sema.Use, declared []declaration) bool {
	if len(declared) == 0 {
		return true
	}
	d := &declared[0]
	scope, _ := symbol.Split(d.Name)
	_, searched := symbol.Split(use.Qualifier)
	isMember := d.Kind == symbol.Method.String() || d.Kind == symbol.Field.String()
	if use.IsMember {
		return isMember
	}
	return d.Kind != symbol.Variable.String() && (scope == "" || symbol.EndsWith(scope, searched))
}
