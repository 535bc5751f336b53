package include

import (
	"slices"
	"testing"
)

func TestRankOrdersCandidates(t *testing.T) {
	quoted := Request{From: "a/src/m.c", Name: "x.h"}
	system := Request{From: "a/src/m.c", Name: "x.h", Angled: true, IsSystem: true}
	for _, test := range []struct {
		name    string
		request Request
		paths   []string
		want    []Match
	}{
		{"beside first", quoted, []string{"include/x.h", "a/src/x.h"}, []Match{{1, 0}, {0, 1}}},
		{"nearest first", quoted, []string{"b/include/x.h", "a/include/x.h"}, []Match{{1, 0}, {0, 1}}},
		{"a tie", quoted, []string{"c/x.h", "b/x.h"}, []Match{{1, 0}, {0, 0}}},
		{"whole components", quoted, []string{"a/ax.h"}, nil},
		{"not another's tests", quoted, []string{"b/test/x.h"}, nil},
		{"upwards", Request{From: "a/b/m.c", Name: `..\x.h`}, []string{"a/x.h"}, []Match{{0, 0}}},
		{"system", system, []string{"a/src/x.h", "a/include/x.h"}, []Match{{1, 0}}},
	} {
		if got := Rank(test.request, test.paths); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}
