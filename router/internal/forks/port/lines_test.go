package port

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/linediff"
	"github.com/tine-search/tine/internal/testseed"
)

// drawEdits drops some lines and adds others, each of which is unique.
func drawEdits(t *rapid.T, base []string, side string) (lines []string) {
	for i := range len(base) + 1 {
		if rapid.IntRange(0, 4).Draw(t, "adds") == 0 {
			lines = append(lines, fmt.Sprintf("%s%d\n", side, i))
		}
		if i < len(base) && rapid.IntRange(0, 4).Draw(t, "keeps") > 0 {
			lines = append(lines, base[i])
		}
	}
	return lines
}

func TestTakingAlongKeepsYourLinesAndKnowsWhereTheyAre(t *testing.T) {
	testseed.Check(t, func(t *rapid.T) {
		base := make([]string, rapid.IntRange(0, 12).Draw(t, "lines"))
		for i := range base {
			base[i] = fmt.Sprintf("base%d\n", i)
		}
		own := strings.Join(drawEdits(t, base, "own"), "")
		onto := strings.Join(drawEdits(t, base, "onto"), "")
		var f ownFile
		baseText := []byte(strings.Join(base, ""))
		merged := string(f.takeAlong([]byte(own), baseText, []byte(onto)))
		want, conflicts := linediff.Merge(baseText, []byte(own), []byte(onto))
		if merged == "" {
			merged = own
		} else if len(conflicts) == 0 && merged != string(want) {
			t.Errorf("got %q, want the clean merge %q", merged, want)
		}

		offset := int32(0)
		for line := range strings.Lines(own) {
			moved, isOwn := f.forward(offset)
			if isOwn != strings.HasPrefix(line, "own") {
				t.Fatalf("%q is yours: %v", line, isOwn)
			}
			if back, _ := f.backward(moved); isOwn && (!strings.HasPrefix(merged[moved:], line) || back != offset) {
				t.Errorf("%q at %d maps to %d of %q, and back to %d", line, offset, moved, merged, back)
			}
			offset += int32(len(line))
		}
		ontoLines := strings.SplitAfter(onto, "\n")
		for i, line := range slices.Collect(strings.Lines(merged)) {
			if at := slices.Index(ontoLines, line); at >= 0 && merged != own && f.ontoLine(i+1) != at+1 {
				t.Errorf("%q is line %d of onto, not %d", line, at+1, f.ontoLine(i+1))
			}
		}
	})
}

func TestAMergeThatUnbalancesTheBracesIsNotUsed(t *testing.T) {
	const (
		base = "void f() {\n  a();\n  b();\n  c();\n}\n"
		own  = "void f() {\n  mine();\n  b();\n  c();\n}\n"
		onto = "void f() {\n  if (x) {\n  b();\n  }\n  c();\n}\n"
	)
	var f ownFile
	if merged := f.takeAlong([]byte(own), []byte(base), []byte(onto)); merged != nil {
		t.Errorf("got %q, want the file itself", merged)
	}
	if offset, isOwn := f.forward(11); offset != 11 || !isOwn {
		t.Errorf("your line is at %d (%v), want it where it was", offset, isOwn)
	}
}
