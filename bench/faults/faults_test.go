package main

import (
	"errors"
	"testing"
	"time"
)

func TestSelectingNoFaultIsAnError(t *testing.T) {
	for _, only := range []string{"mistyped", "partition"} {
		if chosen, err := chooseFaults(settings{only: only}); err == nil {
			t.Errorf("-only %s chooses %d faults", only, len(chosen))
		}
	}
	if chosen, err := chooseFaults(settings{only: "partition", long: true}); len(chosen) != 1 {
		t.Errorf("a long run chooses %d faults (%v)", len(chosen), err)
	}
}

func TestFaultCheck(t *testing.T) {
	strict := fault{latency: time.Second}
	lenient := fault{mayReject: true}
	cause := errors.New("a cause")
	for _, c := range []struct {
		counters        counters
		strict, lenient bool
	}{
		{counters{queries: 9}, true, true},
		{counters{queries: 9, rejected: 1, firstRejected: cause}, false, true},
		{counters{queries: 9, worst: time.Minute}, false, true},
		{counters{queries: 9, wrong: 1, firstWrong: cause}, false, false},
		{counters{queries: 9, errored: 1, firstError: cause}, false, false},
		{counters{queries: 9, rejected: 9, firstRejected: cause}, false, false},
		{counters{}, false, false},
	} {
		a := strict.check(c.counters, true)
		b := lenient.check(c.counters, true)
		if (a == nil) != c.strict || (b == nil) != c.lenient {
			t.Errorf("%+v: got %v, and %v where rejections are allowed", c.counters, a, b)
		}
	}
}
