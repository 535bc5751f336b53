package match

// numLanes is how many parts of a text a DFA reads at once. Each transition is a load that must wait for the one
// before, so a single lane leaves the processor idle most of the time.
const numLanes = 4

// A lane is a part of a text, of whole lines, that a DFA is reading.
type lane struct {
	// The lines before start are done with, and row is the state at the offset at.
	start, at, end int
	row            transition
	// matches has an offset in each line that holds a match.
	matches []int
}

// findLines records in the lanes, in order, the lines after from that hold a match. It is for single-line terms.
func (d *dfa) findLines(text []byte, from int, lanes *[numLanes]lane) {
	first := d.start('\n')
	share := (len(text) - from) / numLanes
	for i, start := 0, from; i < numLanes; i++ {
		end := len(text)
		if i < numLanes-1 {
			end = max(start, from+(i+1)*share)
			if end > start {
				end = lineEnd(text, end-1)
			}
		}
		lanes[i] = lane{start: start, at: start, end: end, row: first, matches: lanes[i].matches[:0]}
		start = end
	}
	resets := d.resets
	for stopped := d.scanLanesCached(text, lanes); stopped != nil; stopped = d.scanLanesCached(text, lanes) {
		r, size := charAt(text, stopped.at)
		next := d.next(stopped.row, r)
		if d.resets != resets || next == flagDead {
			break
		}
		if next&flagMatch != 0 {
			stopped.matched(text, stopped.at, first)
		} else {
			stopped.at += size
			stopped.row = next
		}
	}
	for i := range lanes {
		l := &lanes[i]
		if d.resets != resets {
			l.at = lineStart(text, l.start, l.at)
			l.row = d.start('\n')
		}
		d.finishLane(text[:l.end], l)
	}
}

// matched records a match, and moves on to the next line in the state first.
func (l *lane) matched(text []byte, at int, first transition) {
	l.matches = append(l.matches, at)
	l.at = lineEnd(text, at)
	l.start = l.at
	l.row = first
}

// scanLanesCached is scanCached for all lanes in turn. It returns the lane that came to a transition with a flag,
// or nil if one came to its end. The loop is written so that it just fits the registers of amd64.
func (d *dfa) scanLanesCached(text []byte, lanes *[numLanes]lane) *lane {
	length := len(text)
	for i := range lanes {
		length = min(length, lanes[i].end-lanes[i].at)
	}
	text0 := text[lanes[0].at:][:length]
	text1 := text[lanes[1].at:][:length]
	text2 := text[lanes[2].at:][:length]
	text3 := text[lanes[3].at:][:length]
	row0, row1, row2, row3 := lanes[0].row, lanes[1].row, lanes[2].row, lanes[3].row
	table := d.table
	byteClasses := d.byteClasses
	var read, stopped int
	for ; read < length; read++ {
		next := table[row0+transition(byteClasses[text0[read]])]
		if next >= flagUnknown {
			break
		}
		row0 = next
		if next = table[row1+transition(byteClasses[text1[read]])]; next >= flagUnknown {
			stopped = 1
			break
		}
		row1 = next
		if next = table[row2+transition(byteClasses[text2[read]])]; next >= flagUnknown {
			stopped = 2
			break
		}
		row2 = next
		if next = table[row3+transition(byteClasses[text3[read]])]; next >= flagUnknown {
			stopped = 3
			break
		}
		row3 = next
	}
	lanes[0].row, lanes[1].row, lanes[2].row, lanes[3].row = row0, row1, row2, row3
	for i := range lanes {
		lanes[i].at += read
		if i < stopped {
			lanes[i].at++
		}
	}
	if read == length {
		return nil
	}
	return &lanes[stopped]
}

// finishLane reads the rest of a lane alone. The text must end where the lane does.
func (d *dfa) finishLane(text []byte, l *lane) {
	for l.start < l.end {
		end := d.findEndFrom(text, l.at, l.row, true)
		if end < 0 || pastLastLine(text, end) {
			return
		}
		l.matched(text, end, d.start('\n'))
	}
}
