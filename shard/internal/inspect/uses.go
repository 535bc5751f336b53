package inspect

import (
	"slices"

	"github.com/tine-search/tine/internal/lang"
	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/gram"
	"github.com/tine-search/tine/internal/storage/outline"
	"github.com/tine-search/tine/internal/storage/segment"
)

// Uses describes the uses of some names on some ascending lines of a blob, in order.
// The text comes from read, so a caller that has decompressed it need not do so again.
func Uses(
	blob *segment.Blob, outline *outline.Reader, read ChunkReader, names []string, lines []int,
) ([]cuse.Use, error) {
	f := openFile(blob, outline, read)
	defer f.close()
	return f.describe(names, lines)
}

// describe returns the uses of some names, or of all if there are none, on some ascending lines.
func (f *file) describe(names []string, lines []int) (uses []cuse.Use, err error) {
	if f.blob.Syntax == symbol.CFamily {
		return f.describer.Describe(f.outline, f.lines, names, lines)
	}
	for _, line := range lines {
		if uses, err = f.appendWords(uses, line, names); err != nil {
			return nil, err
		}
	}
	return uses, nil
}

// appendWords describes the words in the code of a line of a language that is resolved by name.
func (f *file) appendWords(uses []cuse.Use, number int, names []string) ([]cuse.Use, error) {
	line, offset, err := f.line(number)
	if err != nil || len(line) == 0 {
		return uses, err
	}
	f.regions = lang.Regions(f.regions[:0], f.blob.Syntax, f.outline.State(f.first), f.text)
	regions := f.regions
	declared := f.outline.OnLine(number)
	text := string(line)
	qualifier := ""
	lastEnd := 0
	for start, end := range gram.Words(text) {
		for len(regions) > 0 && regions[0].End <= offset+start {
			regions = regions[1:]
		}
		for len(declared) > 0 && declared[0].Column <= start {
			declared = declared[1:]
		}
		if text[lastEnd:start] != "::" {
			qualifier = ""
		}
		word := text[start:end]
		inCode := len(regions) == 0 || regions[0].Start > offset+start
		if inCode && (len(names) == 0 || slices.Contains(names, word)) {
			path := []cuse.Step{{Op: cuse.Name, Text: symbol.Join(qualifier, word)}}
			use := cuse.Use{Name: word, Line: number, Column: start + 1, Path: path}
			if len(declared) > 0 && declared[0].Column == use.Column && declared[0].Name == word {
				use.Form = cuse.Declared
			}
			if f.blob.Syntax == symbol.TableGen {
				f.describeRecordUse(&use, line, offset)
			}
			uses = append(uses, use)
		}
		qualifier = word
		lastEnd = end
	}
	return uses, nil
}
