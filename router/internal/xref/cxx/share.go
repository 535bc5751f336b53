package cxx

// Forks differ in a few headers, and most answers have nothing to do with those. This file finds the forks that can
// share an answer which was worked out for one of them.

import (
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/headerdiff"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/profile"
)

// The versions of a header are compared in batches that grow from minComparisons to maxComparisons.
const (
	minComparisons = 8
	maxComparisons = 128
)

// A comparison is what is known of how the other versions of a header differ from one. It is never modified.
// It sums them up, so a translation unit takes no longer for each fork that only moves some lines.
type comparison struct {
	// similar are the repos that mean the same path, but for those whose version is known to differ too much.
	similar *roaring.Bitmap
	// pending are the repos whose version has not been compared yet, or nil.
	pending *roaring.Bitmap
	edited  []editedVersion
}

type editedVersion struct {
	*headerdiff.Diff
	repos *roaring.Bitmap
}

func isSubset(a, b *roaring.Bitmap) bool { return a.AndCardinality(b) == a.GetCardinality() }

func (u *usedHeader) isOtherVersion(c *choice) bool {
	return c != u.choice && c.file.Path == u.choice.file.Path && c.isAmbiguous == u.choice.isAmbiguous
}

func (u *usedHeader) comparison() *comparison {
	if known := u.choice.comparison.Load(); known != nil {
		return known
	}
	c := &comparison{similar: u.choice.repos}
	var others []*roaring.Bitmap
	for i := range u.choices {
		if u.isOtherVersion(&u.choices[i]) {
			others = append(others, u.choices[i].repos)
		}
	}
	if len(others) > 0 {
		c.pending = roaring.FastOr(others...)
		c.similar = roaring.Or(c.similar, c.pending)
		c.similar.RunOptimize()
	}
	u.choice.comparison.CompareAndSwap(nil, c)
	return c
}

// keepOnly narrows the agreeing repos.
func (e *environment) keepOnly(repos *roaring.Bitmap) {
	if !isSubset(e.agreeing, repos) {
		e.agreeing.And(repos)
	}
}

func (e *environment) isAlone() bool { return e.agreeing.GetCardinality() == 1 }

// narrow leaves, of the agreeing repos, those whose headers differ only in ways that cannot bear on an answer.
func (e *environment) narrow(ctx context.Context, footprint *sema.Footprint) error {
	// What is known comes first, since it may save fetching other versions.
	var unsettled []*usedHeader
	for i := 0; i < len(e.used) && !e.isAlone(); i++ {
		switch u := &e.used[i]; {
		case u.choice == nil:
			if e.agreeing.Intersects(u.repos) {
				e.agreeing.AndNot(u.repos)
			}
		case u.source == nil || e.own[u.source.Path] != nil:
			e.keepOnly(u.choice.repos)
		default:
			c := u.comparison()
			e.keepOnly(c.similar)
			e.dropEdited(u, c.edited, footprint)
			if c.pending != nil && e.agreeing.Intersects(c.pending) {
				unsettled = append(unsettled, u)
			}
			u.compared = c
		}
	}
	for _, u := range unsettled {
		if err := e.settle(ctx, u, footprint); err != nil {
			return err
		}
	}
	return nil
}

func (e *environment) dropEdited(u *usedHeader, versions []editedVersion, footprint *sema.Footprint) {
	for _, version := range versions {
		if e.agreeing.Intersects(version.repos) && footprint.Feels(u.source, version.Diff) {
			e.agreeing.AndNot(version.repos)
		}
	}
}

// settle compares a header with the versions that agreeing repos have and that its comparison lacked.
func (e *environment) settle(ctx context.Context, u *usedHeader, footprint *sema.Footprint) error {
	var others []*choice
	for i := range u.choices {
		if c := &u.choices[i]; c.repos.Intersects(e.agreeing) && c.repos.Intersects(u.compared.pending) {
			others = append(others, c)
		}
	}
	for size := minComparisons; len(others) > 0; size = min(2*size, maxComparisons) {
		batch := others[:min(size, len(others))]
		others = others[len(batch):]
		versions, err := e.compare(ctx, u, batch)
		if err != nil {
			return err
		}
		e.dropEdited(u, versions, footprint)
		if !slices.ContainsFunc(batch, func(c *choice) bool { return c.repos.Intersects(e.agreeing) }) {
			// If each fork edits what matters, comparing each with all the others would take quadratic time.
			for _, c := range others {
				e.agreeing.AndNot(c.repos)
			}
			break
		}
	}
	return nil
}

// compare returns how some versions of a header differ from the one in use, and adds that to its comparison.
func (e *environment) compare(ctx context.Context, u *usedHeader, others []*choice) ([]editedVersion, error) {
	versions := make([]editedVersion, len(others))
	keyOf := func(other *choice) [2]wire.Hash { return [2]wire.Hash{u.choice.file.Blob, other.file.Blob} }
	var missing []wire.FileID
	for i, other := range others {
		versions[i].repos = other.repos
		if versions[i].Diff, _ = e.cache.diffs.Get(keyOf(other)); versions[i].Diff == nil {
			missing = append(missing, other.id())
		}
	}
	// Most are needed for nothing else, so they stay out of the cache.
	files, err := e.fetch(ctx, missing, func(_ wire.FileID, f *file) *file { return f })
	if err != nil {
		return nil, err
	}
	isComplete := true
	for i, other := range others {
		if versions[i].Diff != nil {
			continue
		}
		if files[0] == nil {
			isComplete = false
			versions[i].Diff = &headerdiff.Diff{IsStructural: true}
		} else {
			versions[i].Diff = headerdiff.Compare(u.source.File, files[0].File, isInEveryUnit)
			e.cache.diffs.Add(keyOf(other), versions[i].Diff, versions[i].Size())
		}
		files = files[1:]
	}
	if isComplete {
		u.choice.comparison.Store(u.comparison().with(versions))
	}
	return versions, ctx.Err()
}

// with returns a comparison that has some more versions.
func (c *comparison) with(versions []editedVersion) *comparison {
	if c.pending == nil {
		return c
	}
	next := &comparison{similar: c.similar.Clone(), pending: c.pending.Clone(), edited: slices.Clip(c.edited)}
	for _, version := range versions {
		switch {
		case !version.repos.Intersects(c.pending):
		case version.IsStructural:
			next.similar.AndNot(version.repos)
		case len(version.Edits) > 0:
			next.edited = append(next.edited, version)
		}
		next.pending.AndNot(version.repos)
	}
	if next.pending.IsEmpty() {
		next.pending = nil
	}
	return next
}

// isInEveryUnit is true for the headers of the C++ library, whose declarations every translation unit has.
func isInEveryUnit(name string) bool {
	return profile.IsSystemHeader(name) && !strings.Contains(name, ".") && name != "cassert"
}

// narrowToFiles leaves the repos that have the very files of some paths, so that positions in those hold for them all.
func (e *environment) narrowToFiles(paths map[string]bool) {
	for i := 0; i < len(e.files) && len(paths) > 0 && !e.isAlone(); i++ {
		if paths[e.files[i].Path] {
			e.keepOnly(e.files[i].repos)
		}
	}
}

// shownPaths returns the files, but for their own, of the positions that some uses may show.
func shownPaths(uses []sema.Use, own string, showsEntities bool) map[string]bool {
	paths := map[string]bool{}
	for i := range uses {
		if uses[i].Enclosing != nil {
			paths[enclosingSite(&uses[i], own).File.Path] = true
		}
	}
	if showsEntities {
		for _, e := range namedBy(uses) {
			for i := range e.Sites {
				paths[e.Sites[i].File.Path] = true
			}
		}
	}
	delete(paths, own)
	return paths
}

// namedBy returns all the entities that some uses lead to.
func namedBy(uses []sema.Use) (entities []*sema.Entity) {
	seen := map[*sema.Entity]bool{nil: true}
	var add func(...*sema.Entity)
	add = func(more ...*sema.Entity) {
		for _, e := range more {
			if !seen[e] {
				seen[e] = true
				entities = append(entities, e)
				add(e.Overridden...)
			}
		}
	}
	var addBases func([]sema.Base)
	addBases = func(bases []sema.Base) {
		for _, base := range bases {
			add(base.Entity)
			addBases(base.Bases)
		}
	}
	for i := range uses {
		use := &uses[i]
		add(use.Entities...)
		add(use.Members...)
		add(use.Also, use.Constructor)
		addBases(use.Bases)
	}
	return entities
}
