package linediff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/testseed"
)

type failer interface{ Fatalf(string, ...any) }

// check applies the edits, and returns how many lines they keep.
func check(t failer, before, after []string, edits []Edit) int {
	var result []string
	at := 0
	kept := 0
	for _, edit := range edits {
		result = append(result, before[at:edit.OldStart]...)
		if len(result) != edit.NewStart {
			t.Fatalf("%+v starts at new line %d", edit, len(result))
		}
		result = append(result, after[edit.NewStart:edit.NewEnd]...)
		kept += edit.OldStart - at
		at = edit.OldEnd
	}
	if !slices.Equal(append(result, before[at:]...), after) {
		t.Fatalf("the edits do not give the new text")
	}
	return kept + len(before) - at
}

func editsOf(before, after []string) []Edit {
	return Edits([]byte(strings.Join(before, "")), []byte(strings.Join(after, "")))
}

func longestCommon(a, b []string) int {
	row := make([]int, len(b)+1)
	for _, line := range a {
		above := slices.Clone(row)
		for j := range b {
			row[j+1] = max(row[j], above[j+1])
			if line == b[j] {
				row[j+1] = above[j] + 1
			}
		}
	}
	return row[len(b)]
}

func TestEditsAreShortest(t *testing.T) {
	testseed.Check(t, func(t *rapid.T) {
		text := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "\n", "a\r\n", "c\n", "d\n", "e\n"}), 0, 60)
		for range 20 {
			before := text.Draw(t, "before")
			after := text.Draw(t, "after")
			kept := check(t, before, after, editsOf(before, after))
			if want := longestCommon(before, after); kept != want {
				t.Fatalf("%d lines are kept, of %d", kept, want)
			}
		}
	})
}

func TestSearchThatGivesUpIsCorrect(t *testing.T) {
	testseed.Check(t, func(t *rapid.T) {
		for range 20 {
			distinct := rapid.IntRange(1, 30).Draw(t, "distinct")
			limit := rapid.IntRange(1, 5).Draw(t, "limit")
			lines := rapid.SliceOfN(rapid.Int32Range(0, int32(distinct-1)), 0, 60)
			sides := [2][]int32{lines.Draw(t, "before"), lines.Draw(t, "after")}
			s := searcher{changed: &[2][]bool{make([]bool, len(sides[0])), make([]bool, len(sides[1]))}}
			s.searchWithin(limit, sides[0], sides[1], distinct)
			var kept [2][]int32
			for i, side := range sides {
				for j, line := range side {
					if !s.changed[i][j] {
						kept[i] = append(kept[i], line)
					}
				}
			}
			added := new(searcher).searchWithin(limit, sides[0], sides[1], distinct)
			if want := len(sides[1]) - len(kept[1]); added != want {
				t.Fatalf("%d lines are counted as added, and %d marked", added, want)
			}
			if !slices.Equal(kept[0], kept[1]) {
				t.Fatalf("kept %v", kept)
			}
		}
	})
}

func TestLargeTexts(t *testing.T) {
	random := testseed.Rand(t)
	var before, after []string
	for i := range 20_000 {
		before = append(before, fmt.Sprintf("row %d\n", i), "}\n")
	}
	// A moved block is too many edits for a shortest search, and the unique lines must find the rest.
	after = slices.Concat(before[10_000:], before[:10_000])
	if kept := check(t, before, after, editsOf(before, after)); kept < 30_000 {
		t.Errorf("%d lines are kept", kept)
	}
	for i := range before {
		before[i] = fmt.Sprintln(random.IntN(4))
		after[i] = fmt.Sprintln(random.IntN(4))
	}
	if kept := check(t, before, after, editsOf(before, after)); kept < len(before)*6/10 {
		t.Errorf("%d random lines are kept", kept)
	}
}

func TestPositionOfAnAmbiguousRun(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          []Edit
	}{
		{"f } end", "f } g } end", []Edit{{2, 2, 2, 4}}},
		{"x a a z", "y a a a z", []Edit{{0, 1, 0, 2}}},
		{"a b", "a b a b", []Edit{{2, 2, 2, 4}}},
	} {
		lines := func(text string) []byte { return []byte(strings.ReplaceAll(text+" ", " ", "\n")) }
		if got := Edits(lines(c.before), lines(c.after)); !slices.Equal(got, c.want) {
			t.Errorf("%q to %q: %v", c.before, c.after, got)
		}
	}
}
