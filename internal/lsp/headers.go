package lsp

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/internal/lang/cxx/include"
	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/profile"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lsp/document"
)

// headers is the sema.Environment of one request. It finds a header as Tine does, and reads it as the user has it.
type headers struct {
	r *request
	// files and sources are by the repo's path.
	files   map[string]*file
	sources map[string]*sema.Source
	// found has nil for a header that is missing. wanted are the includes that Fetch is to find.
	found  map[include.Request]*sema.Source
	wanted []include.Request
}

func newHeaders(r *request) *headers {
	return &headers{
		r: r, files: map[string]*file{}, sources: map[string]*sema.Source{}, found: map[include.Request]*sema.Source{},
	}
}

// resolve runs the front end on a file, for the names that start within some ascending spans.
func (h *headers) resolve(ctx context.Context, f *file, spans []document.Span) ([]sema.Use, error) {
	main := h.add(f)
	var offsets []int32
	for _, span := range spans {
		offsets = append(offsets, main.Names(int32(span.Start), int32(span.End))...)
	}
	if len(offsets) == 0 {
		return nil, nil
	}
	uses, err := sema.Resolve(ctx, h, sema.Query{Main: main, File: main, Offsets: offsets, OnlyWritten: true})
	return slices.CompactFunc(uses, func(a, b sema.Use) bool { return a.Offset == b.Offset }), err
}

// declarations returns the sites of an entity that are in files, a definition first.
func (h *headers) declarations(entity *sema.Entity) (declared []declaration) {
	for i, site := range entity.Sites {
		if f := h.files[site.File.Path]; f != nil {
			declared = append(declared, f.declarationAt(entity, &entity.Sites[i]))
		}
	}
	return declared
}

// definition returns the first of an entity's declarations, or nil.
func (h *headers) definition(entity *sema.Entity) *declaration {
	if declared := h.declarations(entity); len(declared) > 0 {
		return &declared[0]
	}
	return nil
}

func (h *headers) add(f *file) *sema.Source {
	source, _ := h.r.caches.sources.Get(f.local)
	if source == nil || source.Path != f.path || source.Text != f.text.Content {
		source = sema.NewSource(f.path, f.text.Content)
		h.r.caches.sources.Add(f.local, source, len(source.Text))
	}
	h.files[f.path] = f
	h.sources[f.path] = source
	return source
}

func requestOf(from string, inc preprocess.Include) include.Request {
	return include.Request{From: from, Name: inc.Name, Angled: inc.Angled, IsSystem: profile.IsSystemHeader(inc.Name)}
}

// Find is part of sema.Environment.
func (h *headers) Find(from *preprocess.File, inc preprocess.Include) (header *sema.Source, isAmbiguous bool) {
	request := requestOf(from.Path, inc)
	header, isKnown := h.found[request]
	if !isKnown {
		h.wanted = append(h.wanted, request)
	}
	return header, false
}

// Fetch is part of sema.Environment. It goes on to what the headers include, as each call costs a preprocessing.
func (h *headers) Fetch(ctx context.Context) (fetched bool, _ error) {
	for len(h.wanted) > 0 {
		fetched = true
		level := h.wanted
		h.wanted = nil
		paths, err := h.r.findHeaders(ctx, level)
		if err != nil {
			return false, err
		}
		if err := h.load(ctx, paths); err != nil {
			return false, err
		}
		for i, request := range level {
			if h.found[request] = h.sources[paths[i]]; h.found[request] == nil {
				h.found[request] = h.standIn(request.Name)
			}
		}
	}
	return fetched, nil
}

// load reads the files that are not at hand yet, and asks for what they include.
func (h *headers) load(ctx context.Context, paths []string) error {
	paths = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(paths))), func(path string) bool {
		return path == "" || h.files[path] != nil
	})
	files := make([]*file, len(paths))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentFiles)
	for i := range paths {
		group.Go(func() (err error) {
			files[i], err = h.r.open(ctx, paths[i])
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, f := range files {
		if f != nil {
			h.wantIncludesOf(f)
		}
	}
	return nil
}

func (h *headers) wantIncludesOf(f *file) {
	for _, inc := range h.add(f).Includes() {
		h.wanted = append(h.wanted, requestOf(f.path, inc))
	}
}

// preloadHeaders fills the caches with the headers of a file, if it differs from the index and so needs them.
func (r *request) preloadHeaders(ctx context.Context, editorPath string) error {
	if err := r.begin(ctx, editorPath); err != nil {
		return err
	}
	f, err := r.readCompared(ctx, editorPath)
	if err == nil && f.syntax() == symbol.CFamily && !f.toIndex.IsIdentity() {
		r.headers.wantIncludesOf(f)
		_, err = r.headers.Fetch(ctx)
	}
	return err
}

// standIn returns the profile's stub for a missing header, or nil.
func (h *headers) standIn(name string) *sema.Source {
	stub, hasStub := profile.Fallback(name)
	if hasStub && h.sources[stub.Path] == nil {
		h.sources[stub.Path] = stub.Source()
	}
	return h.sources[stub.Path]
}

// Reserve is part of sema.Environment. One user's requests need not take turns.
func (*headers) Reserve(context.Context) {}

// Prelude is part of sema.Environment.
func (*headers) Prelude(language parser.Language) []*sema.Source { return profile.Prelude(language) }
