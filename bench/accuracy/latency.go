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
	uses, err := readRows(s.truth, "definitions.tsv")
	if err != nil {
		return err
	}
	entities, err := s.qualifiedNames()
	if err != nil {
		return err
	}
	var places, bareNames []url.Values
	for i := 0; i < len(uses); i += placeStride {
		places = append(places, uses[i].subject(s.cxxRepo, ""))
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
		samples, err := s.timeRequests(ctx, timed.route, timed.subjects, timed.target)
		if err != nil {
			return err
		}
		s.reportLatency(timed.question, samples, median, timed.target)
	}
	return nil
}

func (s *scorer) qualifiedNames() ([]url.Values, error) {
	references, err := readRows(s.truth, "references.tsv")
	var names []url.Values
	for _, entity := range groupBy(references, byEntity) {
		names = append(names, url.Values{"symbol": {entity[0]["qualified_name"]}})
	}
	return names, err
}

// exactLatency must have the server's first request. Its targets are for the ten forks, so projects have none.
func (s *scorer) exactLatency(ctx context.Context) error {
	for i, g := range s.groups() {
		var first, later []url.Values
		for _, set := range g.sets {
			for _, uses := range groupBy(set.uses, func(r row) string { return r["path"] }) {
				first = append(first, uses[len(uses)/2].subject(set.repo, ""))
				for j := 0; j < len(uses)/2; j += placeStride {
					later = append(later, uses[j].subject(set.repo, ""), uses[len(uses)-1-j].subject(set.repo, ""))
				}
			}
		}
		cold, err := s.timeRequests(ctx, "definition", first, g.targets.firstRequest)
		if err != nil {
			return err
		}
		warm, err := s.timeRequests(ctx, "definition", later, 0)
		if err != nil {
			return err
		}
		if i == 0 {
			s.printRow("Definition by place, first request after start", milliseconds(cold[0]), 1, "", true)
		}
		s.reportLatency(g.prefix+"Definition by place, first request for a file", cold, median, g.targets.firstRequest)
		s.reportLatency(g.prefix+"Definition by place, warm", warm, median, g.targets.warmRequest)
	}
	if len(s.llvm) == 0 {
		return nil
	}
	names, err := s.qualifiedNames()
	if err != nil {
		return err
	}
	samples, err := s.timeRequests(ctx, "references", names, referencesTarget)
	if err != nil {
		return err
	}
	s.reportLatency("First page of a qualified name's references, in all repos", samples, percentile90, referencesTarget)
	return nil
}

// timeRequests lists as misses the requests that take longer than a limit. A limit of zero is none.
func (s *scorer) timeRequests(
	ctx context.Context, route string, subjects []url.Values, limit time.Duration,
) ([]time.Duration, error) {
	samples := make([]time.Duration, len(subjects))
	for i, subject := range subjects {
		start := time.Now()
		_, err := harness.Fetch(ctx, http.MethodGet, harness.Route(s.server, route, subject), nil, io.Discard)
		samples[i] = time.Since(start)
		// The other sections count a refused place as a wrong answer.
		if err != nil && (refusal(err) == "" || !subject.Has("path")) {
			return nil, fmt.Errorf("%v: %w", subject, err)
		}
		if limit > 0 && samples[i] > limit {
			s.miss("latency of %s for %v is %v", route, subject, samples[i])
		}
	}
	return samples, nil
}
