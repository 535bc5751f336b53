package table

import (
	"github.com/RoaringBitmap/roaring/v2"
	"github.com/klauspost/compress/s2"

	"github.com/tine-search/tine/internal/varint"
)

// deltaMarker starts what EncodeDelta returns. What Encode returns starts with its length, which is never zero.
const deltaMarker = 0

// EncodeDelta is Encode without the sets that stay as they are, so that its size does not depend on the number of
// repos. Format 1 does not have it. After deltaMarker it is S2-compressed, and holds:
//
//	the number of bitmaps, and each as a roaring bitmap after its length
//	the number of base's sets
//	the number of added sets, and for each: a set of base or none, and a bitmap to combine it with by exclusive or
//	the number of base's sets whose rows get another, and for each: its distance from the last such set, and the other
//	the rows, as in Encode
//
// The added sets are numbered after base's. Apply drops the sets that no row has any more.
func (t *Table) EncodeDelta(base *Table) ([]byte, error) {
	stored, added := t.numberSetsAfter(base)
	data, err := appendAddedSets(base, added)
	if err != nil {
		return nil, err
	}
	storedSet := func(row int) int {
		if row < 0 {
			return 0
		}
		return stored[t.Rows[row].Set]
	}
	defaults := t.defaultSets(base, storedSet)
	var (
		moves []int
		last  int
	)
	for from, to := range defaults {
		if to != from+1 {
			moves = append(moves, from-last, to)
			last = from
		}
	}
	data = varint.Append(varint.Append(data, len(moves)/2), moves...)
	return append([]byte{deltaMarker}, s2.EncodeBetter(nil, t.appendRows(data, base, defaults, storedSet))...), nil
}

// An addedSet is one that the base lacks. origin is the stored set that one of its rows had there, or zero.
type addedSet struct {
	repos  *roaring.Bitmap
	origin int
}

// numberSetsAfter returns the stored number of each of t's sets, and those that base lacks.
func (t *Table) numberSetsAfter(base *Table) (stored []int, added []addedSet) {
	inBase := make(map[string]int, len(base.Sets))
	for i, set := range base.Sets {
		inBase[setKey(set)] = i + 1
	}
	origins := make([]int, len(t.Sets))
	merge(len(base.Rows), len(t.Rows), base.file, t.file, func(before, after int) {
		if before >= 0 && after >= 0 {
			origins[t.Rows[after].Set] = int(base.Rows[before].Set) + 1
		}
	})
	stored = make([]int, len(t.Sets))
	for i, set := range t.Sets {
		if stored[i] = inBase[setKey(set)]; stored[i] == 0 {
			added = append(added, addedSet{set, origins[i]})
			stored[i] = len(base.Sets) + len(added)
		}
	}
	return stored, added
}

// appendAddedSets starts a delta. A new fork joins many sets, which then share the bitmap of its id.
func appendAddedSets(base *Table, added []addedSet) ([]byte, error) {
	var (
		bitmaps []*roaring.Bitmap
		sets    []int
	)
	numbers := make(map[string]int)
	for _, set := range added {
		bitmap := set.repos
		if set.origin > 0 {
			bitmap = roaring.Xor(base.Sets[set.origin-1], set.repos)
			bitmap.RunOptimize()
		}
		key := setKey(bitmap)
		if _, known := numbers[key]; !known {
			numbers[key] = len(bitmaps)
			bitmaps = append(bitmaps, bitmap)
		}
		sets = append(sets, set.origin, numbers[key])
	}
	data, err := appendBitmaps(nil, bitmaps)
	return varint.Append(varint.Append(data, len(base.Sets), len(added)), sets...), err
}

// readDeltaSets reads what is between a delta's bitmaps and its rows. It returns t's sets with the added ones, and for
// each of t's the stored set that its rows get.
func (t *Table) readDeltaSets(
	d *varint.Decoder, bitmaps []*roaring.Bitmap,
) (sets []*roaring.Bitmap, defaults []uint32) {
	if d.Int() != len(t.Sets) {
		d.Fail()
		return nil, nil
	}
	added := d.Count()
	sets = append(make([]*roaring.Bitmap, 0, len(t.Sets)+added), t.Sets...)
	for range added {
		origin := d.Below(len(t.Sets) + 1)
		bitmap := d.Below(len(bitmaps))
		if d.Failed() {
			return nil, nil
		}
		set := bitmaps[bitmap]
		if origin > 0 {
			set = roaring.Xor(t.Sets[origin-1], set)
			set.RunOptimize()
		}
		sets = append(sets, set)
	}
	defaults = make([]uint32, len(t.Sets))
	for i := range defaults {
		defaults[i] = uint32(i + 1)
	}
	from := 0
	for range d.Count() {
		from += d.Below(len(defaults) - from)
		to := d.Below(len(sets) + 1)
		if d.Failed() {
			return nil, nil
		}
		defaults[from] = uint32(to)
	}
	return sets, defaults
}

// dropUnusedSets numbers the sets by their first rows, as Update does. The table must not be shared yet.
func (t *Table) dropUnusedSets() {
	numbers := make([]uint32, len(t.Sets))
	used := make([]*roaring.Bitmap, 0, len(t.Sets))
	for i := range t.Rows {
		set := t.Rows[i].Set
		if numbers[set] == 0 {
			used = append(used, t.Sets[set])
			numbers[set] = uint32(len(used))
		}
		t.Rows[i].Set = numbers[set] - 1
	}
	t.Sets = used
}
