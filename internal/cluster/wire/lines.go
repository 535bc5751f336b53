package wire

import (
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/varint"
)

// Lines are nearly all of a search's reply, so they have a packed form of their own:
//
//	all texts and enclosing names in a row, after their length; the number of lines, and of ranges in all
//	for each line: number, offset, kind, role, context, the lengths of its text and name, its ranges after their count
//
// This form cannot be extended, since older nodes must read it. Send a new field of Line in a new field of Entry.
type Lines []Line

// MarshalBinary implements encoding.BinaryMarshaler.
func (lines Lines) MarshalBinary() ([]byte, error) {
	var size, ranges int
	for i := range lines {
		size += len(lines[i].Text) + len(lines[i].In)
		ranges += len(lines[i].Ranges)
	}
	data := varint.Append(make([]byte, 0, size+12*len(lines)+4*ranges+8), size)
	for i := range lines {
		data = append(append(data, lines[i].Text...), lines[i].In...)
	}
	data = varint.Append(data, len(lines), ranges)
	for i := range lines {
		line := &lines[i]
		context := 0
		if line.Context {
			context = 1
		}
		data = varint.Append(data, line.Number, line.Offset, int(line.Kind), int(line.Role), context)
		data = varint.Append(data, len(line.Text), len(line.In), len(line.Ranges))
		for _, r := range line.Ranges {
			data = varint.Append(data, r[0], r[1])
		}
	}
	return data, nil
}

// UnmarshalBinary implements encoding.BinaryUnmarshaler.
func (lines *Lines) UnmarshalBinary(data []byte) error {
	d := varint.NewDecoder(data)
	texts := string(d.Bytes())
	text := func() (taken string) {
		size := d.Below(len(texts) + 1)
		taken = texts[:size]
		texts = texts[size:]
		return taken
	}
	*lines = nil
	if count := d.Count(); count > 0 {
		*lines = make(Lines, count)
	}
	ranges := make([][2]int, d.Count())
	for i := range *lines {
		line := &(*lines)[i]
		line.Number = d.Int()
		line.Offset = d.Int()
		line.Kind = symbol.Kind(d.Below(1 << 8))
		line.Role = symbol.Role(d.Below(int(symbol.Override) + 1))
		line.Context = d.Below(2) == 1
		line.Text = text()
		line.In = text()
		if count := d.Below(len(ranges) + 1); count > 0 {
			line.Ranges = ranges[:count:count]
			ranges = ranges[count:]
		}
		for j := range line.Ranges {
			line.Ranges[j] = [2]int{d.Int(), d.Int()}
		}
	}
	return d.Finish()
}
