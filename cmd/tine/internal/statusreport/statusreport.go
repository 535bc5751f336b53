// Package statusreport prints the output of tine status.
package statusreport

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/terminal"
)

// Write prints a headline, the nodes, and then any problems.
func Write(w io.Writer, status *api.Status) error {
	var text strings.Builder
	text.WriteString(headline(status) + "\n\n")
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NODE\tROLE\tADDRESS\tZONE\tSTATE\tSIZE\tSLICES")
	for _, node := range status.Nodes {
		size := "-"
		sliceCount := "-"
		if node.Role == membership.RoleShard {
			size = sizeOf(status, node.Slices)
			sliceCount = strconv.Itoa(len(node.Slices))
		}
		cells := []string{node.Name, node.Role, node.Address, node.Zone, node.State, size, sliceCount}
		for i, cell := range cells {
			cells[i] = cmp.Or(terminal.Safe(cell), "-")
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if notes := problems(status); len(notes) > 0 {
		text.WriteString("\n")
		for _, note := range notes {
			text.WriteString(terminal.Safe(note) + "\n")
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func headline(status *api.Status) string {
	if status.Generation == 0 {
		return "ready: the store is empty"
	}
	if !status.Ready {
		return fmt.Sprintf("NOT READY: generation %d, %d of %d slices missing",
			status.Generation, len(status.Missing), len(status.Slices))
	}
	all := slicesWhere(status, func(api.SliceStatus) bool { return true })
	minReplicas := len(status.Nodes)
	for _, slice := range status.Slices {
		minReplicas = min(minReplicas, len(slice.Nodes))
	}
	return fmt.Sprintf("ready: generation %d, %d slices, %s, replicas %d of %d",
		status.Generation, len(all), sizeOf(status, all), minReplicas, status.Replicas)
}

func problems(status *api.Status) (notes []string) {
	note := func(what string, numbers []int) {
		if len(numbers) > 0 {
			notes = append(notes, what+": "+formatRanges(numbers))
		}
	}
	note("missing slices", status.Missing)
	note("slices short of replicas", slicesWhere(status, func(s api.SliceStatus) bool {
		return 0 < len(s.Nodes) && len(s.Nodes) < status.Replicas
	}))
	note("slices being handed over", slicesWhere(status, func(s api.SliceStatus) bool {
		return slices.ContainsFunc(s.Nodes, func(node string) bool { return !slices.Contains(s.Wanted, node) })
	}))
	var lost []string
	for _, slice := range status.Slices {
		lost = append(lost, slice.Lost...)
	}
	slices.Sort(lost)
	note("slices that lack files of "+strings.Join(slices.Compact(lost), ", ")+" (index again)",
		slicesWhere(status, func(s api.SliceStatus) bool { return len(s.Lost) > 0 }))
	if status.Latest > status.Generation {
		notes = append(notes, fmt.Sprintf("generation %d is committed, but not yet ready", status.Latest))
	}
	if status.StoreError != "" {
		notes = append(notes, "the router cannot read the store: "+status.StoreError)
	}
	for _, node := range status.LostNodes {
		notes = append(notes, fmt.Sprintf("%s: lost at %s; it was a %s at %s",
			node.Name, node.Since.Format(time.RFC3339), node.Role, node.Address))
	}
	for _, node := range status.Nodes {
		if node.Problem != "" {
			notes = append(notes, node.Name+": "+node.Problem)
		}
	}
	for _, problem := range status.SyncProblems {
		if problem.Detail == "" {
			notes = append(notes, problem.Summary())
		}
		// A file can have several mistakes, one to a line.
		for line := range strings.Lines(problem.Detail) {
			notes = append(notes, problem.Summary()+": "+strings.TrimSpace(line))
		}
	}
	return notes
}

func slicesWhere(status *api.Status, matches func(api.SliceStatus) bool) (numbers []int) {
	for _, slice := range status.Slices {
		if matches(slice) {
			numbers = append(numbers, slice.Slice)
		}
	}
	return numbers
}

func sizeOf(status *api.Status, numbers []int) string {
	var size int64
	for _, slice := range status.Slices {
		if slices.Contains(numbers, slice.Slice) {
			size += slice.Bytes
		}
	}
	return humanize.Bytes(uint64(size))
}

// formatRanges writes sorted numbers as "0-3, 7".
func formatRanges(numbers []int) string {
	var parts []string
	for first := 0; first < len(numbers); {
		last := first
		for last+1 < len(numbers) && numbers[last+1] == numbers[last]+1 {
			last++
		}
		part := strconv.Itoa(numbers[first])
		if last > first {
			part += "-" + strconv.Itoa(numbers[last])
		}
		parts = append(parts, part)
		first = last + 1
	}
	return strings.Join(parts, ", ")
}
