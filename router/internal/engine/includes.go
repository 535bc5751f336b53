package engine

import (
	"context"
	"fmt"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/xref/cxx"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// Includes returns the files that include one, or that it includes. Each is listed once, at its least depth.
func (e *Engine) Includes(ctx context.Context, request *api.IncludesRequest) (*api.Includes, error) {
	question := fmt.Sprintf("includes %q %q", request.Repo, request.Path)
	page, err := newTreePage(request.At, question, request.Direction, request.Depth, request.Limit, request.Cursor)
	if err != nil {
		return nil, err
	}
	scoped, err := e.beginRepo(ctx, page.at, request.Repo)
	if err != nil {
		return nil, err
	}
	r := e.newResolver(scoped)
	start, err := r.fileAt(ctx, request.Repo, request.Path)
	if err != nil {
		return nil, err
	}
	walk := includeWalk{
		Resolver: r.index.Cxx, page: page, files: []api.Include{},
		seen: map[string]bool{start.Path: true}, missing: map[string]bool{},
	}
	level := []*solve.File{start}
	for depth := 0; len(level) > 0 && page.expands(depth, len(walk.files)); depth++ {
		if level, err = walk.next(ctx, level, depth); err != nil {
			return nil, err
		}
	}
	answer := &api.Includes{Coverage: r.Coverage()}
	from, to, next := page.cut(len(walk.files), answer.Coverage)
	answer.Files = walk.files[from:to]
	answer.Next = next
	return answer, nil
}

type includeWalk struct {
	*cxx.Resolver
	page  *treePage
	files []api.Include
	// seen has paths, and missing has the names of headers that the repo lacks.
	seen, missing map[string]bool
}

// next lists the files one step from those of a level, and returns them.
func (w *includeWalk) next(ctx context.Context, level []*solve.File, depth int) (next []*solve.File, err error) {
	const batch = 100
	edgesOf := w.Includers
	if w.page.isOutward {
		edgesOf = w.Includes
	}
	for i, from := range level {
		if !w.page.expands(depth, len(w.files)) {
			break
		}
		if !w.page.isOutward && i%batch == 0 {
			err = w.FetchIncluders(ctx, pathsOf(level[i:min(i+batch, len(level))])...)
		}
		var edges []cxx.IncludeEdge
		if err == nil {
			edges, err = edgesOf(ctx, from)
		}
		if err != nil {
			return nil, err
		}
		for _, edge := range edges {
			if w.add(edge, from, depth+1) && edge.Other != nil {
				next = append(next, edge.Other)
			}
		}
	}
	return next, nil
}

func (w *includeWalk) add(edge cxx.IncludeEdge, from *solve.File, depth int) (isNew bool) {
	path := edge.Name
	seen := w.missing
	if edge.Other != nil {
		path = edge.Other.Path
		seen = w.seen
	}
	if seen[path] {
		return false
	}
	seen[path] = true
	w.files = append(w.files, api.Include{
		FilePath: api.NewFilePath(path), Line: edge.Line, Depth: depth, From: from.Path, Name: edge.Name,
		Missing: edge.Other == nil,
	})
	return true
}

func pathsOf(files []*solve.File) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path
	}
	return paths
}
