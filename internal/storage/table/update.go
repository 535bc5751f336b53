package table

import (
	"cmp"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
)

// An Entry gives a file to some repos. Entries with equal repos should share one bitmap, which saves time.
type Entry struct {
	File
	Repos *roaring.Bitmap
}

// Update returns a table in which the replaced repos have exactly the files of the entries, and the repos whose files
// changed. It sorts the entries; no two may have the same path and blob.
func (t *Table) Update(replaced *roaring.Bitmap, entries []Entry) (next *Table, changed *roaring.Bitmap) {
	slices.SortFunc(entries, func(a, b Entry) int { return compareFiles(&a.File, &b.File) })
	if t.hasExactly(replaced, entries) {
		return t, roaring.New()
	}
	next = &Table{Rows: make([]Row, 0, max(len(t.Rows), len(entries)))}
	changed = roaring.New()

	type transition struct{ before, given *roaring.Bitmap }
	const dropped = -1
	var (
		none     = roaring.New()
		outcomes = make(map[transition]int)
		sets     = make(map[string]int)
	)
	setAfter := func(step transition) int {
		if set, known := outcomes[step]; known {
			return set
		}
		after := roaring.AndNot(step.before, replaced)
		after.Or(step.given)
		changed.Or(roaring.Xor(step.before, after))
		set := dropped
		if !after.IsEmpty() {
			key := setKey(after)
			var known bool
			if set, known = sets[key]; !known {
				after.RunOptimize()
				set = len(next.Sets)
				sets[key] = len(next.Sets)
				next.Sets = append(next.Sets, after)
			}
		}
		outcomes[step] = set
		return set
	}

	merge(len(t.Rows), len(entries), t.file, func(i int) *File { return &entries[i].File }, func(row, entry int) {
		var file File
		step := transition{none, none}
		if row >= 0 {
			file = t.Rows[row].File
			step.before = t.Repos(row)
		}
		if entry >= 0 {
			if file.CRLineEnds != entries[entry].CRLineEnds {
				changed.Or(entries[entry].Repos)
			}
			knownID := file.ObjectID
			file = entries[entry].File
			step.given = entries[entry].Repos
			file.ObjectID = cmp.Or(knownID, file.ObjectID)
		}
		if set := setAfter(step); set != dropped {
			next.Rows = append(next.Rows, Row{File: file, Set: uint32(set)})
		}
	})
	return next, changed
}

// hasExactly reports whether the repos have the files of the sorted entries, and no others.
// It is several times faster than an update, and true of most slices after a small commit.
func (t *Table) hasExactly(repos *roaring.Bitmap, entries []Entry) bool {
	// given has, for each set, the bitmap of entries that it was found to agree with.
	given := make([]*roaring.Bitmap, len(t.Sets))
	none := roaring.New()
	for i := range t.Rows {
		row := &t.Rows[i]
		want := none
		if len(entries) > 0 && entries[0].Blob == row.Blob && entries[0].Path == row.Path {
			if entries[0].CRLineEnds != row.CRLineEnds {
				return false
			}
			want = entries[0].Repos
			entries = entries[1:]
		}
		if given[row.Set] == want {
			continue
		}
		count := want.GetCardinality()
		if set := t.Sets[row.Set]; set.AndCardinality(repos) != count || set.AndCardinality(want) != count {
			return false
		}
		given[row.Set] = want
	}
	return len(entries) == 0
}
