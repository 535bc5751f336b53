package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"
)

// A report prints Markdown as the run goes, and the targets at its end.
type report struct {
	out     io.Writer
	targets [][]string
	missed  []string
}

func (r *report) text(format string, args ...any) { fmt.Fprintf(r.out, "\n"+format+"\n", args...) }

// table starts a table under a heading.
func (r *report) table(heading string, columns ...string) {
	r.text("### %s\n", heading)
	r.row(columns...)
	fmt.Fprintf(r.out, "|%s\n", strings.Repeat(" --- |", len(columns)))
}

func (r *report) row(cells ...string) {
	for _, cell := range cells {
		fmt.Fprintf(r.out, "| %s ", strings.ReplaceAll(cell, "|", `\|`))
	}
	fmt.Fprintln(r.out, "|")
}

// target records a measurement and its target.
func (r *report) target(measure, figure, wanted string, met bool) {
	verdict := "met"
	if !met {
		verdict = "**missed**"
		r.missed = append(r.missed, measure)
	}
	r.targets = append(r.targets, []string{measure, figure, wanted, verdict})
}

// ratioTarget records how many times better Tine is than a baseline, and the minimum wanted.
func (r *report) ratioTarget(measure string, ratio, wanted float64) {
	r.target(measure, times(ratio), fmt.Sprintf("%g×", wanted), ratio >= wanted)
}

// summary prints the targets, and returns an error that names those missed.
func (r *report) summary() error {
	r.table("Targets", "Measure", "Figure", "Target", "Result")
	for _, target := range r.targets {
		r.row(target...)
	}
	if len(r.missed) > 0 {
		return fmt.Errorf("missed: %s", strings.Join(r.missed, "; "))
	}
	return nil
}

func code(text string) string        { return "`" + text + "`" }
func times(ratio float64) string     { return fmt.Sprintf("%.2f×", ratio) }
func millis(d time.Duration) string  { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }
func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }
func megabytes(bytes int64) string   { return fmt.Sprintf("%.0f MB", float64(bytes)/1e6) }
func ratio[T ~int64](a, b T) float64 { return float64(a) / float64(b) }

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += math.Log(value)
	}
	return math.Exp(sum / float64(len(values)))
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
