package web

import (
	"strconv"
	"testing"
)

func TestATrailIsBoundedAndNeverLeadsBackToTheWrongPage(t *testing.T) {
	var at trail
	const pages = 3 * maxTrail
	for page := 1; page <= pages; page++ {
		at = at.next(strconv.Itoa(page))
	}
	steps := 0
	for before, isKnown := at.previous(); isKnown; before, isKnown = before.previous() {
		steps++
		if want := strconv.Itoa(pages - steps); before.start() != want {
			t.Fatalf("step %d leads to %q, not %s", steps, before.start(), want)
		}
	}
	if len(at) > maxTrail+1 || steps != maxTrail-1 {
		t.Errorf("a trail of %d starts leads %d pages back", len(at), steps)
	}
}
