package main

import (
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func TestSameLinesNamesEachKindOfDifference(t *testing.T) {
	want := map[hit]string{{repoPath{"up", "a.c"}, 3}: "int x;", {repoPath{"down", "a.c"}, 3}: "int x;"}
	entry := func(line int, text string, repos ...string) api.File {
		return api.File{FilePath: api.FilePath{Path: "a.c"}, Repos: repos, Lines: []api.Line{{Line: line, Text: text}}}
	}
	right := entry(3, "int x;", "down", "up")
	if err := sameLines([]api.File{right}, want); err != nil {
		t.Errorf("the right answer: %v", err)
	}
	for message, entries := range map[string][]api.File{
		"missing down:a.c:3":     {entry(3, "int x;", "up")},
		"extra up:a.c:4":         {right, entry(4, "int x;", "up")},
		"extra up:a.c:3":         {right, entry(3, "int x;", "up")},
		"wrong text at up:a.c:3": {entry(3, "int y;", "down", "up")},
	} {
		if err := sameLines(entries, want); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
	}
}
