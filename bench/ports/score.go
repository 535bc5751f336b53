package main

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tine-search/tine/internal/api"
)

// tolerance is how many lines a use may be from the error.
const tolerance = 2

// uncounted are the kinds of error that follow from others, or that are about headers which the trees lack.
var uncounted = []string{"include", "follows", "library"}

// A truth is what a compiler made of some files.
type truth struct {
	question
	// firstErrors has the line of each broken file's first error that counts.
	firstErrors map[string]int
	clean       []string
}

func readTruth(dir string) (*truth, error) {
	t := &truth{firstErrors: map[string]int{}}
	text, err := os.ReadFile(filepath.Join(dir, "question.json"))
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &t.question); err != nil {
		return nil, fmt.Errorf("question.json: %w", err)
	}
	files, filesErr := readTable(filepath.Join(dir, "files.tsv"), 2)
	rows, rowsErr := readTable(filepath.Join(dir, "errors.tsv"), 3)
	if err := errors.Join(filesErr, rowsErr); err != nil {
		return nil, err
	}
	lines := map[string][]int{}
	for _, row := range rows {
		line, err := strconv.Atoi(row[1])
		if err != nil {
			return nil, fmt.Errorf("errors.tsv: %w", err)
		}
		if !slices.Contains(uncounted, row[2]) {
			lines[row[0]] = append(lines[row[0]], line)
		}
	}
	for _, row := range files {
		switch path := row[0]; {
		case row[1] == "clean":
			t.clean = append(t.clean, path)
		case row[1] != "broken":
		case len(lines[path]) == 0:
			return nil, fmt.Errorf("%s is broken, but has no error that counts", path)
		default:
			t.firstErrors[path] = slices.Min(lines[path])
		}
	}
	return t, nil
}

// readTable returns the rows after the header.
func readTable(path string, columns int) ([][]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma = '\t'
	reader.FieldsPerRecord = columns
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rows[min(1, len(rows)):], nil
}

// score returns a line about each broken file whose first error is not listed, and about each clean one with a break.
func (t *truth) score(answer *api.Port) (missed, falseAlarms []string) {
	isFound := map[string]bool{}
	alarms := map[string]string{}
	for _, change := range answer.Changes {
		for _, use := range change.Uses {
			if !change.Breaks {
				break
			}
			if first, isBroken := t.firstErrors[use.Path]; isBroken && max(first-use.Line, use.Line-first) <= tolerance {
				isFound[use.Path] = true
			}
			alarms[use.Path] = fmt.Sprintf("%s:%d: false alarm: %s: %s", use.Path, use.Line, change.Symbol, change.Detail)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(t.firstErrors)) {
		if !isFound[path] {
			missed = append(missed, fmt.Sprintf("%s:%d: not listed", path, t.firstErrors[path]))
		}
	}
	for _, path := range t.clean {
		if alarms[path] != "" {
			falseAlarms = append(falseAlarms, alarms[path])
		}
	}
	return missed, falseAlarms
}

func (b *bench) scoreAll(ctx context.Context) error {
	if len(b.truths) == 0 {
		return errors.New("name a directory with -truth, or leave this section out with -sections")
	}
	for _, dir := range b.truths {
		t, err := readTruth(dir)
		if err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
		answer, err := b.ask(ctx, t.question)
		if err != nil {
			return err
		}
		missed, falseAlarms := t.score(answer)
		for _, line := range slices.Concat(missed, falseAlarms) {
			fmt.Fprintln(b.misses, line)
		}
		releases := t.Base + " to " + t.Onto
		found := share(len(t.firstErrors)-len(missed), len(t.firstErrors))
		alarms := share(len(falseAlarms), len(t.clean))
		b.row("Rejected files whose first error is listed, "+releases,
			percent(found), fmt.Sprintf("%d files", len(t.firstErrors)), "90%", found >= minFound)
		b.row("Files that compile but have a listed break, "+releases,
			percent(alarms), fmt.Sprintf("%d files", len(t.clean)), "10% at most", alarms <= maxFalseAlarms)
	}
	return nil
}

// share is not a number for an empty set, which meets no target.
func share(part, whole int) float64 { return float64(part) / float64(whole) }

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
