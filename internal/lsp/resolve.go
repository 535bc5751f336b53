package lsp

import (
	"context"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lsp/document"
	"github.com/tine-search/tine/internal/lsp/retry"
)

const (
	// maxTargets bounds the candidates of a guess.
	maxTargets = 8
	// maxSites bounds the declarations of an entity that are sought in the index. A namespace has one in every header.
	maxSites = 4
)

// resolveCxx runs the front end on the local text. Where that can only guess, it keeps what the diff has given.
func (r *request) resolveCxx(ctx context.Context, s *subject) error {
	uses, err := r.headers.resolve(ctx, s.file, []document.Span{s.span})
	if err != nil || len(uses) == 0 {
		return err
	}
	use := &uses[0]
	isDeclared := len(use.Entities) > 0 && !use.Entities[0].IsFallback
	line := s.file.text.LineOf(s.span.Start)
	isCertain := isDeclared && use.Confidence == sema.Resolved
	if !isCertain && len(s.targets) > 0 && (!isDeclared || !s.file.toIndex.Changes(line, line)) {
		return nil
	}
	s.targets = nil
	s.guess = use.Confidence.String()
	switch {
	case !isDeclared && len(use.Entities) > 0:
		return r.resolveByName(ctx, s, use.Entities[0].Name)
	case !isDeclared:
		return r.resolveByName(ctx, s, symbol.Join(use.Qualifier, use.Name), use.Name)
	}
	for _, entity := range use.Entities[:min(len(use.Entities), maxTargets)] {
		m, err := r.targetOfEntity(ctx, entity)
		if err != nil {
			return err
		}
		s.targets = append(s.targets, m)
	}
	return nil
}

func (r *request) targetOfEntity(ctx context.Context, entity *sema.Entity) (target, error) {
	declared := r.headers.declarations(entity)
	if entity.IsLocal {
		return target{added: declared, isLocal: true}, nil
	}
	m, err := r.targetOf(ctx, declared[:min(len(declared), maxSites)])
	if m.isIndexed() && !entity.Sites[0].IsWritten {
		// Its place is that of the macro which made it.
		m.query = api.Subject{Repo: r.checkout.Repo, Symbol: "::" + entity.Name}
	}
	return m, err
}

// targetOf finds a symbol in the index by the first of its local declarations that is there too.
func (r *request) targetOf(ctx context.Context, declared []declaration) (m target, _ error) {
	for _, d := range declared {
		if err := r.compare(ctx, d.file); err != nil {
			return m, err
		}
		if place, isOld := r.placeOf(d.file, d.name.Start); !isOld {
			m.added = append(m.added, d)
		} else if !m.isIndexed() {
			m.query = place
		}
	}
	return m, nil
}

// declaredInFile returns the symbol of a TableGen file that a name in it means, or nil.
func (f *file) declaredInFile(name document.Span) (declared *symbol.Symbol) {
	line := f.text.LineOf(name.Start) + 1
	for i, own := range f.symbols() {
		if own.Name != f.text.Slice(name) {
			continue
		}
		isBound := own.Flags&symbol.Bound != 0
		switch {
		case f.text.OffsetOfPlace(own.Line, own.Column) == name.Start:
			return &f.symbols()[i]
		case isBound && own.FirstLine <= line && line <= own.LastLine, !isBound && own.Scope == "" && declared == nil:
			declared = &f.symbols()[i]
		}
	}
	return declared
}

// resolveByOutline is for TableGen, whose names seldom depend on more than their file and its folder.
func (r *request) resolveByOutline(ctx context.Context, s *subject) error {
	f := s.file
	if declared := f.declaredInFile(s.span); declared != nil {
		m, err := r.targetOf(ctx, []declaration{f.declarationOf(declared)})
		m.isLocal = declared.Flags&symbol.Bound != 0
		s.targets = []target{m}
		return err
	}
	if len(s.targets) > 0 {
		return nil
	}
	if place, isUsed := r.nearestOldUse(s); isUsed {
		s.targets = []target{{query: place}}
		return nil
	}
	return r.resolveByName(ctx, s, s.name())
}

// nearestOldUse returns the nearest occurrence of a subject's name in its file that the index has too.
func (r *request) nearestOldUse(s *subject) (nearest api.Subject, isUsed bool) {
	minDistance := len(s.file.text.Content)
	for offset := range s.file.text.Occurrences(s.name()) {
		distance := max(offset-s.span.Start, s.span.Start-offset)
		if place, isOld := r.placeOf(s.file, offset); isOld && distance < minDistance && !s.file.isComment(offset) &&
			s.file.declaredInFile(s.file.text.NameAt(offset)) == nil {
			nearest, isUsed = place, true
			minDistance = distance
		}
	}
	return nearest, isUsed
}

// resolveByName takes the first of some names that the repo declares.
func (r *request) resolveByName(ctx context.Context, s *subject, names ...string) error {
	for _, name := range slices.Compact(names) {
		m := target{query: api.Subject{Repo: r.checkout.Repo, Symbol: name}}
		found, err := retry.Call(ctx, r.client.Definition, &api.DefinitionRequest{
			At: r.at, Subject: m.query, ListPaging: api.ListPaging{Limit: maxDeclarations},
		})
		if err != nil {
			return err
		}
		symbols := slices.DeleteFunc(found.Symbols, func(found api.Symbol) bool { return !s.file.mayUse(&found) })
		if len(symbols) == 0 {
			continue
		}
		if record := nearestRecord(symbols, name, s.file.path); record != nil && s.file.syntax() == symbol.TableGen {
			m.query = api.Subject{Repo: r.checkout.Repo, Path: record.Raw(), Line: record.Line, Column: record.Column}
		}
		s.guess = "it is newly typed, and was found by its name"
		s.targets = []target{m}
		break
	}
	return nil
}

// nearestRecord picks among the targets that use one name in TableGen: the one nearest to the file.
// It returns nil if there is none, or if the name is pasted together and so is not written at its place.
func nearestRecord(symbols []api.Symbol, name, from string) (nearest *api.Symbol) {
	maxShared := -1
	for i, s := range symbols {
		shared := 0
		for shared < min(len(from), len(s.Path)) && from[shared] == s.Path[shared] {
			shared++
		}
		shared = strings.Count(from[:shared], "/")
		if detect.SyntaxOf(s.Language) == symbol.TableGen && shared > maxShared {
			nearest, maxShared = &symbols[i], shared
		}
	}
	if nearest == nil || !strings.HasPrefix(nearest.Text[min(max(nearest.Column-1, 0), len(nearest.Text)):], name) {
		return nil
	}
	return nearest
}
