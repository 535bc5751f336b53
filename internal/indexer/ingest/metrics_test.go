package ingest_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/indexer/indexertest"
	"github.com/tine-search/tine/internal/indexer/ingest"
)

func TestPendingFilesFallToZero(t *testing.T) {
	registry := prometheus.NewRegistry()
	pending := func() int {
		for _, family := range must(registry.Gather()) {
			if family.GetName() == "tine_index_pending_files" {
				return int(family.GetMetric()[0].GetGauge().GetValue())
			}
		}
		return -1
	}
	change := indexertest.ChangeOf(repos{"r": {"a.c": "a\n", "b.c": "b\n", "c.c": "c\n", "d.c": "d\n", "e.c": "e\n"}})
	var seen []int
	change.Jobs = 1
	change.Metrics = ingest.NewMetrics(registry)
	change.Progress = func(int, int) { seen = append(seen, pending()) }
	indexertest.New(t).Run(change)
	if want := []int{4, 3, 2, 1, 0}; !slices.Equal(seen, want) {
		t.Errorf("pending files were %v, want %v", seen, want)
	}

	full := indexertest.New(t)
	full.Before = func(string) error { return errors.New("no room") }
	seen = nil
	if _, err := ingest.Run(t.Context(), full, full.Files, change); err == nil || len(seen) == 5 || pending() != 0 {
		t.Errorf("a run that ended in %v after %v left %d files pending", err, seen, pending())
	}
}
