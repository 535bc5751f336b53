package table

import (
	"slices"

	"github.com/klauspost/compress/s2"

	"github.com/tine-search/tine/internal/varint"
)

// The bits of a stored row's flags. The reason to skip it takes four.
const (
	generatedBit = 1 << iota
	testBit
	vendoredBit
	skipShift     = iota
	crLineEndsBit = 1 << (skipShift + 4)
)

// Encode returns the delta that leads from base to t. A checkpoint is the delta from the empty table.
//
// Most rows that share a set in base still share one in t, so a new fork costs one number a set, and the rows that it
// changes. The delta is S2-compressed, and holds:
//
//	the number of t's sets, and each as a roaring bitmap after its length
//	the number of base's sets, and for each the set that its rows get
//	the number of rows that this does not account for, and for each, in order:
//	  the bytes shared with the last path, the rest of the path, the blob, the set
//	  and unless it is dropped: its language, its flags, its object id
//
// A set is written as its index plus one; zero drops the row. The rest of a path, a language and an object id each
// follow their length.
func (t *Table) Encode(base *Table) ([]byte, error) {
	data, err := appendBitmaps(nil, t.Sets)
	if err != nil {
		return nil, err
	}
	defaults := t.defaultSets(base, t.storedSet)
	data = varint.Append(varint.Append(data, len(defaults)), defaults...)
	return s2.EncodeBetter(nil, t.appendRows(data, base, defaults, t.storedSet)), nil
}

// appendRows appends the rows that differ from base's with their default sets.
func (t *Table) appendRows(data []byte, base *Table, defaults []int, storedSet func(row int) int) []byte {
	var (
		rows     []byte
		count    int
		lastPath string
	)
	merge(len(base.Rows), len(t.Rows), base.file, t.file, func(before, after int) {
		set := storedSet(after)
		if before >= 0 && defaults[base.Rows[before].Set] == set &&
			(after < 0 || base.Rows[before].File == t.Rows[after].File) {
			return
		}
		var file *File
		if after >= 0 {
			file = t.file(after)
		} else {
			file = base.file(before)
		}
		shared := 0
		for shared < min(len(lastPath), len(file.Path)) && lastPath[shared] == file.Path[shared] {
			shared++
		}
		rows = varint.AppendBytes(varint.Append(rows, shared), file.Path[shared:])
		rows = varint.Append(rows, int(file.Blob), set)
		if set != 0 {
			rows = varint.Append(varint.AppendBytes(rows, file.Language), file.flags())
			rows = varint.AppendBytes(rows, file.ObjectID)
		}
		lastPath = file.Path
		count++
	})
	return append(varint.Append(data, count), rows...)
}

func (t *Table) storedSet(row int) int {
	if row < 0 {
		return 0
	}
	return int(t.Rows[row].Set) + 1
}

// defaultSets returns, for each set of base, the stored set that most of its rows have in t.
func (t *Table) defaultSets(base *Table, storedSet func(row int) int) []int {
	type move struct{ from, to int }
	votes := make(map[move]int)
	defaults := slices.Repeat([]int{0}, len(base.Sets))
	merge(len(base.Rows), len(t.Rows), base.file, t.file, func(before, after int) {
		if before < 0 {
			return
		}
		m := move{int(base.Rows[before].Set), storedSet(after)}
		votes[m]++
		if m.to != defaults[m.from] && votes[m] > votes[move{m.from, defaults[m.from]}] {
			defaults[m.from] = m.to
		}
	})
	return defaults
}

func (f *File) flags() int {
	flags := int(f.Skip) << skipShift
	if f.Generated {
		flags |= generatedBit
	}
	if f.Test {
		flags |= testBit
	}
	if f.Vendored {
		flags |= vendoredBit
	}
	if f.CRLineEnds {
		flags |= crLineEndsBit
	}
	return flags
}
