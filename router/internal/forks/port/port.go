// Package port finds what some code uses that changes between two releases.
//
// It checks each translation unit of the code twice with the C++ front end: among the base's headers, and among those
// of the release to move to. A check that holds the first time and fails the second is a break. The front end's own
// mistakes mostly happen both times, and so cancel out.
package port

import (
	"context"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/router/internal/parallel"
	"github.com/tine-search/tine/router/internal/xref/cxx"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// MaxFiles bounds the C and C++ files of your code.
const MaxFiles = 10_000

// A Job is one question, with the means to read its three repos.
type Job struct {
	Repo, Base, Onto *catalog.Repo
	// Files are those of Repo that have your code, by path.
	Files []*solve.File
	// AddedLinesOnly says that of a file which Base has too, only the lines that Repo adds are yours.
	AddedLinesOnly bool

	Source cxx.Source
	Index  *solve.Index
	Cache  *cxx.Cache
	// View identifies the generation and the question.
	View wire.Hash
}

// A run is the state of one job.
type run struct {
	*Job
	overlay  *overlay
	resolver *cxx.Resolver
	tracer   *tracer
	changes  *changeSet
	done     atomic.Int64

	mu sync.Mutex
	// includers has, for a header of yours, the source file in whose translation unit it is to be checked.
	includers map[*ownFile]*ownFile
	checked   map[*ownFile]bool
}

// Run answers a job, but for the coverage and paging.
func Run(ctx context.Context, job *Job) (*api.Port, error) {
	r := &run{
		Job: job, overlay: newOverlay(job), changes: newChangeSet(),
		includers: map[*ownFile]*ownFile{}, checked: map[*ownFile]bool{},
	}
	r.resolver = cxx.NewResolver(job.Index, r.overlay, job.Cache, job.View)
	r.tracer = newTracer(job, r.resolver, r.overlay)
	if err := r.overlay.addFiles(ctx); err != nil {
		return nil, err
	}
	if err := r.checkAll(ctx, r.sourceUnits()); err != nil {
		return nil, err
	}
	if err := r.checkAll(ctx, r.headerUnits()); err != nil {
		return nil, err
	}
	for _, f := range r.overlay.files {
		if !r.checked[f] {
			r.changes.note(notRead, f.Path)
		}
	}
	answer := &api.Port{Repo: job.Repo.Name, Base: job.Base.Name, Onto: job.Onto.Name, Files: len(r.checked)}
	if len(job.Files) == 0 && job.AddedLinesOnly {
		answer.Notes = []string{fmt.Sprintf(
			"Nothing was checked, as %s adds no lines of C or C++ to %s. Select your code with a filter such as path:.",
			job.Repo.Name, job.Base.Name)}
	} else if job.Base.ID == job.Onto.ID {
		answer.Notes = []string{fmt.Sprintf(
			"Nothing can change, as %s is the base too. Name the release that your code is written for as the base.",
			job.Onto.Name)}
	}
	return answer, r.changes.fill(ctx, answer, job.Index)
}

// A unit is a translation unit, with those of your files that are checked in it.
type unit struct {
	main  *ownFile
	files []*ownFile
}

// sourceUnits has each source file, with the header that is named after it.
func (r *run) sourceUnits() (units []unit) {
	taken := map[*ownFile]bool{}
	for _, f := range r.overlay.files {
		if !symbol.IsSource(f.Path) {
			continue
		}
		u := unit{main: f, files: []*ownFile{f}}
		if header := r.overlay.byPath[strings.TrimSuffix(f.Path, path.Ext(f.Path))+".h"]; header != nil && !taken[header] {
			taken[header] = true
			u.files = append(u.files, header)
		}
		units = append(units, u)
	}
	return units
}

// headerUnits reads a header in a source file that includes it, since it may rely on that file's other includes.
func (r *run) headerUnits() (units []unit) {
	indexes := map[*ownFile]int{}
	for _, f := range r.overlay.files {
		main := r.includers[f]
		switch {
		case r.checked[f] || symbol.IsSource(f.Path) || main == nil && symbol.IsFragment(f.Path):
			continue
		case main == nil:
			main = f
		}
		if _, isKnown := indexes[main]; !isKnown {
			indexes[main] = len(units)
			units = append(units, unit{main: main})
		}
		units[indexes[main]].files = append(units[indexes[main]].files, f)
	}
	return units
}

func (r *run) checkAll(ctx context.Context, units []unit) error {
	return parallel.For(ctx, len(units), runtime.GOMAXPROCS(0), func(i int) error { return r.check(ctx, units[i]) })
}

func (r *run) check(ctx context.Context, u unit) error {
	ids := make([]wire.FileID, len(u.files))
	for i, f := range u.files {
		ids[i] = f.FileID
	}
	sources, err := r.resolver.Sources(ctx, ids...)
	if err != nil || slices.Contains(sources, nil) {
		return err
	}
	first := cxx.CheckRequest{Repo: before, Earlier: before, Main: u.main.FileID, Offsets: map[wire.FileID][]int32{}}
	second := cxx.CheckRequest{Repo: after, Earlier: before, Main: u.main.after, Offsets: map[wire.FileID][]int32{}}
	for i, f := range u.files {
		first.Offsets[f.FileID], second.Offsets[f.after] = f.names(sources[i])
	}
	old, err := r.resolver.Check(ctx, first)
	if old == nil {
		return err
	}
	current, err := r.resolver.Check(ctx, second)
	if current == nil {
		return err
	}
	r.noteIncluder(u.main, old)
	for i, f := range u.files {
		c := comparison{
			run: r, file: f, source: sources[i], oldUnit: old, newUnit: current,
			old: old.Files[f.Path], current: current.Files[f.after.Path],
		}
		if c.old == nil || c.current == nil {
			continue
		}
		if err := c.compare(ctx); err != nil {
			return fmt.Errorf("comparing %s: %w", f.Path, err)
		}
		r.markChecked(ctx, f, old.IsCut || current.IsCut)
	}
	return nil
}

func (r *run) markChecked(ctx context.Context, f *ownFile, isCut bool) {
	if isCut {
		r.changes.note(cutShort, f.Path)
	}
	api.ReportProgress(ctx, "checking your files", int(r.done.Add(1)), len(r.overlay.files))
	r.mu.Lock()
	defer r.mu.Unlock()
	r.checked[f] = true
}

// noteIncluder keeps the first source file by path, so that the order in which the workers finish does not matter.
func (r *run) noteIncluder(main *ownFile, report *sema.Report) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for included := range report.Paths {
		if f := r.overlay.byPath[included]; f != nil && (r.includers[f] == nil || main.Path < r.includers[f].Path) {
			r.includers[f] = main
		}
	}
}
