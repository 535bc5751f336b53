package main

import (
	"errors"
	"testing"
	"time"
)

func TestARunOfNoFaultIsRefused(t *testing.T) {
	for _, only := range []string{"mistyped", "partition"} {
		if chosen, err := chooseFaults(settings{only: only}); err == nil {
			t.Errorf("-only %s chooses %d faults", only, len(chosen))
		}
	}
	if chosen, err := chooseFaults(settings{only: "partition", long: true}); len(chosen) != 1 {
		t.Errorf("a long run chooses %d faults (%v)", len(chosen), err)
	}
}

func TestJudge(t *testing.T) {
	strict := fault{latency: time.Second}
	lenient := fault{mayRefuse: true}
	cause := errors.New("a cause")
	for _, c := range []struct {
		tally           tally
		strict, lenient bool
	}{
		{tally{queries: 9}, true, true},
		{tally{queries: 9, refused: 1, firstRefused: cause}, false, true},
		{tally{queries: 9, worst: time.Minute}, false, true},
		{tally{queries: 9, wrong: 1, firstWrong: cause}, false, false},
		{tally{queries: 9, broken: 1, firstBroken: cause}, false, false},
		{tally{queries: 9, refused: 9, firstRefused: cause}, false, false},
		{tally{}, false, false},
	} {
		if a, b := strict.judge(c.tally, true), lenient.judge(c.tally, true); (a == nil) != c.strict || (b == nil) != c.lenient {
			t.Errorf("%+v is judged %v, and where refusals are allowed %v", c.tally, a, b)
		}
	}
}
