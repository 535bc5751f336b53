package sema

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
	u.effort++
	if u.effort > maxEffort || u.recursion >= maxRecursion {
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
