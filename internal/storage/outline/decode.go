package outline

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/tine-search/tine/internal/lang/symbol"
)

// A cursor reads stored bytes. Past their end, or on nonsense, it reads zeros and says so in failed.
type cursor struct {
	data   []byte
	at     int
	failed bool
	// reader, if set, checks an earlier text before it is read.
	reader *Reader
}

func (c *cursor) number() int {
	if c.at < len(c.data) && c.data[c.at] < 0x80 {
		c.at++
		return int(c.data[c.at-1])
	}
	n, size := binary.Uvarint(c.data[min(c.at, len(c.data)):])
	if size <= 0 || n > math.MaxInt32 {
		c.failed = true
		return 0
	}
	c.at += size
	return int(n)
}

// A span is a piece of the stored bytes. Unlike a slice it holds no pointer, so it is cheap to copy.
type span struct{ start, end int32 }

func (c *cursor) span(size int) span {
	if size > len(c.data)-c.at {
		c.failed = true
		return span{}
	}
	c.at += size
	return span{int32(c.at - size), int32(c.at)}
}

func (s span) of(data []byte) []byte { return data[s.start:s.end] }

func (c *cursor) bytes(size int) []byte { return c.span(size).of(c.data) }

func (c *cursor) text() span {
	n := c.number()
	if n&1 == 0 {
		return c.span(n / 2)
	}
	earlier := cursor{data: c.data, at: n / 2}
	text := earlier.span(earlier.number() / 2)
	if c.reader != nil {
		c.reader.check(c.data, n/2, max(n/2+binary.MaxVarintLen32, int(text.end)))
	}
	return text
}

func (c *cursor) name(last string) string {
	shared := min(c.number(), len(last))
	return last[:shared] + string(c.bytes(c.number()))
}

// A record is a decoded symbol whose texts are still in the stored bytes.
type record struct {
	line, column, before, after, parent, shared, namespace, qualifier int32
	nameEnd, scope, written, bases, parameters                        span
	kind                                                              symbol.Kind
	role                                                              symbol.Role
	flags                                                             symbol.Flags
	signature                                                         symbol.Signature
}

// read turns the last record into the next, which has the given number.
func (r *record) read(c *cursor, number int) {
	if c.at >= len(c.data) {
		c.failed = true
		return
	}
	mask := c.data[c.at]
	c.at++
	r.line += int32(c.number())
	r.shared = int32(c.number())
	r.nameEnd = c.span(c.number())
	r.before = 0
	r.after = 0
	r.bases = span{}
	r.parameters = span{}
	if mask&hasKind != 0 {
		n := c.number()
		r.kind, r.role, r.flags = symbol.Kind(n>>3), min(symbol.Role(n&7), symbol.Override), symbol.Flags(c.number())
	}
	if mask&hasScope != 0 {
		r.scope = c.text()
		r.namespace = min(int32(c.number()), r.scope.end-r.scope.start)
		r.qualifier = min(int32(c.number()), r.scope.end-r.scope.start)
	}
	if mask&hasType != 0 {
		r.written = c.text()
	}
	if mask&hasSpan != 0 {
		r.before, r.after = int32(c.number()), int32(c.number())
	}
	if mask&hasSignature != 0 {
		if b := c.bytes(4); len(b) == 4 {
			r.signature = symbol.Signature{Required: b[0], Accepted: b[1], Hash: binary.LittleEndian.Uint16(b[2:])}
		}
	}
	if mask&hasParent != 0 {
		r.parent = -1
		if distance := c.number(); distance > 0 {
			r.parent = int32(number - distance)
		}
	}
	if mask&hasColumn != 0 {
		r.column = int32(c.number())
	}
	if mask&hasLists != 0 {
		r.bases, r.parameters = c.text(), c.text()
	}
}

func (r *record) encloses(line int) bool {
	return int(r.line-r.before) <= line && line <= int(r.line+r.after) && encloses(r.kind, r.role, r.flags, r.before+r.after > 0)
}

// A block holds the records of one stored block, decoded as far as they were needed.
type block struct {
	number  int
	decoded int
	cursor  cursor
	// records[0] is what the first record is read against.
	records [blockSize + 1]record
}

func (b *block) record(i int) *record {
	for b.decoded <= i {
		b.decoded++
		b.records[b.decoded] = b.records[b.decoded-1]
		b.records[b.decoded].read(&b.cursor, b.number*blockSize+b.decoded-1)
	}
	return &b.records[i+1]
}

// appendName spells the name of a record that has been decoded.
func (b *block) appendName(dst []byte, i int) []byte {
	first := i + 1
	start := len(dst)
	for first > 1 && b.records[first].shared > 0 {
		first--
	}
	for j := first; j <= i+1; j++ {
		r := &b.records[j]
		dst = append(dst[:min(start+int(r.shared), len(dst))], r.nameEnd.of(b.cursor.data)...)
	}
	return dst
}

func (b *block) symbolAt(i int, name string) symbol.Symbol {
	r := b.record(i)
	data := b.cursor.data
	scope := string(r.scope.of(data))
	return symbol.Symbol{
		Name: name, Scope: scope, Namespace: scope[:r.namespace], Qualifier: scope[len(scope)-int(r.qualifier):],
		Kind: r.kind, Role: r.role, Flags: r.flags, Signature: r.signature,
		Line: int(r.line), Column: int(r.column), FirstLine: int(r.line - r.before), LastLine: int(r.line + r.after),
		Type: string(r.written.of(data)), Bases: splitList(r.bases.of(data)), Parameters: splitList(r.parameters.of(data)),
	}
}

func splitList(joined []byte) []string {
	if len(joined) == 0 {
		return nil
	}
	return strings.Split(string(joined), listSeparator)
}
