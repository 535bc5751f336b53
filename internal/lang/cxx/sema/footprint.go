package sema

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/headerdiff"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// A Footprint says what the answers of one translation unit rest on, so that another repo whose headers differ
// elsewhere can share them. It is valid only during the call that it is given to.
type Footprint struct {
	// unit is nil if only the directives were followed.
	unit *unit
	// read has the opening braces of the blocks that were parsed, and spliced the files included within braces.
	// They are made when first needed.
	read    map[token.Pos]bool
	spliced map[*preprocess.File]bool
}

// Feels says whether the answers may change with another version of a header.
func (f *Footprint) Feels(header *Source, diff *headerdiff.Diff) bool {
	for i := 0; i < len(diff.Edits) && f.unit != nil; i++ {
		if f.feelsEdit(header, &diff.Edits[i]) {
			return true
		}
	}
	return diff.IsStructural
}

func (f *Footprint) feelsEdit(header *Source, edit *headerdiff.Edit) bool {
	u := f.unit
	if f.read == nil {
		f.collect()
	}
	isInBlock := edit.Block != headerdiff.NoBlock
	switch {
	case f.spliced[header.File] || slices.ContainsFunc(edit.Heads, u.preprocessed.IsMacro):
		return true
	case isInBlock && !f.read[token.Pos{File: header.File.File, Offset: edit.Block}]:
		return false
	case edit.AffectsAll || slices.ContainsFunc(edit.Words, u.preprocessed.IsMacro):
		return true
	case isInBlock:
		return slices.ContainsFunc(edit.Declared, u.table.WasSoughtInClass)
	}
	return slices.ContainsFunc(edit.Declared, u.table.WasSought)
}

func (f *Footprint) collect() {
	f.read = map[token.Pos]bool{}
	f.spliced = map[*preprocess.File]bool{}
	for block := range f.unit.blocks {
		f.read[block.Open] = true
	}
	for class := range f.unit.bodies {
		f.read[class.Body.Open] = true
	}
	for _, in := range f.unit.preprocessed.Inclusions {
		if in.Root != in {
			f.spliced[in.File] = true
		}
	}
}
