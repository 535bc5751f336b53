package enginetest

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"pgregory.net/rapid"
)

// repos holds each repo's files, by path.
type repos map[string]map[string]string

var repoNames = []string{"base", "fork-1", "fork-2", "other"}

// traits are what filters know of a file.
type traits struct {
	language        string
	generated, test bool
}

// paths has recurring base names, which meet in one slice, and names that queries look for, which rank first.
var paths = map[string]traits{
	"lib/tag.c":       {language: "C"},
	"lib/deep/tag.c":  {language: "C"},
	"lib/Node.cpp":    {language: "C++"},
	"lib/caf\xe9.cpp": {language: "C++"},
	"lib/caf\xe8.cpp": {language: "C++"},
	"my dir/a.cpp":    {language: "C++"},
	"test/a.cpp":      {language: "C++", test: true},
	"test/notes.txt":  {language: "Text", test: true},
	"notes.txt":       {language: "Text"},
	"out/ToyGenA.inc": {language: "C++", generated: true},
}

var (
	words = rapid.SampledFrom([]string{
		"tag", "tag", "Tag", "tags", "node", "Node", "getNode(x);", "int tag;", "struct Node {};",
		"mask", "MAſ\u212a", "été", "ÉTÉ",
		"r\xe9sum", "🙂", "i1", "v32i1", "x << 7", "a_b", "// tag", "/* node", "*/", `"tag in string"`, "\t",
		"🙂Tag🙂", "éTag", "\xffNode\xff", "1Tag", "$Node", "Tag_", "tag.node",
	})
	lines = rapid.Custom(func(t *rapid.T) string {
		end := rapid.SampledFrom([]string{"\n", "\n", "\n", "\r\n"}).Draw(t, "line end")
		return strings.Join(rapid.SliceOfN(words, 0, 4).Draw(t, "words"), " ") + end
	})
	pathNames = rapid.SampledFrom(slices.Sorted(maps.Keys(paths)))
)

// drawContent makes a file, most often as an edit of one that exists, so that blobs and chunks are shared.
func drawContent(t *rapid.T, known []string) string {
	var kept []string
	if len(known) > 0 && rapid.IntRange(0, 2).Draw(t, "fresh") < 2 {
		text, _ := textOf(rapid.SampledFrom(known).Draw(t, "original"))
		kept = slices.Collect(strings.Lines(text))
	}
	from := rapid.IntRange(0, len(kept)).Draw(t, "from")
	to := rapid.IntRange(from, min(from+2, len(kept))).Draw(t, "to")
	added := rapid.SliceOfN(lines, 0, max(3, 20-len(kept))).Draw(t, "lines")
	// Blocks that recur make a chunk that one blob holds several times.
	added = slices.Repeat(added, rapid.SampledFrom([]int{1, 1, 1, 3}).Draw(t, "times"))
	text := strings.Join(slices.Replace(kept, from, to, added...), "")
	switch rapid.IntRange(0, 15).Draw(t, "form") {
	case 4:
		return strings.TrimRight(text, "\r\n")
	case 5:
		return "\xef\xbb\xbf" + text
	case 6:
		return littleEndian(text)
	case 7:
		return text + "\x00"
	}
	return text
}

func littleEndian(text string) string {
	encoded := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

// textOf decodes a file. A binary one has no text.
func textOf(content string) (text string, ok bool) {
	if encoded, wide := strings.CutPrefix(content, "\xff\xfe"); wide {
		units := make([]uint16, len(encoded)/2)
		for i := range units {
			units[i] = uint16(encoded[2*i]) | uint16(encoded[2*i+1])<<8
		}
		content = string(utf16.Decode(units))
	}
	text = strings.TrimPrefix(content, "\xef\xbb\xbf")
	if strings.Contains(text[:min(len(text), 8000)], "\x00") {
		return "", false
	}
	return text, true
}

// drawFork makes a repo from one of those that exist, if any.
func drawFork(t *rapid.T, existing repos) map[string]string {
	files := map[string]string{}
	if len(existing) > 0 {
		maps.Copy(files, existing[rapid.SampledFrom(existing.names()).Draw(t, "parent")])
	}
	for range rapid.IntRange(max(0, 6-len(files)), 8).Draw(t, "edits") {
		path := pathNames.Draw(t, "path")
		known := slices.Sorted(maps.Values(files))
		content, exists := files[path]
		switch kind := rapid.IntRange(0, 5).Draw(t, "edit"); {
		case kind == 5:
			delete(files, path)
		case kind == 4 && len(known) > 0:
			files[path] = rapid.SampledFrom(known).Draw(t, "copy")
		case exists:
			files[path] = drawContent(t, []string{content})
		default:
			files[path] = drawContent(t, known)
		}
	}
	return files
}

func (r repos) names() []string { return slices.Sorted(maps.Keys(r)) }
