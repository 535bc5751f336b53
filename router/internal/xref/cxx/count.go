package cxx

import (
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// namesPerFile is how many of a file's names are counted, evenly spread, so that no large file outweighs the rest.
const namesPerFile = 200

// A Count says how the names of one file resolve in one repo.
type Count struct {
	Repo                                    uint32
	Resolved, External, Guessed, Unresolved int
	Reasons                                 map[string]int
	// MissingHeaders are those that the translation unit includes and the repos lack, but for the system's.
	MissingHeaders []string
}

// CountNames resolves a sample of the uses of names in some files.
func (r *Resolver) CountNames(ctx context.Context, files []*solve.File) (counts []Count, _ error) {
	tasks := make([]task, len(files))
	for i, f := range files {
		tasks[i] = task{file: f, repos: f.Repos, offsets: sampleNames}
	}
	results, err := r.analyzeAll(ctx, tasks)
	if err != nil {
		return nil, err
	}
	analyses := slices.Concat(results...)
	var undeclared []wire.Lookup
	for _, a := range analyses {
		for i := range a.uses {
			if mayBeOfSystem(&a.uses[i]) {
				undeclared = append(undeclared, wire.Lookup{Name: a.uses[i].Name})
			}
		}
	}
	found, err := r.index.Lookup(ctx, undeclared...)
	if err != nil {
		return nil, err
	}
	declaring := map[string]*roaring.Bitmap{}
	for i, lookup := range undeclared {
		declaring[lookup.Name] = roaring.New()
		for _, d := range found[i] {
			if d.File.Syntax == symbol.CFamily && !d.File.Test && d.Flags&symbol.Hint == 0 && d.Scope == "" {
				declaring[lookup.Name].Or(d.File.Repos)
			}
		}
	}
	for _, a := range analyses {
		for _, repo := range a.repos.ToArray() {
			counts = append(counts, a.count(repo, declaring))
		}
	}
	return counts, nil
}

// mayBeOfSystem is true for a name such as printf, which is the system's if the repo declares it nowhere.
func mayBeOfSystem(use *sema.Use) bool {
	return len(use.Entities) == 0 && use.Confidence == sema.NotDeclared && use.Qualifier == "" && !use.IsMember
}

func isOfStandardLibrary(use *sema.Use) bool {
	outermost, _, _ := strings.Cut(use.Qualifier, "::")
	return use.IsInProfile || outermost == "std" || len(use.Entities) > 0 && use.Entities[0].IsFallback
}

func sampleNames(source *sema.Source) (sample []int32) {
	const maxBytes = 4 << 20
	names := source.Names(0, int32(min(len(source.Text), maxBytes)))
	for i := range min(len(names), namesPerFile) {
		sample = append(sample, names[i*len(names)/min(len(names), namesPerFile)])
	}
	return sample
}

func (a *analysis) count(repo uint32, declaring map[string]*roaring.Bitmap) Count {
	c := Count{Repo: repo, Reasons: map[string]int{}}
	for i := range a.uses {
		use := &a.uses[i]
		isRepeat := i > 0 && use.Offset == a.uses[i-1].Offset
		// A declaration cannot fail, and a macro's body has no meaning until it is used.
		if isRepeat || use.IsDeclaration() || use.Confidence == sema.MacroBody || use.IsInCondition {
			continue
		}
		switch {
		case isOfStandardLibrary(use) || mayBeOfSystem(use) && !declaring[use.Name].Contains(repo):
			c.External++
			continue
		case use.Confidence == sema.Resolved:
			c.Resolved++
			continue
		case len(use.Entities) > 0:
			c.Guessed++
		default:
			c.Unresolved++
		}
		c.Reasons[use.Confidence.String()]++
	}
	if len(a.units) > 0 {
		for _, name := range a.units[0].lacking {
			if !slices.Contains(c.MissingHeaders, name) {
				c.MissingHeaders = append(c.MissingHeaders, name)
			}
		}
	}
	return c
}
