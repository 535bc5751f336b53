package match

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/linediff"
	"github.com/tine-search/tine/router/internal/forks/patch/patchfile"
)

const original = `#include "queue.h"
#include "worker.h"

int Queue::push(Item *item, int priority) {
  std::lock_guard<std::mutex> guard(mutex);
  item->priority = priority;
  item->enqueued = clock.now();
  if (size < capacity)
    items[size++] = item;
  statistics.pushed += 1;
  wakeOneWorker(waiting);
  return size;
}

Item *Queue::pop(Deadline deadline) {
  std::unique_lock<std::mutex> lock(mutex);
  waitUntilNotEmpty(lock, deadline);
  Item *first = items[--size];
  first->dequeued = clock.now();
  traceLatency(first->enqueued, first->dequeued);
  statistics.popped += 1;
  wakeOneProducer(blocked);
  return first;
}

const char *Queue::policy(Platform platform) {
  switch (platform) {
  case Platform::Desktop:
  case Platform::Server:
    return "round-robin";
  default:
    return "fifo";
  }
}
`

// edit makes replacements, each an old and a new string, and panics if one finds nothing.
func edit(text string, replacements ...string) string {
	for i := 0; i < len(replacements); i += 2 {
		if !strings.Contains(text, replacements[i]) {
			panic("no " + replacements[i])
		}
		text = strings.Replace(text, replacements[i], replacements[i+1], 1)
	}
	return text
}

// describe matches the diffs between each of some texts and the next against a fork's text.
func describe(t *testing.T, contextLines int, fork string, texts ...string) string {
	t.Helper()
	var diffs []byte
	for i := range len(texts) - 1 {
		before := &linediff.File{Path: "a.cpp", Text: []byte(texts[i])}
		after := &linediff.File{Path: "a.cpp", Text: []byte(texts[i+1])}
		diffs = append(diffs, linediff.Unified(before, after, contextLines)...)
	}
	return describeDiff(t, string(diffs), fork)
}

func describeDiff(t *testing.T, diff, fork string) string {
	t.Helper()
	patches, err := patchfile.Parse(diff)
	if err != nil {
		t.Fatal(err)
	}
	results, err := NewFile(patches[0].Changes).Match(t.Context(), &Version{Text: fork})
	if err != nil {
		t.Fatal(err)
	}
	summary := Decide(results)
	words := []string{[]string{"inapplicable", "missing", "partial", "present"}[summary.Status]}
	if summary.Exact || summary.Applies {
		words = append(words, "exactly")
	}
	for _, r := range results {
		words = append(words, fmt.Sprintf("%c%d", "im?p"[r.Status], r.Line))
	}
	return strings.Join(words, " ")
}

func TestOneChange(t *testing.T) {
	const (
		pop   = "  Item *first"
		check = "  if (size == 0 || deadline.hasPassed())\n    return reportTimeout(deadline);\n"
		trace = "  traceLatency(first->enqueued, first->dequeued);\n"
		clear = "void Queue::clear(Reason reason) {\n  discardEverything(items, size, reason);\n" +
			"  statistics.discarded += std::exchange(size, 0);\n}\n\n"
	)
	checked := edit(original, pop, check+pop)
	bound := edit(original, "size < capacity", "size <= capacity")
	both := edit(checked, "priority = priority", "priority = clampPriority(priority)")
	bothNear := edit(bound, "  item->priority =", check+"  item->priority =")
	untraced := edit(original, trace, "")
	renamed := edit(original, "round-robin", "work-stealing")
	weighted := edit(original, "round-robin", "weighted-v1")
	indented := edit(original, "  return size;", "    return size;")
	otherContext := func(text string) string {
		return edit(text, "waitUntilNotEmpty(lock,", "await(lock,", "first->dequeued = clock.now()", "first->stamp()")
	}
	for _, c := range []struct{ name, fixed, fork, want string }{
		{"applied", checked, checked, "present exactly p18"},
		{"not applied", checked, original, "missing exactly m18"},
		{"further down", checked, "\n\n" + checked, "present exactly p20"},
		{"CRLF", checked, strings.ReplaceAll(checked, "\n", "\r\n"), "present exactly p18"},
		{"tabs", checked, strings.ReplaceAll(checked, "  ", "\t"), "present p18"},
		{"tabs, not applied", checked, strings.ReplaceAll(original, "  ", "\t"), "missing m18"},
		{"reflowed", checked, edit(checked, "|| ", "||\n      ", "())\n    return", "()) return"), "present p18"},
		{"other context", checked, otherContext(checked), "present p18"},
		{"other context, not applied", checked, otherContext(original), "missing m18"},
		{"adapted", checked, edit(checked, "hasPassed", "expired"), "present p18"},
		{"another addition", checked, edit(original, pop, "  assert(size > 0);\n"+pop), "missing m19"},
		{"in another function", checked, edit(original, "  if (size <", check+"  if (size <"), "missing exactly m20"},
		{"other code", checked, "int main() {\n  return 0;\n}\n", "inapplicable i0"},
		{"an empty file", checked, "", "inapplicable i0"},

		{"one character", bound, edit(bound, "clock.now()", "now()"), "present p8"},
		{"one character, not applied", bound, edit(original, "clock.now()", "now()"), "missing m8"},
		{"a third value", renamed, edit(original, "round-robin", "lottery"), "missing m30"},
		{"a like value", renamed, edit(original, "round-robin", "work-stealing2"), "missing m30"},
		{"a value tuned", weighted, edit(weighted, "v1", "v2"), "present p30"},

		{"removed", untraced, otherContext(untraced), "present p20"},
		{"not removed", untraced, otherContext(original), "missing m20"},
		{"not removed, but changed", untraced, edit(original, "traceLatency(", "traceLatency(this, "), "missing m20"},

		{"both hunks", both, both, "present exactly p6 p18"},
		{"one of two hunks", both, checked, "partial m6 p18"},
		{"one of two, other context", both, edit(checked, "guard(mutex)", "held(mutex)"), "partial m6 p18"},
		{"one of two changes in a hunk", bothNear, edit(bothNear, "size <= capacity", "size < capacity"), "partial m8"},
		{"the small one of them", bothNear, bound, "partial m6"},
		{"commented out", checked, edit(checked, "if (size ==", "// if (size ==", "return r", "// return r"), "missing m18"},

		{"white space alone", indented, edit(indented, "wakeOneWorker", "wake"), "present p12"},
		{"white space alone, not applied", indented, edit(original, "wakeOneWorker", "wake"), "missing m12"},
		{"the last line end", original[:len(original)-1], original, "missing exactly m34"},
		{"appended", original + clear, original + clear, "present exactly p35"},
		{"appended, not applied", original + clear, original, "missing exactly m34"},
		{"cut from the end", edit(original, "  }\n}\n", ""), original, "missing exactly m33"},
		{
			"a definition elsewhere, with another body", edit(both, "const char *Queue", clear+"const char *Queue"),
			both + "void Queue::clear(Reason reason) {\n  reset();\n}\n", "present p6 p18 p37",
		},
		{"no such definition", edit(both, "const char *Queue", clear+"const char *Queue"), both, "partial p6 p18 m28"},
		{
			"a definition elsewhere", edit(both, "const char *Queue", clear+"const char *Queue"),
			both + clear, "present p6 p18 p37",
		},
	} {
		if got := describe(t, 3, c.fork, original, c.fixed); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestWithoutContext(t *testing.T) {
	for _, fixed := range []string{
		edit(original, "size < capacity", "size <= capacity"),
		edit(original, "  return first;", "  first->owner = currentThread();\n  return first;"),
		edit(original, "  statistics.popped += 1;\n", ""),
	} {
		for fork, want := range map[string]string{fixed: "present exactly", original: "missing exactly"} {
			if got := describe(t, 0, fork, original, fixed); !strings.HasPrefix(got, want) {
				t.Errorf("got %q, want %q for\n%s", got, want, fork)
			}
		}
	}
}

func TestEmptyingAFile(t *testing.T) {
	for fork, want := range map[string]string{"": "present exactly p0", edit(original, "fifo", "lifo"): "missing m1"} {
		if got := describe(t, 3, fork, original, ""); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// The new line is in the function already, below labels that look like the hunk's context.
func TestARowOfSimilarCases(t *testing.T) {
	labels := func(names ...string) string {
		return "  case target::Platform::" + strings.Join(names, ":\n  case target::Platform::") + ":\n"
	}
	text := func(chosen string, own ...string) string {
		return labels("Phone", "Watch", "Tablet") + "    if (isSmall)\n      return \"work-stealing\";\n    break;\n" +
			"  default:\n    break;\n  }\n" + strings.Repeat("  step();\n", 20) + labels("Embedded") +
			"    return selectTheSimplestPolicyOf(platform, available, preferences);\n  default:\n    switch (kind) {\n" +
			labels(own...) + "    return \"" + chosen + "\";\n  default:\n    return \"fifo\";\n  }\n"
	}
	before := text("round-robin", "Desktop", "Laptop", "Server")
	got := describe(t, 3, text("round-robin", "Desktop", "Server"), before, edit(before, "round-robin", "work-stealing"))
	if got != "missing m36" {
		t.Errorf("got %q", got)
	}
	diff := "--- a\n+++ a\n@@ -9,5 +9,5 @@ int policy(Platform p) {\n" +
		strings.ReplaceAll(labels("Desktop", "Laptop", "Server"), "  case", "   case") +
		"-    return \"round-robin\";\n+    return \"lottery\";\n   default:\n"
	other := "int abi(Platform p) {\n" + labels("Phone", "Watch", "Tablet") + "    return 0;\n  default:\n"
	if got := describeDiff(t, diff, other); got != "inapplicable i0" {
		t.Errorf("labels in another function give %q", got)
	}
}

func TestTwinFunctions(t *testing.T) {
	const body = "() {\n  open();\n  prepare();\n  lock(table);\n  rows = count(table);\n  size = rows * width;\n" +
		"  FIX  copyRows(table, buffer, size);\n  unlock(table);\n  return finish(buffer);\n}\n\n"
	const fix = "if (size > buffer.capacity()) return Error::TooLarge;\n"
	text := func(first, second bool) string {
		with := map[bool]string{true: edit(body, "FIX", fix), false: edit(body, "  FIX", "")}
		return "int load" + with[first] + "int save" + with[second]
	}
	saveOnly := "--- a/a.c\n+++ b/a.c\n@@ -15,6 +15,7 @@ int save() {\n   lock(table);\n   rows = count(table);\n" +
		"   size = rows * width;\n+  " + fix + "   copyRows(table, buffer, size);\n   unlock(table);\n" +
		"   return finish(buffer);\n"
	shift := strings.Repeat("\n", 11)
	for fork, want := range map[string]string{
		shift + text(true, false): "missing exactly m30",
		shift + text(false, true): "present exactly p29",
		shift + edit(text(true, false), "width;\n  copyRows", "stride;\n  copyRows"): "missing m30",
	} {
		if got := describeDiff(t, saveOnly, fork); got != want {
			t.Errorf("got %q, want %q for\n%s", got, want, fork)
		}
	}
	// A fix that is needed twice, in a fork that has it once.
	for fork, want := range map[string]string{
		text(true, false): "partial p7 m19",
		edit(text(true, false), "width;\n  copyRows", "stride;\n  copyRows"): "partial p7 m19",
	} {
		if got := describe(t, 3, fork, text(false, false), text(true, true)); got != want {
			t.Errorf("got %q, want %q for\n%s", got, want, fork)
		}
	}
}

func TestASeriesThatRewritesItsOwnLines(t *testing.T) {
	first := edit(original, "  return size;", "  auditQueue(items);\n  return size;")
	second := edit(first, "auditQueue(items)", "verifyOrder(heap, comparator)")
	third := edit(second, "  verifyOrder(heap, comparator);\n  return size;", "  return size - reservedSlots;")
	for fork, want := range map[string]string{
		original:                            "missing exactly m12 m12 m12",
		first:                               "partial p12 m12 m12",
		second:                              "partial p12 p12 m12",
		third:                               "present exactly p12 p12 p12",
		edit(third, "pushed += 1", "add()"): "present p12 p12 p12",
	} {
		if got := describe(t, 3, fork, original, first, second, third); got != want {
			t.Errorf("got %q, want %q for\n%s", got, want, fork)
		}
	}
	if got := describe(t, 3, original, original, first, original); !strings.HasPrefix(got, "present exactly") {
		t.Errorf("a patch and its revert give %q", got)
	}
}

func TestLargeHunks(t *testing.T) {
	for _, rows := range []int{300, 2 * maxLinesByWords} {
		var table strings.Builder
		for i := range rows {
			fmt.Fprintf(&table, "  {Opcode%d, %d, \"name%d\"},\n", i, i%7, i)
		}
		fixed := edit(original, "  return size;\n", table.String()+"  return size;\n")
		adapted := edit(fixed, "Opcode20,", "Other,", "name200", "other")
		for fork, want := range map[string]string{adapted: "present p12", edit(original, "waiting", "idle"): "missing m12"} {
			if got := describe(t, 3, fork, original, fixed); got != want {
				t.Errorf("%d rows: got %q, want %q", rows, got, want)
			}
		}
	}
}

func TestMatchingStopsWithItsContext(t *testing.T) {
	patches, err := patchfile.Parse("--- a\n+++ a\n@@ -1 +1 @@\n-a\n+b\n")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := NewFile(patches[0].Changes).Match(ctx, &Version{Text: "a\n"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// FuzzMatch checks that a diff is in the text that it leads to and not in the one that it starts from,
// and that its places in any other are lines of that.
func FuzzMatch(f *testing.F) {
	f.Add("a\nb\n", "a\nc\nb\n", "a\n c\nb", uint8(3))
	f.Add("x\nx\nx\n", "x\nx\n", "", uint8(1))
	f.Add(original, edit(original, "first;", "last;"), edit(original, "pop", "take"), uint8(0))
	f.Fuzz(func(t *testing.T, before, after, other string, contextLines uint8) {
		diff := string(linediff.Unified(
			&linediff.File{Path: "a", Text: []byte(before)}, &linediff.File{Path: "a", Text: []byte(after)},
			int(contextLines%4)))
		patches, err := patchfile.Parse(diff)
		if err != nil || strings.Contains(diff, "\uFEFF") {
			t.Skip()
		}
		for _, changes := range [][]*patchfile.Change{patches[0].Changes, {patches[0].Changes[0], patches[0].Changes[0]}} {
			results, _ := NewFile(changes).Match(t.Context(), &Version{Text: other})
			for _, r := range results {
				if r.Line < 0 || r.Line > strings.Count(other, "\n")+1 {
					t.Errorf("line %d is not in the text", r.Line)
				}
			}
		}
		if contextLines%4 < 3 || strings.Contains(diff, "\r") {
			return
		}
		if got := describeDiff(t, diff, after); !strings.HasPrefix(got, "present exactly") {
			t.Errorf("the new text gives %q for\n%s", got, diff)
		}
		if got := describeDiff(t, diff, before); !strings.HasPrefix(got, "missing exactly") {
			t.Errorf("the old text gives %q for\n%s", got, diff)
		}
	})
}
