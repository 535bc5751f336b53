package main

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
)

// A row is a line of the table of scale: a figure in the small case and in the large one, and any limit on their ratio.
type row struct {
	measure      string
	small, large string
	ratio, limit float64
}

func (r row) verdict() string {
	switch {
	case r.limit == 0:
		return "none"
	case r.ratio > r.limit:
		return fmt.Sprintf("%g, MISSED", r.limit)
	}
	return fmt.Sprintf("%g, met", r.limit)
}

func (b *bench) addRow(r row) {
	b.rows = append(b.rows, r)
	if r.limit > 0 && r.ratio > r.limit {
		b.missed = append(b.missed, r.measure)
	}
}

func (b *bench) addTimes(measure string, times [2]time.Duration, limit float64) {
	format := func(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }
	b.addRow(row{measure, format(times[0]), format(times[1]), float64(times[1]) / float64(times[0]), limit})
}

func (b *bench) addSizes(measure string, sizes [2]int64, limit float64) {
	format := func(size int64) string { return humanize.SIWithDigits(float64(size), 1, "B") }
	b.addRow(row{measure, format(sizes[0]), format(sizes[1]), float64(sizes[1]) / float64(sizes[0]), limit})
}

func (b *bench) printTable() {
	if len(b.rows) == 0 {
		return
	}
	fmt.Fprint(b.out, "\n| Measure | Small | Large | Ratio | Target |\n| --- | ---: | ---: | ---: | --- |\n")
	for _, r := range b.rows {
		fmt.Fprintf(b.out, "| %s | %s | %s | %.2f | %s |\n", r.measure, r.small, r.large, r.ratio, r.verdict())
	}
}
