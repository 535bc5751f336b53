package table

import (
	"errors"
	"unique"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/klauspost/compress/s2"

	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/varint"
)

// maxDecodedSize is far above the table of any slice that fits in memory.
const maxDecodedSize = 1 << 31

// Apply returns the table that a delta from Encode leads to. Its rows must be of blobs below the given count.
func (t *Table) Apply(delta []byte, blobs int) (*Table, error) {
	if size, err := s2.DecodedLen(delta); err != nil || size > maxDecodedSize {
		return nil, s2.ErrCorrupt
	}
	data, err := s2.Decode(nil, delta)
	if err != nil {
		return nil, err
	}
	d := varint.NewDecoder(data)
	next := &Table{Sets: make([]*roaring.Bitmap, d.Count())}
	for i := range next.Sets {
		next.Sets[i] = roaring.New()
		if err := next.Sets[i].UnmarshalBinary(d.Bytes()); err != nil {
			return nil, err
		}
	}
	defaults := make([]uint32, d.Count())
	for i := range defaults {
		defaults[i] = uint32(d.Below(len(next.Sets) + 1))
	}
	edits := readEdits(d, len(next.Sets), blobs)
	if err := d.Finish(); err != nil {
		return nil, err
	}
	if len(defaults) != len(t.Sets) {
		return nil, errors.New("the delta is of another table")
	}

	next.Rows = make([]Row, 0, len(t.Rows)+len(edits))
	merge(len(t.Rows), len(edits), t.file, func(i int) *File { return &edits[i].File }, func(before, edit int) {
		var row Row
		if edit >= 0 {
			row = edits[edit]
		} else {
			row = Row{File: t.Rows[before].File, Set: defaults[t.Rows[before].Set]}
		}
		if row.Set != 0 {
			row.Set--
			next.Rows = append(next.Rows, row)
		}
	})
	return next, nil
}

// readEdits returns rows whose Set is as stored.
func readEdits(d *varint.Decoder, sets, blobs int) []Row {
	edits := make([]Row, d.Count())
	var path, lang string
	for i := range edits {
		shared := d.Below(len(path) + 1)
		if rest := d.Bytes(); shared < len(path) || len(rest) > 0 {
			path = path[:shared] + string(rest)
		}
		row := &edits[i]
		row.Path = path
		row.Blob = uint32(d.Below(blobs))
		row.Set = uint32(d.Below(sets + 1))
		if i > 0 && compareFiles(&edits[i-1].File, &row.File) >= 0 {
			d.Fail()
			return nil
		}
		if row.Set == 0 {
			continue
		}
		if name := d.Bytes(); string(name) != lang {
			lang = unique.Make(string(name)).Value()
		}
		flags := d.Below(crLineEndsBit << 1)
		row.Language = lang
		row.Skip = source.Skip(flags &^ crLineEndsBit >> skipShift)
		if row.Skip > source.LastSkip {
			d.Fail()
			return nil
		}
		row.CRLineEnds = flags&crLineEndsBit != 0
		row.Generated = flags&generatedBit != 0
		row.Test = flags&testBit != 0
		row.Vendored = flags&vendoredBit != 0
		row.ObjectID = string(d.Bytes())
	}
	return edits
}
