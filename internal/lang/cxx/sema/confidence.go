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

// A memo keeps results with their confidence, which then applies to every answer that uses them.
type memo[K comparable, V any] map[K]*result[V]

type result[V any] struct {
	value      V
	confidence Confidence
}

// get returns onCycle to a computation that needs its own result.
func (m *memo[K, V]) get(u *unit, key K, onCycle V, compute func() V) V {
	r := (*m)[key]
	if r == nil {
		if !u.enter() {
			return onCycle
		}
		defer u.leave()
		if *m == nil {
			*m = memo[K, V]{}
		}
		r = &result[V]{value: onCycle}
		(*m)[key] = r
		outer := u.expansion
		u.expansion = nil
		r.confidence = u.aside(func() { r.value = compute() })
		u.expansion = outer
		if u.effort > maxEffort {
			// The next use has its own allowance, and may get further.
			delete(*m, key)
		}
	}
	u.lower(r.confidence)
	return r.value
}

const (
	// maxEffort bounds the steps that one name takes, and maxRecursion their depth. Real code needs a tenth.
	maxEffort    = 50_000
	maxRecursion = 1500
	// All names of a unit draw their steps from one reserve. It starts at initialReserve and grows by minEffort for
	// each, so that a file full of hard names does not take maxEffort for every one.
	initialReserve = 40 * maxEffort
	minEffort      = 100
	// comparisonsPerStep is how many entries of a list are searched in about the time of a step.
	comparisonsPerStep = 64
)

// enter says whether another step may be taken. If so, the caller calls leave.
func (u *unit) enter() bool {
	if u.effort++; u.effort > maxEffort || u.recursion >= maxRecursion {
		u.lower(TooComplex)
		return false
	}
	u.recursion++
	return true
}

func (u *unit) leave() { u.recursion-- }

// renewEffort starts a new allowance, and returns what is left of the last to the reserve.
func (u *unit) renewEffort() {
	u.reserve += minEffort + max(maxEffort-u.effort, 0)
	allowance := min(u.reserve, maxEffort)
	u.reserve -= allowance
	u.effort = maxEffort - allowance
}

// Spend is part of lookup.Semantics.
func (u *unit) Spend(comparisons int) bool {
	u.comparisons += comparisons
	u.effort += u.comparisons / comparisonsPerStep
	u.comparisons %= comparisonsPerStep
	if u.effort > maxEffort {
		u.GiveUp()
	}
	return u.effort <= maxEffort
}

// GiveUp is part of lookup.Semantics.
func (u *unit) GiveUp() { u.lower(TooComplex) }
