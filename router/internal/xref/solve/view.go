package solve

import (
	"encoding/binary"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/outline"
)

// A View is the index as a set of repos sees it. Only a Job's Run may call its methods, since they can interrupt it.
//
// An Index has one View for each set of repos, so a resolver can use the pointer as a key for its memos.
// It must store only finished results there: an interruption unwinds the stack at any point.
type View struct {
	index *Index
	repos *roaring.Bitmap
	count uint64
}

func (x *Index) view(repos *roaring.Bitmap) *View {
	var buffer [64]byte
	key := buffer[:0]
	repos.Iterate(func(id uint32) bool {
		key = binary.LittleEndian.AppendUint32(key, id)
		return true
	})
	v := x.views[string(key)]
	if v == nil {
		// The view outlives the job, and the caller may then change its bitmap.
		v = &View{index: x, repos: repos.Clone(), count: repos.GetCardinality()}
		x.views[string(key)] = v
	}
	return v
}

// Repos returns the view's repos. Do not modify them.
func (v *View) Repos() *roaring.Bitmap { return v.repos }

// Within reports whether all the view's repos are in a set.
// If only some are, it interrupts the step, which then runs once for those and once for the rest.
func (v *View) Within(repos *roaring.Bitmap) bool {
	shared := v.repos.AndCardinality(repos)
	if shared != 0 && shared != v.count {
		panic(&interruption{partition: roaring.And(v.repos, repos)})
	}
	return shared != 0
}

// FilterByRepos returns the symbols whose files the view's repos have.
func (v *View) FilterByRepos(defs []Def) []Def {
	var kept []Def
	for _, d := range defs {
		if v.Within(d.File.Repos) {
			kept = append(kept, d)
		}
	}
	return kept
}

// Prefetch adds a lookup to the next round without interrupting the step. It reports whether it is already loaded.
func (v *View) Prefetch(lookup wire.Lookup) bool { return v.index.symbolSet(lookup) != nil }

// SymbolSet returns the answer to a lookup, for all the selected repos.
func (v *View) SymbolSet(lookup wire.Lookup) *SymbolSet {
	set := v.index.symbolSet(lookup)
	if set == nil {
		panic(&interruption{})
	}
	return set
}

// Lookup returns the symbols for a lookup, in all the selected repos. Narrow them before calling Within or
// FilterByRepos, or the repos are partitioned by files that make no difference.
func (v *View) Lookup(lookup wire.Lookup) []Def { return v.SymbolSet(lookup).Defs }

func (v *View) outline(file *File) *fileOutline {
	o := v.index.outline(file.FileID)
	if o == nil {
		panic(&interruption{})
	}
	return o
}

// Outline returns a file's outline. It is the same pointer for the whole request.
func (v *View) Outline(file *File) *outline.Reader { return &v.outline(file).reader }

// HasOutline reports whether this request has already loaded a file's outline.
func (v *View) HasOutline(file *File) bool { return v.index.outlines[file.FileID] != nil }

// InFile returns a file's symbols with a name, hints included.
func (v *View) InFile(file *File, name string) []Def {
	o := v.outline(file)
	symbols, known := o.byName[name]
	if !known {
		symbols = o.reader.Candidates(name)
		o.byName[name] = symbols
	}
	defs := make([]Def, len(symbols))
	for i := range symbols {
		defs[i] = Def{&symbols[i], file}
	}
	return defs
}
