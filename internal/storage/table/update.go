package table

import (
	"cmp"
	"encoding/binary"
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

// setKey is equal for equal sets, which their serialized forms need not be.
func setKey(set *roaring.Bitmap) string {
	key := make([]byte, 0, 2*set.GetCardinality())
	set.Iterate(func(id uint32) bool {
		key = binary.AppendUvarint(key, uint64(id))
		return true
	})
	return string(key)
}
