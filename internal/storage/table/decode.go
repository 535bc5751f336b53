package table

import (
	"bytes"
	"errors"
	"unique"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/klauspost/compress/s2"

	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/varint"
)

// maxDecodedSize is far above the table of any slice that fits in memory.
const maxDecodedSize = 1 << 31

// Apply returns the table that Encode's or EncodeDelta's result leads to.
// Its rows must be of blobs below the given count.
func (t *Table) Apply(delta []byte, blobs int) (*Table, error) {
	d, bitmaps, marked, err := open(delta)
	if err != nil {
		return nil, err
	}
	sets := bitmaps
	var defaults []uint32
	if marked {
		sets, defaults = t.readDeltaSets(d, bitmaps)
	} else {
		defaults = make([]uint32, d.Count())
		for i := range defaults {
			defaults[i] = uint32(d.Below(len(sets) + 1))
		}
	}
	edits := readEdits(d, len(sets), blobs)
	if err := d.Finish(); err != nil {
		return nil, err
	}
	if len(defaults) != len(t.Sets) {
		return nil, errors.New("the delta is of another table")
	}
	next := &Table{Sets: sets, Rows: t.applyEdits(edits, defaults)}
	if marked {
		next.dropUnusedSets()
	}
	return next, nil
}

// IDLimit returns a number above every repo id that a delta or a checkpoint brings in, or zero if it is malformed.
func IDLimit(delta []byte) (limit uint32) {
	_, bitmaps, _, _ := open(delta)
	for _, bitmap := range bitmaps {
		if !bitmap.IsEmpty() {
			limit = max(limit, bitmap.Maximum()+1)
		}
	}
	return limit
}

// open decompresses a delta, and reads the bitmaps that it starts with. marked says that it is from EncodeDelta.
func open(delta []byte) (_ *varint.Decoder, bitmaps []*roaring.Bitmap, marked bool, err error) {
	delta, marked = bytes.CutPrefix(delta, []byte{deltaMarker})
	if size, err := s2.DecodedLen(delta); err != nil || size > maxDecodedSize {
		return nil, nil, false, s2.ErrCorrupt
	}
	data, err := s2.Decode(nil, delta)
	if err != nil {
		return nil, nil, false, err
	}
	d := varint.NewDecoder(data)
	bitmaps, err = readBitmaps(d)
	return d, bitmaps, marked, err
}

// applyEdits returns the rows after a delta. It takes over the edits.
func (t *Table) applyEdits(edits []Row, defaults []uint32) []Row {
	// A checkpoint's rows are rewritten in place.
	rows := edits[:0]
	if len(t.Rows) > 0 {
		rows = make([]Row, 0, len(t.Rows)+len(edits))
	}
	merge(len(t.Rows), len(edits), t.file, func(i int) *File { return &edits[i].File }, func(before, edit int) {
		var row Row
		if edit >= 0 {
			row = edits[edit]
		} else {
			row = Row{File: t.Rows[before].File, Set: defaults[t.Rows[before].Set]}
		}
		if row.Set != 0 {
			row.Set--
			rows = append(rows, row)
		}
	})
	return rows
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
