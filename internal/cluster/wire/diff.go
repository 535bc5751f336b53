package wire

import (
	"bytes"

	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// A DiffRequest asks for the first paths at which two repos differ. Its question has only filters of files,
// and a path counts if either repo's file passes them.
type DiffRequest struct {
	Question
	Base uint32 `cbor:"Base"`
	Repo uint32 `cbor:"Repo"`
	// After is the last path of the page before.
	After string `cbor:"After"`
	// Files bounds the reply. So does Bytes, but the file that crosses it is still given.
	Files int `cbor:"Files"`
	Bytes int `cbor:"Bytes"`
	// Context is how many unchanged lines stand around a change.
	Context int `cbor:"Context"`
	// View needs ProtocolForks, unless it is DiffPlain.
	View DiffView `cbor:"View,omitempty"`
	// Window, if set, bounds each patch. It needs ProtocolForks.
	Window *PatchWindow `cbor:"Window,omitempty"`
}

// A PatchWindow asks for some Bytes of each patch: its first ones or, of the patch of Path, those from Offset.
type PatchWindow struct {
	Bytes  int    `cbor:"Bytes"`
	Path   string `cbor:"Path"`
	Offset int    `cbor:"Offset"`
}

// A DiffView says what a Change holds.
type DiffView uint8

// The views of a diff.
const (
	// DiffPlain gives Patch.
	DiffPlain DiffView = iota
	// DiffHeadings gives a Patch whose hunk headers name the enclosing definition.
	DiffHeadings
	// DiffFiles gives Before and After, and reads no text.
	DiffFiles
	// DiffStat gives Added and Removed.
	DiffStat
	// DiffSymbols gives Symbols too.
	DiffSymbols
)

// A DiffReply holds changes by path.
type DiffReply struct {
	Changes []Change `cbor:"Changes"`
	// More says that the slices have changes after the last of these.
	More bool `cbor:"More"`
}

// A Change is how a repo's file differs from the base's.
type Change struct {
	Path   string `cbor:"Path"`
	InBase bool   `cbor:"InBase"`
	InRepo bool   `cbor:"InRepo"`
	// Skip says why the content of one side is unknown. Then there is no Patch.
	Skip source.Skip `cbor:"Skip"`
	// Patch is a unified diff of the original bytes.
	Patch []byte `cbor:"Patch"`
	// CutBefore and CutAfter count the bytes that a window left out of it. Then Added and Removed count all its lines.
	CutBefore int `cbor:"CutBefore,omitempty"`
	CutAfter  int `cbor:"CutAfter,omitempty"`
	// Before and After are the base's file and the repo's, if they have one.
	// They are given for DiffFiles and, in any view but DiffPlain, for a file that is skipped.
	Before *File `cbor:"Before,omitempty"`
	After  *File `cbor:"After,omitempty"`
	// Added and Removed count lines.
	Added   int            `cbor:"Added,omitempty"`
	Removed int            `cbor:"Removed,omitempty"`
	Symbols []SymbolChange `cbor:"Symbols,omitempty"`
}

// CountLines returns the lines that a change adds and removes. Shards count none for a whole patch.
func (c *Change) CountLines() (added, removed int) {
	if _, hunks, found := bytes.Cut(c.Patch, []byte("\n@@ ")); found && c.CutBefore+c.CutAfter == 0 {
		return bytes.Count(hunks, []byte("\n+")), bytes.Count(hunks, []byte("\n-"))
	}
	return c.Added, c.Removed
}

// Size returns what a change counts towards DiffRequest.Bytes.
func (c *Change) Size() int {
	const symbolBytes = 64
	size := len(c.Patch)
	for i := range c.Symbols {
		size += symbolBytes + len(c.Symbols[i].Name)
	}
	return size
}

// A SymbolChange is a definition or a declaration whose text differs, or that one side lacks.
type SymbolChange struct {
	// Name is qualified.
	Name   string      `cbor:"Name"`
	Kind   symbol.Kind `cbor:"Kind"`
	InBase bool        `cbor:"InBase"`
	InRepo bool        `cbor:"InRepo"`
	// Line is in the repo's file if that has the symbol, and otherwise in the base's.
	Line int `cbor:"Line"`
}

// An OverlapRequest asks how many files each of the request's repos has in common with one of them.
// Its question has only filters of files. It needs ProtocolForks.
type OverlapRequest struct {
	Question
	Repo uint32 `cbor:"Repo"`
}

// An OverlapReply has the counts of each repo id with any file that passes the filters, that of Repo included.
type OverlapReply struct {
	Repos map[uint32]Overlap `cbor:"Repos"`
}

// An Overlap divides a repo's files by what the repo that was asked about has at their paths.
type Overlap struct {
	Same    int `cbor:"Same"`
	Changed int `cbor:"Changed"`
	Absent  int `cbor:"Absent"`
}

// Plus adds two overlaps.
func (o Overlap) Plus(more Overlap) Overlap {
	return Overlap{Same: o.Same + more.Same, Changed: o.Changed + more.Changed, Absent: o.Absent + more.Absent}
}
