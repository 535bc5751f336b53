package outline

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/tine-search/tine/internal/lang/symbol"
)

// ErrDamaged says that some bytes are not a stored outline.
var ErrDamaged = errors.New("damaged outline")

// A Reader answers questions from a stored outline, in place. The zero Reader holds an empty outline.
// No symbol or name that it returns points into the stored bytes. It is not safe for concurrent use.
type Reader struct {
	stored, states, context, hashes, index, records []byte
	// checker, if set, vouches for the stored bytes, of which there are size, before they are read.
	checker Checker
	size    int
	// Two blocks are kept: that of the lines last asked about, and that of the definition around them.
	blocks [2]block
	recent int
	name   []byte

	enclosingNumber int
	enclosingName   string
}

// A Checker vouches for a large outline piece by piece, so that a look-up need not go over all of it.
type Checker interface {
	// Check returns only if the bytes from start to end, as far as there are any, are as they were written.
	Check(start, end int)
}

// Reset points the reader at another outline. After an error it holds an empty one.
func (r *Reader) Reset(encoded []byte) error { return r.ResetChecked(encoded, nil) }

// check vouches for some bytes from the start of a section on. A section's capacity reaches to the outline's end.
func (r *Reader) check(section []byte, start, end int) {
	if r.checker != nil {
		offset := r.size - cap(section)
		r.checker.Check(offset+start, offset+end)
	}
}

// ResetChecked is Reset for an outline that has not been checked yet.
func (r *Reader) ResetChecked(encoded []byte, checker Checker) error {
	encoded = slices.Clip(encoded)
	r.checker = checker
	r.size = len(encoded)
	r.blocks[0].number, r.blocks[1].number, r.enclosingNumber = -1, -1, -1
	r.stored = nil
	r.states = nil
	r.context = nil
	r.hashes = nil
	r.index = nil
	r.records = nil
	if len(encoded) == 0 {
		return nil
	}
	c := cursor{data: encoded}
	r.check(encoded, 0, 3*binary.MaxVarintLen64)
	symbols := c.number()
	stateCount := c.number()
	contextSize := c.number()
	states := c.bytes(stateCount * pairSize)
	context := c.bytes(contextSize)
	hashes := c.bytes(symbols)
	index := c.bytes((symbols + blockSize - 1) / blockSize * pairSize)
	if c.failed || len(encoded) > math.MaxInt32 {
		return ErrDamaged
	}
	r.check(states, 0, len(states)+len(context))
	r.check(index, 0, len(index))
	r.stored = encoded
	r.states = states
	r.context = context
	r.hashes = hashes
	r.index = index
	r.records = encoded[c.at:]
	return nil
}

// Stored returns the bytes that the reader was reset to.
func (r *Reader) Stored() []byte {
	r.check(r.stored, 0, len(r.stored))
	return r.stored
}

func pair(pairs []byte, i int) (a, b int) {
	both := binary.LittleEndian.Uint64(pairs[i*pairSize:])
	return int(uint32(both)), int(both >> 32)
}

// pairsBelow counts the sorted pairs whose first number is under a limit.
func pairsBelow(pairs []byte, limit int) int {
	return sort.Search(len(pairs)/pairSize, func(i int) bool {
		first, _ := pair(pairs, i)
		return first >= limit
	})
}

// State returns the lexer's state at the start of a chunk.
func (r *Reader) State(chunk int) symbol.State {
	if i := pairsBelow(r.states, chunk); i < len(r.states)/pairSize {
		if found, state := pair(r.states, i); found == chunk {
			return symbol.State(state)
		}
	}
	return 0
}

func (r *Reader) blockOf(i int) *block {
	number := i / blockSize
	if r.blocks[r.recent].number == number {
		return &r.blocks[r.recent]
	}
	r.recent ^= 1
	b := &r.blocks[r.recent]
	if b.number != number {
		line, offset := pair(r.index, number)
		end := len(r.records)
		if (number+1)*pairSize < len(r.index) {
			_, end = pair(r.index, number+1)
		}
		r.check(r.records, offset, end)
		b.number = number
		b.decoded = 0
		b.cursor = cursor{data: r.records, at: offset, reader: r}
		b.records[0] = record{line: int32(line), parent: -1}
	}
	return b
}

func (r *Reader) record(i int) *record { return r.blockOf(i).record(i % blockSize) }

func (r *Reader) nameOf(i int) []byte {
	r.record(i)
	r.name = r.blockOf(i).appendName(r.name[:0], i%blockSize)
	return r.name
}

func (r *Reader) symbolAt(i int) symbol.Symbol {
	name := string(r.nameOf(i))
	return r.blockOf(i).symbolAt(i%blockSize, name)
}

// firstFrom returns the number of the first symbol on or after a line.
func (r *Reader) firstFrom(line int) int {
	i := max(pairsBelow(r.index, line)-1, 0) * blockSize
	end := min(i+blockSize, len(r.hashes))
	for i < end && int(r.record(i).line) < line {
		i++
	}
	return i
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
	// A definition that ends on its own line is nobody's parent, so a few neighbours are looked at too.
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
		name := r.nameOf(i)
		if scope := r.record(i).scope.of(r.records); len(scope) > 0 {
			r.enclosingName = string(scope) + "::" + string(name)
		} else {
			r.enclosingName = string(name)
		}
		r.enclosingNumber = i
	}
	return r.enclosingName
}

// Candidates returns all that has exactly this unqualified name, hints included.
func (r *Reader) Candidates(name string) []symbol.Symbol {
	var symbols []symbol.Symbol
	hash := symbol.HashName(name)
	r.check(r.hashes, 0, len(r.hashes))
	for i := 0; ; i++ {
		skipped := bytes.IndexByte(r.hashes[i:], hash)
		if skipped < 0 {
			return symbols
		}
		i += skipped
		if string(r.nameOf(i)) == name {
			symbols = append(symbols, r.blockOf(i).symbolAt(i%blockSize, name))
		}
	}
}

// Named returns the symbols of a name, which may be qualified in part or in whole.
func (r *Reader) Named(name string) []symbol.Symbol {
	qualifier, bare := symbol.Split(name)
	if qualifier == "" && strings.HasPrefix(name, "::") {
		qualifier = "::"
	}
	return slices.DeleteFunc(r.Candidates(bare), func(s symbol.Symbol) bool {
		return s.Flags&symbol.Hint != 0 || !r.mayBeIn(&s, qualifier)
	})
}

// mayBeIn allows for what a scope leaves out: an unscoped enum, and the namespace of a class that a using-directive found.
func (r *Reader) mayBeIn(s *symbol.Symbol, qualifier string) bool {
	if symbol.EndsWith(s.Scope, qualifier) || s.Kind == symbol.Enumerator && s.Flags&symbol.Scoped == 0 && symbol.EndsWith(symbol.Join(s.Scope, s.Type), qualifier) {
		return true
	}
	if s.Qualifier == "" {
		return false
	}
	rest, found := strings.CutSuffix(qualifier, "::"+s.Qualifier)
	if !found {
		return false
	}
	usings := r.Usings()
	for _, using := range usings {
		if symbol.EndsWith(using.Namespace, rest) || symbol.EndsWith(symbol.Join(using.Scope, using.Namespace), rest) {
			return true
		}
		outer, nested := strings.CutSuffix(rest, "::"+using.Namespace)
		if nested && slices.ContainsFunc(usings, func(u symbol.Using) bool { return symbol.EndsWith(u.Namespace, outer) }) {
			return true
		}
	}
	return false
}

// Deriving returns the symbols that have a base of this unqualified name, and the aliases of it.
func (r *Reader) Deriving(base string) []symbol.Symbol {
	var symbols []symbol.Symbol
	wanted := []byte(base)
	for i := range r.hashes {
		record := r.record(i)
		written := record.bases
		if record.kind == symbol.Typedef {
			written = record.written
		}
		if record.flags&symbol.Hint == 0 && bytes.Contains(written.of(r.records), wanted) {
			s := r.symbolAt(i)
			if s.AliasedClass() == base || slices.ContainsFunc(s.Bases, func(written string) bool { return symbol.BaseName(written) == base }) {
				symbols = append(symbols, s)
			}
		}
	}
	return symbols
}

// Includers returns the hints that say in which scopes the file includes others.
func (r *Reader) Includers() []symbol.Symbol {
	var hints []symbol.Symbol
	for i := range r.hashes {
		if r.record(i).flags&symbol.Hint != 0 && bytes.HasPrefix(r.nameOf(i), []byte("#")) {
			hints = append(hints, r.symbolAt(i))
		}
	}
	return hints
}

// Usings returns the using-directives outside functions.
func (r *Reader) Usings() []symbol.Using {
	usings, _ := r.readUsings()
	return usings
}

func (r *Reader) readUsings() ([]symbol.Using, cursor) {
	var usings []symbol.Using
	c := cursor{data: r.context}
	for count := c.number(); count > 0 && !c.failed; count-- {
		usings = append(usings, symbol.Using{Scope: c.name(""), Namespace: c.name(""), FirstLine: c.number(), LastLine: c.number()})
	}
	return usings, c
}

// Includes returns the paths of the included files, as written.
func (r *Reader) Includes() []string {
	var includes []string
	last := ""
	for _, c := r.readUsings(); c.at < len(c.data) && !c.failed; {
		last = c.name(last)
		includes = append(includes, last)
	}
	return includes
}

// ByParent groups the symbols of a TableGen file by each of their bases. It is Deriving for all names at once.
func (r *Reader) ByParent() map[string][]symbol.Symbol {
	children := map[string][]symbol.Symbol{}
	for i := range r.hashes {
		if len(r.record(i).bases.of(r.records)) == 0 {
			continue
		}
		s := r.symbolAt(i)
		for _, base := range s.Bases {
			children[base] = append(children[base], s)
		}
	}
	return children
}
