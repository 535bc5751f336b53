package match

import (
	"encoding/binary"
	"regexp/syntax"
	"unicode/utf8"
)

// cacheBudget bounds the bytes of one DFA. When they are spent it starts afresh, so a hostile expression costs
// time in proportion to its size and the text, and no more memory.
const cacheBudget = 4 << 20

// entryOverhead is about what a map spends on an entry.
const entryOverhead = 48

// A move is where the row of the next state starts in the table, with flags above it.
type move = uint32

const (
	// matchedBefore says that a match ended just before the character that was read.
	matchedBefore move = 1 << (31 - iota)
	// deadEnd says that no longer match can follow.
	deadEnd
	// unbuilt marks a move that has not been worked out yet.
	unbuilt
)

// A dfa runs a program, building each state when the text first leads to it.
//
// A state is the NFA's live threads in order of preference, the kind of the last character, and whether a match may
// still begin further on. Threads stop short of assertions, which need the next character too; that is why a match
// is reported one character late.
type dfa struct {
	*program
	budget, spent int
	// done is looked at whenever the budget is spent. Once it is closed, every new move is a dead end.
	done <-chan struct{}

	table []move
	// wideMoves are the moves on the characters that have no column.
	wideMoves map[[2]uint32]move
	// states holds each state's encoding: its kind, whether it is searching, and its threads.
	states []string
	rows   map[string]move
	starts [charKinds]move

	// Scratch space for building a state. An instruction was reached in this step if its stamp is the current one.
	stamps  []uint64
	stamp   uint64
	pending []uint32
	encoded []byte
}

func newDFA(p *program, done <-chan struct{}) *dfa {
	d := &dfa{
		program: p, budget: cacheBudget, done: done, stamps: make([]uint64, len(p.Inst)),
		wideMoves: map[[2]uint32]move{}, rows: map[string]move{},
	}
	d.forget()
	return d
}

func (d *dfa) forget() {
	clear(d.wideMoves)
	clear(d.rows)
	clear(d.states)
	d.table, d.states, d.spent = d.table[:0], d.states[:0], 0
	for kind := range d.starts {
		d.starts[kind] = unbuilt
	}
}

// findEnd returns where the leftmost-first match that starts at or after from ends, or -1.
// If any will do, it stops as soon as one has ended.
func (d *dfa) findEnd(text []byte, from int, anyWillDo bool) int {
	before, _ := charBefore(text, from)
	row := d.start(before)
	end := -1
	for at := from; ; {
		at, row = d.glide(text, at, row)
		r, size := charAt(text, at)
		next := d.next(row, r)
		if next&matchedBefore != 0 {
			if end = at; anyWillDo {
				return end
			}
		}
		if next&deadEnd != 0 || size == 0 {
			return end
		}
		at = at + size
		row = next &^ matchedBefore
	}
}

// glide follows the moves that are built and have no flag. Nearly all of a DFA's time is spent here.
func (d *dfa) glide(text []byte, at int, row move) (int, move) {
	table := d.table
	columns := &d.columns
	for ; at < len(text); at++ {
		next := table[row+move(columns[text[at]])]
		if next >= unbuilt {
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
		if next&matchedBefore != 0 {
			start = at
		}
		if next&deadEnd != 0 || at <= from {
			return start
		}
		at = at - size
		row = next &^ matchedBefore
	}
}

// start returns the state to begin in after a character. A forward DFA searches; a backward one is anchored.
func (d *dfa) start(last rune) move {
	kind := d.kindOf(last)
	if d.starts[kind] == unbuilt {
		state := []byte{byte(kind), 1}
		if d.backward {
			state = binary.LittleEndian.AppendUint32([]byte{byte(kind), 0}, uint32(d.Start))
		}
		d.starts[kind] = d.rowOf(state)
	}
	return d.starts[kind]
}

// next returns the move on a character. Rows from before the call may be void after it.
func (d *dfa) next(row move, r rune) move {
	hasColumn := uint32(r) < utf8.RuneSelf && r != '\r'
	if hasColumn {
		if next := d.table[row+move(d.columns[r])]; next != unbuilt {
			return next
		}
	} else if next, ok := d.wideMoves[[2]uint32{row, uint32(r)}]; ok {
		return next
	}
	state := d.states[int(row)/d.width]
	if d.spent > d.budget {
		if isClosed(d.done) {
			return deadEnd
		}
		d.forget()
		row = d.rowOf([]byte(state))
	}
	next := d.build(state, r)
	if hasColumn {
		d.table[row+move(d.columns[r])] = next
	} else {
		d.wideMoves[[2]uint32{row, uint32(r)}] = next
		d.spent += entryOverhead
	}
	return next
}

// build takes one step of the NFA.
func (d *dfa) build(state string, r rune) (flags move) {
	kind := d.kindOf(r)
	searching := state[1]
	threads := state[2:]
	holding := d.holding(charKind(state[0]), kind)
	pending := d.pending[:0]
	if searching != 0 {
		pending = append(pending, uint32(d.Start))
	}
	for end := len(threads); end > 0; end -= 4 {
		pending = append(pending, binary.LittleEndian.Uint32([]byte(threads[end-4:end])))
	}
	d.stamp++
	next := d.encoded[:0]
	next = append(next, byte(kind), 0)
	for len(pending) > 0 {
		pc := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if d.stamps[pc] == d.stamp {
			continue
		}
		d.stamps[pc] = d.stamp
		switch inst := &d.Inst[pc]; inst.Op {
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Arg, inst.Out)
		case syntax.InstNop, syntax.InstCapture:
			pending = append(pending, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holding == 0 {
				pending = append(pending, inst.Out)
			}
		case syntax.InstMatch:
			flags = matchedBefore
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
		return flags | deadEnd
	}
	return flags | d.rowOf(next)
}

func (d *dfa) rowOf(state []byte) move {
	row, ok := d.rows[string(state)]
	if !ok {
		row = move(len(d.table))
		kept := string(state)
		d.states = append(d.states, kept)
		d.rows[kept] = row
		for range d.width {
			d.table = append(d.table, unbuilt)
		}
		d.spent += len(state) + 4*d.width + entryOverhead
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
