package linediff

import "bytes"

// runEnd returns the first line from i on that is not changed.
func (s *side) runEnd(i int) int {
	for s.changed[i] {
		i++
	}
	return i
}

// runStart returns the first of the changed lines that end just before i.
func (s *side) runStart(i int) int {
	for i > 0 && s.changed[i-1] {
		i--
	}
	return i
}

// A run is the changed lines [start, end) between two unchanged ones. It may be empty.
type run struct {
	*side
	start, end int
}

func (r *run) next() { r.start, r.end = r.end+1, r.runEnd(r.end+1) }

func (r *run) previous() { r.start, r.end = r.runStart(r.start-1), r.start-1 }

// up moves the run by one line if the text allows it, and joins it with any run that it then touches.
func (r *run) up() bool {
	if r.start == 0 || !bytes.Equal(r.line(r.start-1), r.line(r.end-1)) {
		return false
	}
	r.changed[r.start-1] = true
	r.changed[r.end-1] = false
	r.start, r.end = r.runStart(r.start-1), r.end-1
	return true
}

func (r *run) down() bool {
	if r.end == r.count() || !bytes.Equal(r.line(r.start), r.line(r.end)) {
		return false
	}
	r.changed[r.start] = false
	r.changed[r.end] = true
	r.start, r.end = r.start+1, r.runEnd(r.end)
	return true
}

// slide positions the runs that could be in several places, as GNU diff and git do. Runs merge where they can.
// Each is aligned with a change on the other side or, failing that, moved as far down as it can go.
func slide(s, other *side) {
	here := run{s, 0, s.runEnd(0)}
	opposite := run{other, 0, other.runEnd(0)}
	for {
		if here.end > here.start {
			slideRun(&here, &opposite)
		}
		if here.end == s.count() {
			return
		}
		here.next()
		opposite.next()
	}
}

func slideRun(here, opposite *run) {
	hasOpposite := false
	for size := 0; size != here.end-here.start; {
		size = here.end - here.start
		for here.up() {
			opposite.previous()
		}
		hasOpposite = opposite.end > opposite.start
		for here.down() {
			opposite.next()
			hasOpposite = hasOpposite || opposite.end > opposite.start
		}
	}
	for hasOpposite && opposite.end == opposite.start && here.up() {
		opposite.previous()
	}
}
