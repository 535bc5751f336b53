package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
)

// A tally counts the cases in which something holds, such as that an answer is right.
type tally struct{ count, all int }

func (t *tally) add(holds bool) {
	t.all++
	if holds {
		t.count++
	}
}

func (t *tally) merge(other tally) {
	t.count += other.count
	t.all += other.all
}

func (t *tally) percent() float64 { return 100 * float64(t.count) / float64(max(t.all, 1)) }

// A target bounds a percentage. The zero target is none.
type target struct {
	percent   float64
	isCeiling bool
}

func atLeast(percent float64) target { return target{percent: percent} }

func atMost(percent float64) target { return target{percent: percent, isCeiling: true} }

// isMet is false if nothing was measured, so that a server cannot pass by not answering.
func (goal target) isMet(t tally) bool {
	switch {
	case goal == target{}:
		return true
	case t.all == 0:
		return false
	case goal.isCeiling:
		return t.percent() <= goal.percent
	default:
		return t.percent() >= goal.percent
	}
}

func (goal target) String() string {
	switch {
	case goal == target{}:
		return ""
	case goal.isCeiling:
		return fmt.Sprintf("%g%% at most", goal.percent)
	default:
		return fmt.Sprintf("%g%%", goal.percent)
	}
}

func (s *scorer) printRow(question, result string, of int, goal string, isMet bool) {
	if !isMet {
		s.missed = true
		goal = strings.TrimPrefix(goal+", missed", ", ")
	}
	fmt.Fprintf(s.table, "| %s | %s | %d | %s |\n", question, result, of, goal)
}

func (s *scorer) report(question string, t tally, goal target) {
	s.printRow(question, fmt.Sprintf("%.1f%%", t.percent()), t.all, goal.String(), goal.isMet(t))
}

// reportSets holds the sum of the sets' tallies to the target, and gives each set's own figure beside it.
func (s *scorer) reportSets(g group, question string, tallies []tally, goal target) {
	var sum tally
	var each []string
	for i, t := range tallies {
		sum.merge(t)
		if t.all > 0 {
			each = append(each, fmt.Sprintf("%s %.1f", g.sets[i].name, t.percent()))
		}
	}
	result := fmt.Sprintf("%.2f%%", sum.percent())
	if len(tallies) > 1 && len(each) > 0 {
		result += " (" + strings.Join(each, ", ") + ")"
	}
	s.printRow(g.prefix+question, result, sum.all, goal.String(), goal.isMet(sum))
}

func (s *scorer) reportNotServed(g group, question string, goal target) {
	s.printRow(g.prefix+question, "not served", 0, goal.String(), false)
}

// A statistic is the quantile of some timings that a target applies to.
type statistic struct {
	name     string
	quantile float64
}

var (
	median       = statistic{"median", 0.5}
	percentile90 = statistic{"90% under", 0.9}
)

// reportLatency prints a row of timings. A limit of zero is none.
func (s *scorer) reportLatency(question string, samples []time.Duration, of statistic, limit time.Duration) {
	goal := ""
	if limit > 0 {
		goal = fmt.Sprintf("%s %v", of.name, limit)
	}
	if len(samples) == 0 {
		s.printRow(question, "not measured", 0, goal, limit == 0)
		return
	}
	result := fmt.Sprintf("median %s, 90%% under %s, slowest %s",
		milliseconds(harness.Quantile(samples, median.quantile)),
		milliseconds(harness.Quantile(samples, percentile90.quantile)),
		milliseconds(slices.Max(samples)))
	s.printRow(question, result, len(samples), goal, limit == 0 || harness.Quantile(samples, of.quantile) <= limit)
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", 1000*d.Seconds()) }

func (s *scorer) miss(format string, args ...any) { fmt.Fprintf(s.misses, format+"\n", args...) }
