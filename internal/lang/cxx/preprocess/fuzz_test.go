package preprocess

import (
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// onlyHeader answers every #include with one file.
type onlyHeader struct{ file *File }

func (h onlyHeader) Find(*File, Include) Header { return Header{File: h.file} }

func readAllBlocks(t *testing.T, stream *Stream, depth int) {
	t.Helper()
	for next := stream.Next(); next.Kind != token.EOF; next = stream.Next() {
		if next.Text == "" || int(next.Offset) >= len(next.File.Text) || (next.Block != nil) != (next.Kind == token.Braces) {
			t.Fatalf("bad token %q of kind %d at %d", next.Text, next.Kind, next.Offset)
		}
		if next.Block != nil && depth < maxNesting {
			readAllBlocks(t, stream.Open(next.Block), depth+1)
		}
	}
}

func FuzzRun(f *testing.F) {
	for _, seed := range []string{
		"#define F(a, ...) a##a #a __VA_OPT__(, ## __VA_ARGS__) F\nF(F(1, 2), {)}",
		"#if defined(A) || (1 ? 2 : 3) >> 'a' / 0\n{\n#elif __has_include(<a>)\n#error\n#else\n}\n#endif\n#else",
		"#ifndef G\n#define G <h>\n{\n#include G\n}\n#undef G\n#endif",
		"#pragma once\nextern \"C\" {\n#include \"h\"\nR\"x({)x\" 1'0 '{' /* { */ // \\\n{\n}",
		"#define B {\n#define N(args...) B args\nN(N)(}",
	} {
		f.Add(seed, uint16(len(seed)/2))
	}
	f.Fuzz(func(t *testing.T, text string, at uint16) {
		file := NewFile("h", text)
		offset := int32(min(int(at), len(text)))
		reach := Reach{File: file, Offset: offset}
		unit := Run(file, Config{Headers: onlyHeader{file}, Reach: []Reach{reach}})
		for _, in := range unit.Inclusions {
			if in.Root == in && in.File == file {
				readAllBlocks(t, in.Stream(nil), 0)
				unit.MacroAt("A", in.Time(offset))
				in.HasRival("A", offset, token.Pos{})
			}
		}
		reach.IsDisabled()
		file.NeedsCxx()
		file.DefineAt(offset)
		if before := file.CodeBefore(offset); before > offset {
			t.Errorf("CodeBefore(%d) = %d", offset, before)
		}
	})
}

func TestCodeBeforeIsNearInAFileWithoutBraces(t *testing.T) {
	const line = "int f(); /* a\nb */\n"
	file := NewFile("", strings.Repeat(line, 10_000))
	for offset := int32(0); int(offset) < len(file.Text); offset += 1001 {
		before := file.CodeBefore(offset)
		if offset-before > 2*restartInterval || before > 0 && int(before)%len(line) != len(line)-1 {
			t.Fatalf("CodeBefore(%d) = %d", offset, before)
		}
	}
}

func TestMacroAtFindsEachOfManyDefinitions(t *testing.T) {
	const line, count = "#define M\n", 1000
	file := NewFile("", strings.Repeat(line, count))
	unit := Run(file, Config{})
	for i := range int32(count) {
		start := i * int32(len(line))
		macro, _ := unit.MacroAt("M", unit.Inclusions[0].Time(start+int32(len(line))))
		if macro == nil || macro.Start != start {
			t.Fatalf("after definition %d, got %+v", i, macro)
		}
	}
}
