package outline

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/varint"
)

// ErrDamaged means that some bytes are not a stored outline.
var ErrDamaged = errors.New("damaged outline")

// A Reader answers questions from a stored outline, in place. The zero Reader holds an empty outline.
// No symbol or name that it returns points into the stored bytes. It is not safe for concurrent use.
type Reader struct {
	stored, states, context, hashes, index, records []byte
	// checker, if set, verifies the stored bytes before they are read.
	checker Checker
	// size is the length of the stored bytes.
	size int
	// Two blocks are cached: one for the lines last asked about, and one for the definition around them.
	blocks [2]block
	recent int
	// lastBlock is the last result of blockBefore.
	lastBlock int
	name      []byte

	enclosingNumber int
	enclosingName   string
	// names is where the enclosing names are cut from, which saves an allocation for each.
	names *strings.Builder
}

// A Checker verifies a large outline piece by piece, so that a lookup need not read all of it.
type Checker interface {
	// Check returns only if the bytes from start to end are intact. The range may run past the outline.
	Check(start, end int)
}

// Reset points the reader at another outline. After an error it holds an empty one.
func (r *Reader) Reset(encoded []byte) error { return r.ResetChecked(encoded, nil) }

// check verifies a range of a section. It finds the section by its capacity, which reaches to the outline's end.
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
	r.blocks[0].number = -1
	r.blocks[1].number = -1
	r.enclosingNumber = -1
	r.lastBlock = 0
	r.stored = nil
	r.states = nil
	r.context = nil
	r.hashes = nil
	r.index = nil
	r.records = nil
	if len(encoded) == 0 {
		return nil
	}
	if len(encoded) > math.MaxInt32 {
		return ErrDamaged
	}
	d := varint.NewDecoder(encoded)
	r.check(encoded, 0, 3*binary.MaxVarintLen64)
	symbols := readInt(d)
	stateCount := readInt(d)
	contextSize := readInt(d)
	// Raw would clip a section's capacity, which check needs.
	section := func(size int) []byte { return readSpan(d, size).of(encoded) }
	states := section(stateCount * pairSize)
	context := section(contextSize)
	hashes := section(symbols)
	index := section((symbols + blockSize - 1) / blockSize * pairSize)
	if d.Failed() {
		return ErrDamaged
	}
	r.check(index, 0, len(index))
	r.stored = encoded
	r.states = states
	r.context = context
	r.hashes = hashes
	r.index = index
	r.records = encoded[d.Offset():]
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
	r.check(r.states, 0, len(r.states))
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
		b.reader = r
		b.decoder = r.recordsAt(offset)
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

// Usings returns the using-directives outside functions.
func (r *Reader) Usings() []symbol.Using { return readUsings(r.contextDecoder()) }

func (r *Reader) contextDecoder() *varint.Decoder {
	r.check(r.context, 0, len(r.context))
	return varint.NewDecoder(r.context)
}

// readUsings reads the start of the context section.
func readUsings(d *varint.Decoder) []symbol.Using {
	var usings []symbol.Using
	for count := readInt(d); count > 0 && !d.Failed(); count-- {
		usings = append(usings, symbol.Using{
			Scope: readName(d, ""), Namespace: readName(d, ""), FirstLine: readInt(d), LastLine: readInt(d),
		})
	}
	return usings
}

// Includes returns the paths of the included files, as written.
func (r *Reader) Includes() []string {
	var includes []string
	last := ""
	d := r.contextDecoder()
	readUsings(d)
	for d.Len() > 0 {
		last = readName(d, last)
		includes = append(includes, last)
	}
	return includes
}
