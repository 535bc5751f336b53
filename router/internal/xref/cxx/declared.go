package cxx

import (
	"context"
	"slices"
	"sort"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A site asks what a symbol of an outline declares in some repos.
type site struct {
	def   solve.Def
	repos *roaring.Bitmap
}

func siteOf(d solve.Def, repos *roaring.Bitmap) site {
	return site{d, roaring.And(d.File.Repos, repos)}
}

func (s site) offset(source *token.File) (offset int32, exists bool) {
	start, end := source.Line(s.def.Line)
	offset = start + int32(s.def.Column-1)
	if offset < start || offset >= end {
		return 0, false
	}
	if source.Text[offset] == '~' {
		offset++
	}
	return offset, true
}

// analyzeSites returns the analyses of each site, and reads each file once for all its sites.
// Options are those of a task without a file.
func (r *Resolver) analyzeSites(ctx context.Context, sites []site, options task) ([][]*analysis, error) {
	var tasks []task
	var groups [][]int
	indexes := map[wire.FileID]int{}
	for i, s := range sites {
		at, isKnown := indexes[s.def.File.FileID]
		if !isKnown {
			at = len(tasks)
			indexes[s.def.File.FileID] = at
			t := options
			t.file = new(*s.def.File)
			t.repos = roaring.New()
			t.file.Repos = t.repos
			t.offsets = func(source *sema.Source) []int32 { return offsetsOf(source, sites, groups[at]) }
			tasks = append(tasks, t)
			groups = append(groups, nil)
		}
		tasks[at].repos.Or(s.repos)
		groups[at] = append(groups[at], i)
	}
	results, err := r.analyzeAll(ctx, tasks)
	ofSites := make([][]*analysis, len(sites))
	for at, analyses := range results {
		for _, a := range analyses {
			for _, i := range groups[at] {
				if offset, exists := sites[i].offset(a.source); exists && a.repos.Intersects(sites[i].repos) {
					ofSites[i] = append(ofSites[i], a.narrowed(offset, sites[i].repos))
				}
			}
		}
	}
	return ofSites, err
}

func offsetsOf(source *sema.Source, sites []site, group []int) (offsets []int32) {
	for _, i := range group {
		if offset, exists := sites[i].offset(source.File.File); exists {
			offsets = append(offsets, offset)
		}
	}
	slices.Sort(offsets)
	return slices.Compact(offsets)
}

func (a *analysis) narrowed(offset int32, repos *roaring.Bitmap) *analysis {
	first := sort.Search(len(a.uses), func(i int) bool { return a.uses[i].Offset >= offset })
	end := sort.Search(len(a.uses), func(i int) bool { return a.uses[i].Offset > offset })
	return &analysis{
		repos: roaring.And(a.repos, repos), source: a.source, uses: a.uses[first:end], units: a.units,
	}
}

// declared yields the uses of an analysis that declare something.
func (a *analysis) declared(yield func(*sema.Use) bool) {
	for i := range a.uses {
		if use := &a.uses[i]; use.IsDeclaration() && len(use.Entities) > 0 && !yield(use) {
			return
		}
	}
}
