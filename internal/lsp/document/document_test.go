package document

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/tine-search/tine/internal/testseed"
)

const (
	utf8Units  = protocol.PositionEncodingKindUTF8
	utf16Units = protocol.PositionEncodingKindUTF16
)

func TestPositions(t *testing.T) {
	for _, test := range []struct {
		marked              string
		line, bytes, halves uint32
	}{
		{"^", 0, 0, 0},
		{"a\nb^c", 1, 1, 1},
		{"a\r\n\r\nb^\r\n", 2, 1, 1},
		{"a\rb\r^c", 2, 0, 0},
		{"a\rb^\nc", 0, 3, 3},
		{"é😀^x", 0, 6, 3},
		{"\xe9^x", 0, 1, 1},
		{"a\n^", 1, 0, 0},
	} {
		offset := strings.Index(test.marked, "^")
		text := New(strings.Replace(test.marked, "^", "", 1))
		columns := map[protocol.PositionEncodingKind]uint32{utf8Units: test.bytes, utf16Units: test.halves}
		for encoding, units := range columns {
			want := protocol.Position{Line: test.line, Character: units}
			if got := text.Range(Span{offset, offset}, encoding).Start; got != want || text.Offset(want, encoding) != offset {
				t.Errorf("%q in %s: got %v and %d", test.marked, encoding, got, text.Offset(want, encoding))
			}
		}
		if got := text.OffsetOfPlace(text.Place(offset)); got != offset {
			t.Errorf("%q: its place is at %d", test.marked, got)
		}
	}
}

func TestReplaceClampsItsRange(t *testing.T) {
	at := func(line, character uint32) protocol.Position {
		return protocol.Position{Line: line, Character: character}
	}
	for want, changed := range map[string]protocol.Range{
		"😀a_\r\nb": {Start: at(0, 3), End: at(0, 99)},
		"😀a\r\n_":  {Start: at(1, 0), End: at(99, 0)},
		"_a\r\nb":  {Start: at(0, 1), End: at(0, 2)},
		"😀a\r\n_b": {Start: at(1, 0), End: at(0, 0)},
	} {
		if got := New("😀a\r\nb").Replace(changed, "_", utf16Units).Content; got != want {
			t.Errorf("%v gave %q, want %q", changed, got, want)
		}
	}
}

func TestWords(t *testing.T) {
	text := New("größe + ~Box größer größe_ (größe)")
	for offset, want := range map[int]string{0: "größe", 7: "größe", 8: "", 10: "Box"} {
		if got := text.Slice(text.WordAt(offset)); got != want {
			t.Errorf("at %d is %q, want %q", offset, got, want)
		}
	}
	if got := slices.Collect(text.Occurrences("größe")); !slices.Equal(got, []int{0, 34}) {
		t.Errorf("the word is at %v", got)
	}
}

func compare(t *testing.T, from, to string) *Mapping {
	m, err := Compare(t.Context(), New(from), New(to))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// In each pair ^ marks the same place. If the second text has no mark, it has lost the place.
func TestMapping(t *testing.T) {
	for name, texts := range map[string][2]string{
		"lines added above":    {"a;\n^b;\n", "new;\n\na;\n^b;\n"},
		"other line ends":      {"a;\nb ^c;\n", "a;\r\nb ^c;"},
		"only CR":              {"a;\nb ^c;\n", "a;\rb ^c;\r"},
		"byte order mark":      {"int ^a;\n", "\ufeffint ^a;\n"},
		"another encoding":     {"/* \xe9t\xe9 */ ^f();\n", "/* été */ ^f();\n"},
		"indented":             {"f(^x);\n", "if (y) {\n\tf(^x);\n}\n"},
		"edit within the line": {"f(a, b^ig);\n", "int z = f(other, b^ig, c);\n"},
		"wrapped":              {"f(a, ^b);\n", "f(a,\n  ^b);\n"},
		"second of two":        {"x = x + ^x;\n", "x = 2 * x + ^x;\n"},
		"moved":                {"^a();\nb();\nc();\nd();\n", "b();\nc();\nd();\n  ^a();\n"},
		"deleted":              {"a;\n^b;\nc;\n", "a;\nc;\n"},
		"renamed":              {"int ^count;\n", "int counter;\n"},
		"member of another":    {"a.^size();\n", "b.size();\n"},
		"in another scope":     {"X86::^ADD;\n", "ARM::ADD;\n"},
	} {
		from, to := strings.Index(texts[0], "^"), strings.Index(texts[1], "^")
		m := compare(t, strings.Replace(texts[0], "^", "", 1), strings.Replace(texts[1], "^", "", 1))
		if got, isKept := m.Offset(from); isKept != (to >= 0) || isKept && got != to {
			t.Errorf("%s: got %d, %v, want %d", name, got, isKept, to)
		}
		if to < 0 {
			continue
		}
		if got, isKept := m.Reverse().Offset(to); !isKept || got != from {
			t.Errorf("%s in reverse: got %d, %v, want %d", name, got, isKept, from)
		}
	}
}

func TestChanges(t *testing.T) {
	m := compare(t, "a\nb\nc\nd\ne\n", "a\nb\nnew\nc\ne\n")
	for lines, want := range map[[2]int]bool{{0, 1}: false, {1, 2}: true, {2, 2}: false, {3, 3}: true, {4, 4}: false} {
		if got := m.Changes(lines[0], lines[1]); got != want {
			t.Errorf("lines %v: got %v", lines, got)
		}
	}
	if !m.ChangesWord("new") || !m.ChangesWord("d") || m.ChangesWord("e") {
		t.Error("the changed words are not new and d")
	}
}

// However words are added, dropped and wrapped, each word that is left maps to itself, and no other maps at all.
func TestRandomEdits(t *testing.T) {
	random := testseed.Rand(t)
	gaps := []string{" ", "  ", "\n", "\r\n\t", ", ", "; "}
	for range 200 {
		var from, to strings.Builder
		want := map[int]int{}
		for i := range 60 {
			word := fmt.Sprint("w", i)
			gap := gaps[random.IntN(len(gaps))]
			want[from.Len()] = -1
			switch random.IntN(12) {
			case 0:
				fmt.Fprint(&to, "new", i, "\n")
			case 1:
				want[from.Len()] = to.Len()
				to.WriteString(word + "\n")
			default:
				want[from.Len()] = to.Len()
				to.WriteString(word + gap)
			}
			from.WriteString(word + gap)
		}
		m := compare(t, from.String(), to.String())
		for offset, target := range want {
			if got, isKept := m.Offset(offset); isKept != (target >= 0) || isKept && got != target {
				t.Fatalf("offset %d of %q went to %d, %v in %q", offset, &from, got, isKept, &to)
			}
		}
	}
}

func TestReverseIsTheInverse(t *testing.T) {
	texts := []string{"def A : X {\n", "def B : X;\ndef A\n  : Y {\n", "a b\n", "b a\n", "f(a, b, a)\n", "f(b, a)\n"}
	for _, from := range texts {
		for _, to := range texts {
			m, err := Compare(t.Context(), New(from), New(to))
			if err != nil {
				t.Fatal(err)
			}
			for _, token := range tokenPattern.FindAllStringIndex(from, -1) {
				mapped, isKept := m.Offset(token[0])
				if !isKept {
					continue
				}
				if back, isKept := m.Reverse().Offset(mapped); !isKept || back != token[0] {
					t.Errorf("from %q to %q, %d maps to %d and back to %d, %v", from, to, token[0], mapped, back, isKept)
				}
			}
		}
	}
}
