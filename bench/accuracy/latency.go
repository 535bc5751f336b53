package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
)

// placeStride picks about a hundred of the uses, so that few of them share what they need.
const placeStride = 15

// latency times questions that the server has not been asked before. Those by name are about all its repos.
func (s *scorer) latency(ctx context.Context) error {
	uses, err := s.rows("definitions.tsv")
	if err != nil {
		return err
	}
	references, err := s.rows("references.tsv")
	if err != nil {
		return err
	}
	var places, bareNames, entities []url.Values
	for i := 0; i < len(uses); i += placeStride {
		places = append(places, uses[i].subject(s.cxxRepo, ""))
	}
	for _, entity := range groupBy(references, byEntity) {
		entities = append(entities, url.Values{"symbol": {entity[0]["qualified_name"]}})
	}
	for i, named := range groupBy(uses, func(r row) string { return r["name"] }) {
		if i%(placeStride/2) == 0 {
			bareNames = append(bareNames, url.Values{"symbol": {named[0]["name"]}})
		}
	}
	for _, timed := range []struct {
		question, route string
		subjects        []url.Values
		target          time.Duration
	}{
		{"Definition of a place", "definition", places, 20 * time.Millisecond},
		{"Definition of a bare name, in all repos", "definition", bareNames, 20 * time.Millisecond},
		{"First page of a qualified name's references, in all repos", "references", entities, 50 * time.Millisecond},
	} {
		samples := make([]time.Duration, len(timed.subjects))
		for i, subject := range timed.subjects {
			address := harness.Route(s.server, timed.route, subject)
			if samples[i], err = harness.Fetch(ctx, http.MethodGet, address, nil, io.Discard); err != nil {
				return fmt.Errorf("%v: %w", subject, err)
			}
			if samples[i] > timed.target {
				s.miss("latency of %s for %v is %v", timed.route, subject, samples[i])
			}
		}
		median := harness.Quantile(samples, 0.5)
		goal := fmt.Sprintf("median %v", timed.target)
		if median >= timed.target {
			s.missed = true
			goal += ", missed"
		}
		fmt.Printf("| %s | median %.1f ms, 90%% under %.1f ms | %d | %s |\n",
			timed.question, 1000*median.Seconds(), 1000*harness.Quantile(samples, 0.9).Seconds(), len(samples), goal)
	}
	return nil
}
