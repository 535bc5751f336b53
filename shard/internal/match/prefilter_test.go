package match

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/testseed"
)

// The bytes share their nibbles, so that the vector probe has false positives.
var prefilterBytes = rapid.SampledFrom([]byte("abqrA\xe1\xf2\x00"))

func TestVectorProbeAgreesWithPortable(t *testing.T) {
	set := rapid.Map(rapid.SliceOfN(prefilterBytes, 1, 2), func(members []byte) (s byteSet) {
		for _, b := range members {
			s.add(b)
		}
		return s
	})
	oneLiteral := rapid.Map(rapid.SliceOfN(set, 1, 6), func(sets []byteSet) literal { return sets })
	literals := rapid.SliceOfN(oneLiteral, 1, 12)
	testseed.Check(t, func(t *rapid.T) {
		literals := literals.Draw(t, "literals")
		s := newPrefilter(literals)
		text := slices.Concat(
			bytes.Repeat([]byte("."), rapid.IntRange(6, 140).Draw(t, "lead")),
			rapid.SliceOfN(prefilterBytes, 0, 70).Draw(t, "text"))

		for at := 0; at+s.offsets[2] < len(text); at++ {
			got, want := s.probe(text[at:]), s.probePortable(text[at:])
			if want >= 0 && (got < 0 || got > want) || at+got+s.offsets[2] >= len(text) {
				t.Fatalf("from %d the probe stops at %d, and the portable one at %d", at, got, want)
			}
		}
		want := -1
		for at := range slices.Backward(text) {
			if slices.ContainsFunc(literals, func(r literal) bool { return r.matchesAt(text, at) }) {
				want = at
			}
		}
		if got := s.next(text, 0); (got < 0) != (want < 0) || len(literals) == 1 && got != want {
			t.Fatalf("found a literal at %d, want %d", got, want)
		}
	})
}

// sampleText is this package's source, in chunks of whole lines.
func sampleText(t testing.TB) (chunks [][]byte, size int64) {
	t.Helper()
	names, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for size += int64(len(text)); len(text) > 0; {
			end := lineEnd(text, min(len(text), 4096))
			chunks = append(chunks, text[:end])
			text = text[end:]
		}
	}
	return chunks, size
}

// strategies pins how each kind of term is run, which is what makes it fast.
var strategies = [][2]string{
	{`getSplatValue`, "literal"},
	{`smallvector`, "literal"},
	{`return word:yes`, "literal"},
	{`/i[0-9]/`, "literal"},
	{`/get\w+Cost\(/`, "prefilter"},
	{`/[A-Z]{3,}_[0-9]+/`, "prefilter"},
	{`/fixme|todo|hack/`, "prefilter"},
	{`/^\s*#\s*include/`, "prefilter"},
	{`/\b[0-9a-f]{16}\b/`, "prefilter"},
	{`/\{\n\s*\}/`, "windows"},
	{`/^.{120,}$/`, "length"},
	{`/\s+$/`, "dfa"},
}

func TestStrategies(t *testing.T) {
	for _, row := range strategies {
		m := compileQuery(t, row[0])
		got := "dfa"
		switch {
		case m.literalOnly:
			got = "literal"
		case m.Multiline() && m.windowed:
			got = "windows"
		case m.prefilter != nil:
			got = "prefilter"
		case m.minLength >= longLine:
			got = "length"
		}
		if got != row[1] {
			t.Errorf("%s is run by its %s, want its %s", row[0], got, row[1])
		}
	}
}

func TestAPrefilterIsGivenUpOnlyWhereItRulesOutLittle(t *testing.T) {
	s := compileQuery(t, `/[a-f]{12}/ case:yes`).NewScanner()
	for line, wantGivenUp := range map[string]bool{"abcdefabcde abcdefabcde\n": true, "return 0;\n": false} {
		text := append(bytes.Repeat([]byte(line), 200), "abcdefabcdef\n"...)
		s.begin(text)
		if stopped := s.eachCandidateLine(text, func(int, int) {}); stopped < len(text)/2 != wantGivenUp {
			t.Errorf("among lines %q the prefilter ran to %d of %d", line, stopped, len(text))
		}
		if spans := s.Find(nil, text); s.CountLines(text) != 1 || len(spans) != 1 || spans[0].End != len(text)-1 {
			t.Errorf("among lines %q the matches are %v", line, spans)
		}
	}
}

func TestAWarmScannerDoesNotAllocate(t *testing.T) {
	chunks, _ := sampleText(t)
	for _, row := range strategies {
		s := compileQuery(t, row[0]).NewScanner()
		var spans []Span
		// AllocsPerRun calls the function once before it counts. It counts the runtime's own allocations too,
		// but rounds the mean down, so those few vanish among the runs.
		if count := testing.AllocsPerRun(20, func() {
			for _, chunk := range chunks {
				spans = s.Find(spans[:0], chunk)
				s.CountLines(chunk)
			}
		}); count > 0 {
			t.Errorf("%s: %v allocations", row[0], count)
		}
	}
}

// neverRepeating leads the DFA of /a[ab]{24}c/ to a new state with each byte, and ends with a match.
func neverRepeating(t testing.TB) []byte {
	random := testseed.Rand(t)
	text := make([]byte, 100_000)
	for i := range text {
		text[i] = "ab"[random.IntN(2)]
	}
	return append(text, "aaaaaaaaaaaaaaaaaaaaaaaaac"...)
}

func TestTheDFAStaysWithinItsBudget(t *testing.T) {
	text := neverRepeating(t)
	for terms, budget := range map[int]int{1: maxDFACacheSize, 500: totalDFACacheSize / 500} {
		s := compileQuery(t, `/a[ab]{24}c/ case:yes`).NewScanner()
		s.ShareMemory(terms)
		s.prefilter = nil
		lines := s.CountLines(text)
		if lines != 1 || len(s.forwardDFA.states) > len(text)/2 || s.forwardDFA.cacheSize > budget+1024 {
			t.Errorf("found %d lines with %d states in %d bytes", lines, len(s.forwardDFA.states), s.forwardDFA.cacheSize)
		}
	}
}

func TestAScannerThatIsToldToStopGivesUp(t *testing.T) {
	done := make(chan struct{})
	close(done)
	stopped := func(source string) *Scanner {
		s := compileQuery(t, source).NewScanner()
		s.StopOn(done)
		return s
	}
	if lines := stopped(`/a[ab]{24}c/ case:yes`).CountLines(neverRepeating(t)); lines != 0 {
		t.Error("a DFA that keeps outgrowing its cache ran to the end of the text")
	}
	// Each of these matches takes a scan to the end of the line.
	if spans := stopped(`/a.*b|a/`).Find(nil, bytes.Repeat([]byte("a"), 1000)); len(spans) == 1000 {
		t.Error("all the matches were found")
	}
}

func BenchmarkFind(b *testing.B) {
	chunks, size := sampleText(b)
	for _, row := range strategies {
		b.Run(row[0], func(b *testing.B) {
			s := compileQuery(b, row[0]).NewScanner()
			var spans []Span
			b.SetBytes(size)
			for b.Loop() {
				for _, chunk := range chunks {
					spans = s.Find(spans[:0], chunk)
				}
			}
		})
	}
}

func BenchmarkCompile(b *testing.B) {
	for _, row := range strategies {
		b.Run(row[0], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				compileQuery(b, row[0])
			}
		})
	}
}
