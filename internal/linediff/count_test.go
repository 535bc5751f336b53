package linediff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/testseed"
)

// edited replaces, inserts, deletes and moves some runs of lines.
func edited(random *rand.Rand, lines []string, edits int, newLine func() string) []string {
	lines = slices.Clone(lines)
	for range edits {
		from := random.IntN(len(lines) + 1)
		to := min(from+random.IntN(1<<random.IntN(8)), len(lines))
		run := slices.Clone(lines[from:to])
		lines = slices.Delete(lines, from, to)
		if random.IntN(2) == 0 {
			for i := range run {
				run[i] = newLine()
			}
		}
		lines = slices.Insert(lines, random.IntN(len(lines)+1), run[:random.IntN(len(run)+1)]...)
		lines = slices.Insert(lines, min(from, len(lines)), newLine())
	}
	return lines
}

func TestCountAgreesWithEdits(t *testing.T) {
	random := testseed.Rand(t)
	var counter Counter
	for round := range 1500 {
		distinct := 1 << random.IntN(12)
		newLine := func() string { return fmt.Sprintln(random.IntN(distinct)) }
		before := make([]string, random.IntN(1<<random.IntN(11)))
		edits := random.IntN(1 << random.IntN(6))
		if round%500 == 0 {
			// These are too many edits for a shortest diff.
			before = make([]string, 30_000)
			edits = 1500
		}
		for i := range before {
			before[i] = newLine()
		}
		var texts [2][]byte
		for i, lines := range [2][]string{before, edited(random, before, edits, newLine)} {
			texts[i] = []byte(strings.TrimSuffix(strings.Join(lines, ""), "\n"[random.IntN(2):]))
		}
		want := 0
		for _, edit := range Edits(texts[0], texts[1]) {
			want += edit.NewEnd - edit.NewStart
		}
		if got := counter.Added(texts[0], texts[1]); got != want {
			t.Fatalf("round %d: %d lines are counted as added, and the edits have %d", round, got, want)
		}
	}
}
