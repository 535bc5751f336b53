package search

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/gram"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
)

// longestSymbolText bounds the line that is shown with a symbol.
const longestSymbolText = 400

var describers = sync.Pool{New: func() any { return new(cuse.Describer) }}

// inspect reads outlines, uses and lines of given files. numbers are those of the slices of the job's views.
func (j *job) inspect(request *wire.InspectRequest, numbers []int) (*wire.InspectReply, error) {
	inspected := make([]wire.Inspected, len(request.Files))
	var next atomic.Int64
	err := j.onAllCores(len(request.Files), func(w *worker) (bool, error) {
		index := int(next.Add(1)) - 1
		if index >= len(request.Files) {
			return false, nil
		}
		asked := &request.Files[index]
		at := slices.Index(numbers, catalog.SliceOf(asked.Path, len(j.generation.Slices)))
		if at < 0 {
			return true, nil
		}
		view := j.views[at]
		for row, end := view.Table.Versions(asked.Path); row < end; row++ {
			if blob := view.Table.Rows[row].Blob; view.Blob(blob).Hash == asked.Blob && j.sees(view, row) {
				inspected[index] = wire.Inspected{Index: index, File: (&sourceFiles{job: j, view: view}).describe(row)}
				file := inspectedFile{worker: w, view: view, blob: view.Blob(blob)}
				return true, view.Guard(func() error { return file.inspect(blob, asked, &inspected[index]) })
			}
		}
		return true, nil
	})
	return &wire.InspectReply{Files: slices.DeleteFunc(inspected, func(i wire.Inspected) bool { return i.File.Repos == nil })}, err
}

// An inspectedFile keeps the parts that were read last, since neighbouring uses share them.
type inspectedFile struct {
	*worker
	view        *View
	blob        *segment.Blob
	text        []byte
	first, last int
}

func (f *inspectedFile) inspect(blob uint32, asked *wire.Inspection, answer *wire.Inspected) error {
	if asked.Outline || len(asked.UseLines) > 0 {
		if err := f.view.Outline(blob, &f.outline); err != nil {
			return err
		}
	}
	if asked.Outline {
		answer.Outline = bytes.Clone(f.outline.Stored())
	}
	for _, number := range asked.TextLines {
		line, _, err := f.line(number)
		if err != nil {
			return err
		}
		answer.Texts = append(answer.Texts, strings.ToValidUTF8(string(line[:min(len(line), longestSymbolText)]), "\uFFFD"))
	}
	var err error
	if asked.Text {
		if answer.Text, err = f.view.AppendParts(make([]byte, 0, f.blob.Size), f.blob.Parts); err != nil {
			return err
		}
		f.stats.BytesRead += int64(len(answer.Text))
	}
	if f.blob.Syntax == symbol.CFamily {
		describer, _ := describers.Get().(*cuse.Describer)
		answer.Uses, err = describer.Describe(&f.outline, f.lines, asked.Names, asked.UseLines)
		describers.Put(describer)
		return err
	}
	for i := 0; i < len(asked.UseLines) && err == nil; i++ {
		answer.Uses, err = f.appendWords(answer.Uses, asked.UseLines[i], asked.Names)
	}
	return err
}

// lines is a cuse.Text.
func (f *inspectedFile) lines(first, last int) (text []byte, line int, state symbol.State, err error) {
	if first, last = max(first, 1), min(last, int(f.blob.Lines)); first > last {
		return nil, first, 0, nil
	}
	from, to := slice.PartOf(f.blob, first), slice.PartOf(f.blob, last)
	if len(f.text) == 0 || from != f.first || to < f.last {
		f.text = f.text[:0]
		f.first = from
		f.last = from - 1
	}
	had := len(f.text)
	if f.text, err = f.view.AppendParts(f.text, f.blob.Parts[f.last+1:to+1]); err != nil {
		return nil, 0, 0, err
	}
	f.stats.BytesRead += int64(len(f.text) - had)
	f.last, line = to, int(f.blob.Parts[from].Line)
	return f.text[:slice.SkipLines(f.text, last-line+1)], line, f.outline.State(from), nil
}

// line returns the text of a line, and its offset in f.text.
func (f *inspectedFile) line(number int) (line []byte, offset int, err error) {
	text, first, _, err := f.lines(number, number)
	offset = slice.SkipLines(text, number-first)
	return firstLine(text[offset:]), offset, err
}

// appendWords describes the words in the code of a line of a language that is resolved by name.
func (f *inspectedFile) appendWords(uses []cuse.Use, number int, names []string) ([]cuse.Use, error) {
	line, offset, err := f.line(number)
	if err != nil || len(line) == 0 {
		return uses, err
	}
	f.regions = symbol.Regions(f.regions[:0], f.blob.Syntax, f.outline.State(f.first), f.text)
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
		if (len(names) == 0 || slices.Contains(names, word)) && (len(regions) == 0 || regions[0].Start > offset+start) {
			use := cuse.Use{Name: word, Line: number, Column: start + 1, Path: []cuse.Step{{Op: cuse.Name, Text: symbol.Join(qualifier, word)}}}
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
