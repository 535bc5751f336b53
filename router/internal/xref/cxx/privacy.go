package cxx

import (
	"context"
	"slices"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A Privacy has the only files that can name something which a source file keeps to itself.
type Privacy struct {
	Paths []string
	// mains has, for a header that sees it only when a source file includes it, the versions of that file.
	mains map[string][]*solve.File
}

// maxPrivateFiles bounds the search for them.
const maxPrivateFiles = 2000

// AddPrivate adds the file of a match, the files that include it, and those that it includes after the match.
func (r *Resolver) AddPrivate(ctx context.Context, p *Privacy, m *solve.Match) error {
	start := *m.File
	start.Repos = m.Repos
	if p.add(start.Path); !Handles(&start) {
		return nil
	}
	if m.Exact == nil || !m.Exact.IsLocal {
		err := r.walkIncludes(ctx, &start, r.Includers, func(f *solve.File, _ int) bool { return p.add(f.Path) })
		if err != nil {
			return err
		}
	}
	return r.walkIncludes(ctx, &start, r.Includes, func(f *solve.File, line int) bool {
		// A local is seen only by a list that its function includes.
		if line > 0 && line < m.Line || m.Exact != nil && m.Exact.IsLocal && !symbol.IsFragment(f.Path) {
			return false
		}
		if p.mains == nil {
			p.mains = map[string][]*solve.File{}
		}
		if !slices.ContainsFunc(p.mains[f.Path], func(main *solve.File) bool { return main.FileID == start.FileID }) {
			p.mains[f.Path] = append(p.mains[f.Path], m.File)
		}
		return p.add(f.Path)
	})
}

func (p *Privacy) add(path string) (hasRoom bool) {
	if !slices.Contains(p.Paths, path) {
		p.Paths = append(p.Paths, path)
	}
	return len(p.Paths) < maxPrivateFiles
}

// walkIncludes follows edges while visit says so. It gives visit the line of an edge of the start, and else zero.
func (r *Resolver) walkIncludes(
	ctx context.Context, start *solve.File, edgesOf func(context.Context, *solve.File) ([]IncludeEdge, error),
	visit func(f *solve.File, line int) bool,
) error {
	seen := map[wire.FileID]bool{start.FileID: true}
	for queue := []*solve.File{start}; len(queue) > 0; queue = queue[1:] {
		edges, err := edgesOf(ctx, queue[0])
		if err != nil {
			return err
		}
		for _, edge := range edges {
			if queue[0] != start {
				edge.Line = 0
			}
			if edge.Other != nil && !seen[edge.Other.FileID] && visit(edge.Other, edge.Line) {
				seen[edge.Other.FileID] = true
				queue = append(queue, edge.Other)
			}
		}
	}
	return nil
}
