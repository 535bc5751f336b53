package diagnostic

import "cmp"

const (
	// minLiteralBytes is how much of a message a format must account for, unless the flag points to its diagnostic.
	// Otherwise "%0" and "%0: %1" would fit whatever is asked.
	minLiteralBytes = 4
	// strongLiteralBytes is about three words, which a text does not share with a format by chance.
	strongLiteralBytes = 16
)

// A Definition is all of a diagnostic that shows in its messages.
type Definition struct {
	Format *Format
	// Severity is that of its class, and Printed the one that it has unless a flag changes it.
	Severity, Printed string
	// Group is its warning flag without the -W, or "".
	Group string
}

// A Fit says how well a diagnostic explains a message.
type Fit struct {
	// hasGroup means that the message shows the diagnostic's flag.
	hasGroup bool
	// score is the bytes that the format accounts for, less a share for each sign that it is another diagnostic.
	score int
	// IsWeak means that the message is nearly all arguments, and that nothing else points to the diagnostic.
	IsWeak bool
}

// Compare orders the better fit first.
func (f Fit) Compare(other Fit) int {
	if f.hasGroup != other.hasGroup {
		if f.hasGroup {
			return -1
		}
		return 1
	}
	return cmp.Compare(other.score, f.score)
}

// Fit reports whether the diagnostic can print a message, and how well. substitutions is as for Format.Match.
func (d *Definition) Fit(m *Message, substitutions func(name string) *Format) (_ Fit, fits bool) {
	literalBytes, matches := d.Format.Match(m.Text, substitutions)
	if !matches {
		return Fit{}, false
	}
	f := Fit{hasGroup: m.Group != "" && m.Group == d.Group, score: literalBytes * d.percentAgreement(m)}
	isPlain := m.Severity == d.Printed || literalBytes >= min(len(m.Text)/2, strongLiteralBytes)
	f.IsWeak = !f.hasGroup && !isPlain
	return f, f.hasGroup || literalBytes >= minLiteralBytes
}

// percentAgreement lowers a score where the prefix or the flags are not what the diagnostic prints.
// It rules nothing out: the message may be from another release, or printed with unusual options.
func (d *Definition) percentAgreement(m *Message) int {
	const full, likely, unlikely = 100, 90, 50
	switch {
	case m.Severity == "" && m.Group == "":
		return full
	case m.Severity != "" && !d.mayPrint(m):
		return unlikely
	case m.Group != d.Group:
		return likely - 1
	case m.Severity != "" && (m.Severity == d.Printed) == m.IsPromoted:
		return likely
	}
	return full
}

func (d *Definition) mayPrint(m *Message) bool {
	if d.Severity == Warning {
		return m.Severity == Warning || m.Severity == Error
	}
	return m.Severity == d.Severity && !m.IsPromoted
}
