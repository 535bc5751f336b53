package sema

// A Confidence is Resolved, or the reason why an answer is a guess. Along a chain of steps it only ever goes down.
type Confidence uint8

// The reasons. When several apply, the first that arose is kept, since the others follow from it.
const (
	Resolved Confidence = iota
	NotDeclared
	UnknownType
	Dependent
	UnknownBase
	AmbiguousCall
	AmbiguousSpecialization
	AmbiguousHeader
	Configuration
	DisabledCode
	MacroBody
	NotParsed
	TooComplex
)

var reasons = [...]string{
	NotDeclared:             "no included file declares it",
	UnknownType:             "the type before it is not known",
	Dependent:               "it depends on a template parameter",
	UnknownBase:             "a base class is not known",
	AmbiguousCall:           "several overloads may fit",
	AmbiguousSpecialization: "several specializations may fit",
	AmbiguousHeader:         "several headers fit an #include",
	Configuration:           "it depends on an #if",
	DisabledCode:            "an #if leaves it out",
	MacroBody:               "it is in a macro's body",
	NotParsed:               "the code around it was not understood",
	TooComplex:              "the code is too complex",
}

// String returns the reason, or nothing for Resolved.
func (c Confidence) String() string { return reasons[c] }

// lower notes that the answer being worked out is a guess.
func (u *unit) lower(reason Confidence) {
	if u.confidence == Resolved {
		u.confidence = reason
	}
}

// aside runs steps whose confidence does not bear on the answer being worked out, and returns it.
func (u *unit) aside(steps func()) Confidence {
	outer := u.confidence
	u.confidence = Resolved
	steps()
	inner := u.confidence
	u.confidence = outer
	return inner
}
