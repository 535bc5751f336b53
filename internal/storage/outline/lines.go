package outline

import (
	"math"
	"strings"

	"github.com/tine-search/tine/internal/lang/symbol"
)

// firstFrom returns the number of the first symbol on or after a line.
func (r *Reader) firstFrom(line int) int {
	if len(r.hashes) == 0 {
		return 0
	}
	first := r.blockBefore(line) * blockSize
	b := r.blockOf(first)
	count := min(blockSize, len(r.hashes)-first)
	i := 0
	for i < count && int(b.record(i).line) < line {
		i++
	}
	return first + i
}

// blockBefore returns the last block that starts before a line, or the first one.
// Lines are mostly asked about in order, so it tries the last answer first.
func (r *Reader) blockBefore(line int) int {
	startsBefore := func(block int) bool {
		first, _ := pair(r.index, block)
		return first < line
	}
	last := r.lastBlock
	if last > 0 && !startsBefore(last) || (last+1)*pairSize < len(r.index) && startsBefore(last+1) {
		r.lastBlock = max(pairsBelow(r.index, line)-1, 0)
	}
	return r.lastBlock
}

// Between returns the symbols whose names are on the lines from first to last, in order.
func (r *Reader) Between(first, last int) []symbol.Symbol {
	var symbols []symbol.Symbol
	for i := r.firstFrom(first); i < len(r.hashes) && int(r.record(i).line) <= last; i++ {
		if r.record(i).flags&symbol.Hint == 0 {
			symbols = append(symbols, r.symbolAt(i))
		}
	}
	return symbols
}

// OnLine returns the symbols whose names are on a line.
func (r *Reader) OnLine(line int) []symbol.Symbol { return r.Between(line, line) }

// All returns every symbol, in order.
func (r *Reader) All() []symbol.Symbol { return r.Between(0, math.MaxInt32) }

// innermost returns the number of the innermost definition around a line, or -1.
func (r *Reader) innermost(line int) int {
	next := r.firstFrom(line + 1)
	if next < len(r.hashes) && r.record(next).encloses(line) {
		return next
	}
	// A definition that ends on its own line is never recorded as a parent, so check a few neighbours too.
	for i := next - 1; i >= max(next-blockSize, 0) && int(r.record(i).line) == line; i-- {
		if r.record(i).encloses(line) {
			return i
		}
	}
	return r.outward(next-1, line)
}

// outward returns the first definition around a line among a symbol and its parents, or -1.
func (r *Reader) outward(i, line int) int {
	for i >= 0 && !r.record(i).encloses(line) {
		i = int(r.record(i).parent)
	}
	return max(i, -1)
}

// Around returns the definitions around a line, innermost first.
func (r *Reader) Around(line int) []symbol.Symbol {
	var symbols []symbol.Symbol
	for i := r.innermost(line); i >= 0; i = r.outward(int(r.record(i).parent), line) {
		symbols = append(symbols, r.symbolAt(i))
	}
	return symbols
}

// StatementStart returns the first line of the declaration that a line is part of, as far as the outline tells.
func (r *Reader) StatementStart(line int) int {
	start := line
	next := r.firstFrom(line + 1)
	for i := max(next-1, 0); i <= next && i < len(r.hashes); i++ {
		if s := r.record(i); int(s.line+s.after) >= line && s.kind != symbol.Namespace {
			start = min(start, int(s.line-s.before))
		}
	}
	return start
}

// Enclosing returns the qualified name of the innermost definition around a line, or nothing.
func (r *Reader) Enclosing(line int) string {
	i := r.innermost(line)
	if i < 0 {
		return ""
	}
	if i != r.enclosingNumber {
		r.enclosingName = r.qualify(r.bytesOf(r.record(i).scope), r.nameOf(i))
		r.enclosingNumber = i
	}
	return r.enclosingName
}

func (r *Reader) qualify(scope, name []byte) string {
	const separator, slabSize = "::", 2048
	if size := len(scope) + len(separator) + len(name); r.names == nil || r.names.Cap()-r.names.Len() < size {
		r.names = new(strings.Builder)
		r.names.Grow(max(size, slabSize))
	}
	start := r.names.Len()
	if len(scope) > 0 {
		r.names.Write(scope)
		r.names.WriteString(separator)
	}
	r.names.Write(name)
	return r.names.String()[start:]
}

// A Name says where on its line a symbol's name is, as half-open byte offsets, and what it names.
type Name struct {
	Start, End int
	Kind       symbol.Kind
	Role       symbol.Role
}

// AppendNames appends the names of OnLine's symbols, without decoding the rest of them.
func (r *Reader) AppendNames(dst []Name, line int) []Name {
	for i := r.firstFrom(line); i < len(r.hashes); i++ {
		s := r.record(i)
		if int(s.line) != line {
			break
		}
		if s.flags&symbol.Hint == 0 {
			start := int(s.column) - 1
			dst = append(dst, Name{start, start + int(s.shared+s.nameEnd.end-s.nameEnd.start), s.kind, s.role})
		}
	}
	return dst
}
