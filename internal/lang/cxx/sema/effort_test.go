package sema

import "testing"

func TestHardNamesShareOneReserve(t *testing.T) {
	const names = 1000
	u := &unit{reserve: initialReserve}
	steps := 0
	for name := range names {
		u.renewEffort()
		before := steps
		for u.enter() {
			u.leave()
			steps++
		}
		if own := steps - before; own < minEffort || own > maxEffort {
			t.Fatalf("name %d took %d steps", name, own)
		}
	}
	if limit := initialReserve + maxEffort + names*minEffort; steps > limit {
		t.Errorf("all took %d steps, want at most %d", steps, limit)
	}
}
