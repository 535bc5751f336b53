package linediff_test

import (
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/linediff"
)

func TestFollow(t *testing.T) {
	type place = linediff.Place
	for name, c := range map[string]struct {
		before, after string
		line          int
		want          place
	}{
		"shifted":     {"a|b|c", "x|y|a|b|c", 1, place{Line: 3}},
		"edited":      {"a|int f(int x);|c", "a|// New.|long f(int x);|c", 1, place{Line: 2, IsEdited: true}},
		"replaced":    {"a|int f(int x);|c", "a|return y;|c", 1, place{Line: 1, IsGone: true}},
		"deleted":     {"a|b|c", "a|c", 1, place{Line: 1, IsGone: true}},
		"at the end":  {"a|b|c", "a", 2, place{Line: 0, IsGone: true}},
		"past it":     {"a", "a|b", 7, place{Line: 1, IsGone: true}},
		"moved":       {"int f(int x);|a|b|c", "a|b|c|int f(int x);", 0, place{Line: 3}},
		"indented":    {"int f(int x);|a|b|c", "a|b|c|  int f(int x);", 0, place{Line: 3, IsEdited: true}},
		"moved twice": {"f(x, y);|a|b|c", "a|b|c|f(x, y);|f(x, y);", 0, place{Line: 0, IsGone: true}},
		"a brace":     {"}|a|b|c", "a|b|c|}", 0, place{Line: 0, IsGone: true}},
		"line ends": {
			strings.Repeat("}|", 99) + "}", strings.Repeat("}\r|", 99) + "}\r", 70, place{Line: 70, IsEdited: true},
		},
		"a table": {"a|op(x, y, 1)|c", "a|" + strings.Repeat("op(x, y, 2)|", 50) + "c", 1, place{Line: 1, IsGone: true}},
	} {
		text := func(lines string) []byte { return []byte(strings.ReplaceAll(lines, "|", "\n") + "\n") }
		got, err := linediff.Follow(t.Context(), text(c.before), text(c.after), c.line)
		if got != c.want || err != nil {
			t.Errorf("%s: got %+v and %v, want %+v", name, got, err, c.want)
		}
	}
}
