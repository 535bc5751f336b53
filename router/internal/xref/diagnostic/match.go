package diagnostic

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// stepsPerByte and spareSteps bound the work of matching one format. Only substitutions that multiply reach it.
	stepsPerByte = 256
	spareSteps   = 1 << 16
)

// A state is one way to have read the start of a message.
type state struct {
	end int
	// literal counts the bytes that the format's own text accounts for.
	literal int
}

type matcher struct {
	text          string
	substitutions func(name string) *Format
	steps, depth  int
}

// Match reports whether the format can print a text, and at most how many of its bytes are then the format's own.
// It follows all ways at once, so its time is the product of the two lengths at worst.
// The text may lack a space at its end, as a pasted one would.
// substitutions returns the format that a %sub names, or nil.
func (f *Format) Match(text string, substitutions func(name string) *Format) (literalBytes int, fits bool) {
	if !strings.Contains(text, f.required) {
		return 0, false
	}
	m := matcher{text: text + " ", substitutions: substitutions, steps: spareSteps + stepsPerByte*len(text)}
	for _, s := range m.sequence(f.parts, []state{{}}) {
		if s.end >= len(text) {
			return s.literal - (s.end - len(text)), true
		}
	}
	return 0, false
}

// sequence advances states over some parts. States are ordered by their end, and there is one for each.
func (m *matcher) sequence(parts []part, states []state) []state {
	for i := 0; i < len(parts) && len(states) > 0; i++ {
		m.steps -= len(states)
		if m.steps < 0 {
			return nil
		}
		states = m.advance(&parts[i], states)
	}
	return states
}

func (m *matcher) advance(p *part, states []state) (next []state) {
	switch p.kind {
	case literal:
		for _, s := range states {
			if strings.HasPrefix(m.text[s.end:], p.text) {
				next = append(next, state{s.end + len(p.text), s.literal + len(p.text)})
			}
		}
		return next
	case ordinal:
		for _, s := range states {
			if length := ordinalLength(m.text[s.end:]); length > 0 {
				next = append(next, state{s.end + length, s.literal + len("th")})
			}
		}
		return bestOfEach(next)
	case choice:
		for _, arm := range p.arms {
			next = append(next, m.sequence(arm, states)...)
			m.steps -= len(states)
		}
		return bestOfEach(next)
	case substitution:
		if f := m.substitutions(p.text); f != nil && m.depth < maxNesting {
			m.depth++
			defer func() { m.depth-- }()
			return m.sequence(f.parts, states)
		}
	}
	return m.skipAnyText(states)
}

func (m *matcher) skipAnyText(states []state) []state {
	next := make([]state, 0, len(m.text)+1-states[0].end)
	best := 0
	for end := states[0].end; end <= len(m.text); end++ {
		if len(states) > 0 && states[0].end == end {
			best = max(best, states[0].literal)
			states = states[1:]
		}
		next = append(next, state{end, best})
	}
	return next
}

func bestOfEach(states []state) []state {
	slices.SortFunc(states, func(a, b state) int { return cmp.Or(a.end-b.end, b.literal-a.literal) })
	return slices.CompactFunc(states, func(a, b state) bool { return a.end == b.end })
}

// ordinalLength returns the length of the 1st or 12th that a text starts with, or zero.
func ordinalLength(text string) int {
	const maxDigits = 20
	digits := 0
	for digits < min(len(text), maxDigits) && isDigit(text[digits]) {
		digits++
	}
	suffix := text[digits:min(digits+2, len(text))]
	if digits == 0 || !slices.Contains([]string{"st", "nd", "rd", "th"}, suffix) {
		return 0
	}
	return digits + len(suffix)
}
