package wire

import (
	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// A LookupKind says how the symbols that a lookup returns relate to its name.
type LookupKind uint8

// The kinds of lookup.
const (
	// LookupNamed finds every symbol with that name, hints included.
	LookupNamed LookupKind = iota
	// LookupTypes finds the type definitions and using-declarations with that name.
	LookupTypes
	// LookupDerived finds the symbols that have a base with that name, and the aliases of that name.
	LookupDerived
)

// A Lookup asks for symbols by an unqualified name.
type Lookup struct {
	Name string     `cbor:"Name"`
	Kind LookupKind `cbor:"Want"`
	// Syntax, unless it is Plain, is the only one whose files count.
	Syntax symbol.Syntax `cbor:"Syntax"`
}

// A SymbolsRequest asks for the symbols of some names.
type SymbolsRequest struct {
	Lookups []Lookup `cbor:"Lookups"`
	// Small lowers the limits on the reply. It needs ProtocolForks.
	Small bool `cbor:"Small,omitempty"`
}

// A SymbolsReply holds files in no particular order, for each of the lookups.
type SymbolsReply struct {
	Found [][]FileSymbols `cbor:"Found"`
}

// A FileID names one row of a table.
type FileID struct {
	Path string `cbor:"Path"`
	Blob Hash   `cbor:"Blob"`
}

// A SourceFile is a file that may have symbols, and the selected repos that have it.
type SourceFile struct {
	FileID
	detect.Traits
	Syntax symbol.Syntax   `cbor:"Syntax"`
	Repos  *roaring.Bitmap `cbor:"Repos"`
}

// FileSymbols are some symbols of one file.
type FileSymbols struct {
	File    SourceFile      `cbor:"File"`
	Symbols []symbol.Symbol `cbor:"Symbols"`
	// Usings are the file's, if any of the symbols has a qualifier.
	Usings []symbol.Using `cbor:"Usings"`
}

// An InspectRequest asks about given files.
type InspectRequest struct {
	Files []Inspection `cbor:"Files"`
}

// An Inspection is what is asked about one file.
type Inspection struct {
	FileID
	// Outline asks for the stored outline.
	Outline bool `cbor:"Outline"`
	// UseLines asks for the uses of Names, or of every name if there are none, on these ascending lines.
	UseLines []int    `cbor:"UseLines"`
	Names    []string `cbor:"Names"`
	// TextLines asks for the text of these lines.
	TextLines []int `cbor:"TextLines"`
	// Text asks for all of the decoded text.
	Text bool `cbor:"Text,omitempty"`
	// MaxTextBytes, unless it is zero, makes Text ask only for a file of up to that size. It needs ProtocolReferences.
	MaxTextBytes int64 `cbor:"MaxTextBytes,omitempty"`
}

// An InspectReply has an item for each file that its slices hold.
type InspectReply struct {
	Files []Inspected `cbor:"Files"`
}

// Inspected answers the Inspection at Index.
type Inspected struct {
	Index   int        `cbor:"Index"`
	File    SourceFile `cbor:"File"`
	Outline []byte     `cbor:"Outline"`
	// Uses are in order. Outside the C family they have only a name, a place, a qualifier and whether they are Declared.
	Uses []cuse.Use `cbor:"Uses"`
	// Texts are valid UTF-8, without their line ends, and cut if they are long.
	Texts []string `cbor:"Texts"`
	Text  []byte   `cbor:"Text,omitempty"`
	// OmittedBytes is the size of a text that was over MaxTextBytes.
	OmittedBytes int64 `cbor:"OmittedBytes,omitempty"`
}
