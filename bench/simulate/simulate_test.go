package main

import (
	"strings"
	"testing"
)

// compareCosts fails if the number of shards changes an answer.
func TestManyShardsAnswerAsFewDo(t *testing.T) {
	var out strings.Builder
	s := &simulation{out: &out, dir: t.TempDir(), shards: 24, forks: 200, files: 32, slices: 32, rounds: 1}
	if err := s.compareCosts(t.Context()); err != nil {
		t.Fatal(err)
	}
	if rows := strings.Count(out.String(), " ms\n"); rows != 4*len(requests) {
		t.Errorf("the table has %d rows:\n%s", rows, &out)
	}
}
