package match

import (
	"encoding/binary"
	"regexp/syntax"
	"unicode/utf8"
)

// A full cache is reset, so even a pathological expression takes bounded memory, and time in proportion to its size
// times that of the text. A DFA has up to maxDFACacheSize bytes, and a query's terms share totalDFACacheSize.
const (
	maxDFACacheSize   = 4 << 20
	minDFACacheSize   = 8 << 10
	totalDFACacheSize = 16 << 20
)

// entryOverhead is about what a map spends on an entry.
const entryOverhead = 48

// A transition is the offset of the next state's row in the table, with flags in its top bits.
type transition = uint32

const (
	// flagMatch says that a match ended just before the character that was read.
	flagMatch transition = 1 << (31 - iota)
	// flagDead says that no longer match can follow.
	flagDead
	// flagUnknown marks a transition that has not been computed yet.
	flagUnknown
)

// A dfa runs a program, building each state when the text first leads to it.
//
// A state is the NFA's live threads in order of preference, the kind of the last character, and whether a match may
// still begin further on. Threads stop short of assertions, which need the next character too; that is why a match
// is reported one character late.
type dfa struct {
	*program
	maxCacheSize, cacheSize int
	// resets counts the times that the cache was emptied.
	resets int
	// done is checked whenever the cache is full. Once it is closed, new transitions lead to the dead state.
	done <-chan struct{}

	table []transition
	// runeTransitions are those on the characters that have no byte class.
	runeTransitions map[[2]uint32]transition
	// states holds each state's encoding: its kind, whether it is searching, and its threads.
	states []string
	rows   map[string]transition
	starts [charKinds]transition

	// Scratch space for building a state. An instruction was reached in this step if its entry in visited is step.
	visited []uint64
	step    uint64
	pending []uint32
	encoded []byte
}

func newDFA(p *program, maxCacheSize int, done <-chan struct{}) *dfa {
	d := &dfa{
		program: p, maxCacheSize: maxCacheSize, done: done, visited: make([]uint64, len(p.Inst)),
		runeTransitions: map[[2]uint32]transition{}, rows: map[string]transition{},
	}
	d.resetCache()
	return d
}

func (d *dfa) resetCache() {
	clear(d.runeTransitions)
	clear(d.rows)
	clear(d.states)
	d.table = d.table[:0]
	d.states = d.states[:0]
	d.cacheSize = 0
	d.resets++
	for kind := range d.starts {
		d.starts[kind] = flagUnknown
	}
}

// findEnd returns where the leftmost-first match that starts at or after from ends, or -1.
// With earliest, it stops at the first offset where any match ends.
func (d *dfa) findEnd(text []byte, from int, earliest bool) int {
	before, _ := charBefore(text, from)
	return d.findEndFrom(text, from, d.start(before), earliest)
}

// findEndFrom is findEnd for a search that has reached a state at an offset.
func (d *dfa) findEndFrom(text []byte, at int, row transition, earliest bool) int {
	for end := -1; ; {
		at, row = d.scanCached(text, at, row)
		r, size := charAt(text, at)
		next := d.next(row, r)
		if next&flagMatch != 0 {
			end = at
			if earliest {
				return end
			}
		}
		if next&flagDead != 0 || size == 0 {
			return end
		}
		at += size
		row = next &^ flagMatch
	}
}

// scanCached follows cached transitions up to the first with a flag.
func (d *dfa) scanCached(text []byte, at int, row transition) (int, transition) {
	table := d.table
	byteClasses := &d.byteClasses
	for ; at < len(text); at++ {
		next := table[row+transition(byteClasses[text[at]])]
		if next >= flagUnknown {
			break
		}
		row = next
	}
	return at, row
}

// findStart returns the start, at or after from, of the longest match that ends at end. There must be one.
func (d *dfa) findStart(text []byte, from, end int) int {
	after, _ := charAt(text, end)
	row := d.start(after)
	start := end
	for at := end; ; {
		r, size := charBefore(text, at)
		next := d.next(row, r)
		if next&flagMatch != 0 {
			start = at
		}
		if next&flagDead != 0 || at <= from {
			return start
		}
		at -= size
		row = next &^ flagMatch
	}
}

// start returns the state to begin in after a character. A forward DFA searches; a backward one is anchored.
func (d *dfa) start(last rune) transition {
	kind := d.kindOf(last)
	if d.starts[kind] == flagUnknown {
		state := []byte{byte(kind), 1}
		if d.backward {
			state = binary.LittleEndian.AppendUint32([]byte{byte(kind), 0}, uint32(d.Start))
		}
		d.starts[kind] = d.rowOf(state)
	}
	return d.starts[kind]
}

// next returns the transition on a character. It may reset the cache, which invalidates all earlier rows.
func (d *dfa) next(row transition, r rune) transition {
	hasClass := uint32(r) < utf8.RuneSelf && r != '\r'
	if hasClass {
		if next := d.table[row+transition(d.byteClasses[r])]; next != flagUnknown {
			return next
		}
	} else if next, ok := d.runeTransitions[[2]uint32{row, uint32(r)}]; ok {
		return next
	}
	state := d.states[int(row)/d.stride]
	if d.cacheSize > d.maxCacheSize {
		if isClosed(d.done) {
			return flagDead
		}
		d.resetCache()
		row = d.rowOf([]byte(state))
	}
	next := d.build(state, r)
	if hasClass {
		d.table[row+transition(d.byteClasses[r])] = next
	} else {
		d.runeTransitions[[2]uint32{row, uint32(r)}] = next
		d.cacheSize += entryOverhead
	}
	return next
}

// build takes one step of the NFA.
func (d *dfa) build(state string, r rune) (flags transition) {
	kind := d.kindOf(r)
	searching := state[1]
	threads := state[2:]
	satisfied := d.assertionsBetween(charKind(state[0]), kind)
	pending := d.pending[:0]
	if searching != 0 {
		pending = append(pending, uint32(d.Start))
	}
	for end := len(threads); end > 0; end -= 4 {
		pending = append(pending, binary.LittleEndian.Uint32([]byte(threads[end-4:end])))
	}
	d.step++
	next := d.encoded[:0]
	next = append(next, byte(kind), 0)
	for len(pending) > 0 {
		pc := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if d.visited[pc] == d.step {
			continue
		}
		d.visited[pc] = d.step
		switch inst := &d.Inst[pc]; inst.Op {
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Arg, inst.Out)
		case syntax.InstNop, syntax.InstCapture:
			pending = append(pending, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^satisfied == 0 {
				pending = append(pending, inst.Out)
			}
		case syntax.InstMatch:
			flags = flagMatch
			searching = 0
			if !d.backward {
				pending = pending[:0] // Threads of lower preference, later starts among them, have lost.
			}
		default:
			if accepts(inst, r) {
				next = binary.LittleEndian.AppendUint32(next, inst.Out)
			}
		}
	}
	next[1] = searching
	d.pending = pending
	d.encoded = next
	if len(next) == 2 && searching == 0 {
		return flags | flagDead
	}
	return flags | d.rowOf(next)
}

func (d *dfa) rowOf(state []byte) transition {
	row, ok := d.rows[string(state)]
	if !ok {
		row = transition(len(d.table))
		kept := string(state)
		d.states = append(d.states, kept)
		d.rows[kept] = row
		for range d.stride {
			d.table = append(d.table, flagUnknown)
		}
		d.cacheSize += len(state) + 4*d.stride + entryOverhead
	}
	return row
}

func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}
