package outline

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/varint"
)

// readInt reads a number that fits in an int32.
func readInt(d *varint.Decoder) int { return d.Below(math.MaxInt32 + 1) }

// readName reads a name that is prefix-compressed against the previous one.
func readName(d *varint.Decoder, previous string) string {
	shared := min(readInt(d), len(previous))
	return previous[:shared] + string(d.Bytes())
}

// A span is a range of the records section. Unlike a slice it holds no pointer, so it is cheap to copy.
type span struct{ start, end int32 }

func readSpan(d *varint.Decoder, size int) span {
	size = len(d.Raw(size))
	return span{int32(d.Offset() - size), int32(d.Offset())}
}

func (s span) of(records []byte) []byte { return records[s.start:s.end] }

// recordsAt returns a decoder at an offset in the records section.
func (r *Reader) recordsAt(offset int) varint.Decoder {
	d := varint.NewDecoder(r.records)
	d.Raw(offset)
	return *d
}

// A text is the span of its bytes or, if its end is earlier, starts at an earlier text that it repeats.
// Most records are only passed over, so that one is not read until it is needed.
type text span

const earlier = -1

func readText(d *varint.Decoder) text {
	n := readInt(d)
	if n&1 == 0 {
		return text(readSpan(d, n/2))
	}
	return text{start: int32(n / 2), end: earlier}
}

func (r *Reader) bytesOf(t text) []byte {
	if t.end != earlier {
		return span(t).of(r.records)
	}
	d := r.recordsAt(int(t.start))
	found := readSpan(&d, readInt(&d)/2)
	r.check(r.records, int(t.start), max(int(t.start)+binary.MaxVarintLen32, int(found.end)))
	return found.of(r.records)
}

// A record is a decoded symbol whose texts are still in the stored bytes.
type record struct {
	line, column, before, after, parent, shared, namespace, qualifier int32
	nameEnd                                                           span
	scope, typeName, bases, parameters                                text
	kind                                                              symbol.Kind
	role                                                              symbol.Role
	flags                                                             symbol.Flags
	signature                                                         symbol.Signature
}

// read turns a copy of the previous record into the next one, which has the given number.
func (r *record) read(d *varint.Decoder, number int) {
	if d.Len() == 0 {
		return
	}
	mask := d.Raw(1)[0]
	r.line += int32(readInt(d))
	r.shared = int32(readInt(d))
	r.nameEnd = readSpan(d, readInt(d))
	r.before = 0
	r.after = 0
	r.bases = text{}
	r.parameters = text{}
	if mask&hasKind != 0 {
		n := readInt(d)
		r.kind = symbol.Kind(n >> 3)
		r.role = min(symbol.Role(n&7), symbol.Override)
		r.flags = symbol.Flags(readInt(d))
	}
	if mask&hasScope != 0 {
		r.scope = readText(d)
		r.namespace = int32(readInt(d))
		r.qualifier = int32(readInt(d))
	}
	if mask&hasType != 0 {
		r.typeName = readText(d)
	}
	if mask&hasSpan != 0 {
		r.before = int32(readInt(d))
		r.after = int32(readInt(d))
	}
	if mask&hasSignature != 0 {
		if b := d.Raw(4); len(b) == 4 {
			r.signature = symbol.Signature{Required: b[0], Accepted: b[1], Hash: binary.LittleEndian.Uint16(b[2:])}
		}
	}
	if mask&hasParent != 0 {
		r.parent = -1
		if distance := readInt(d); distance > 0 {
			r.parent = int32(number - distance)
		}
	}
	if mask&hasColumn != 0 {
		r.column = int32(readInt(d))
	}
	if mask&hasLists != 0 {
		r.bases = readText(d)
		r.parameters = readText(d)
	}
}

func (r *record) encloses(line int) bool {
	inRange := int(r.line-r.before) <= line && line <= int(r.line+r.after)
	return inRange && encloses(r.kind, r.role, r.flags, r.before+r.after > 0)
}

// A block holds the records of one stored block, decoded as far as they were needed.
type block struct {
	number  int
	decoded int
	reader  *Reader
	decoder varint.Decoder
	// records[0] holds the defaults for the first record.
	records [blockSize + 1]record
}

func (b *block) record(i int) *record {
	for b.decoded <= i {
		b.decoded++
		b.records[b.decoded] = b.records[b.decoded-1]
		b.records[b.decoded].read(&b.decoder, b.number*blockSize+b.decoded-1)
	}
	return &b.records[i+1]
}

// appendName appends the name of a record that has already been decoded.
func (b *block) appendName(dst []byte, i int) []byte {
	first := i + 1
	start := len(dst)
	for first > 1 && b.records[first].shared > 0 {
		first--
	}
	for j := first; j <= i+1; j++ {
		r := &b.records[j]
		dst = append(dst[:min(start+int(r.shared), len(dst))], r.nameEnd.of(b.reader.records)...)
	}
	return dst
}

func (b *block) symbolAt(i int, name string) symbol.Symbol {
	r := b.record(i)
	scope := string(b.reader.bytesOf(r.scope))
	return symbol.Symbol{
		Name: name, Scope: scope, Namespace: scope[:min(int(r.namespace), len(scope))],
		Qualifier: scope[max(len(scope)-int(r.qualifier), 0):],
		Kind:      r.kind, Role: r.role, Flags: r.flags, Signature: r.signature,
		Line: int(r.line), Column: int(r.column), FirstLine: int(r.line - r.before), LastLine: int(r.line + r.after),
		Type: string(b.reader.bytesOf(r.typeName)), Bases: splitList(b.reader.bytesOf(r.bases)),
		Parameters: splitList(b.reader.bytesOf(r.parameters)),
	}
}

func splitList(joined []byte) []string {
	if len(joined) == 0 {
		return nil
	}
	return strings.Split(string(joined), listSeparator)
}
