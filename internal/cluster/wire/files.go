package wire

import (
	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// ListMode says how a ListRequest's path picks files.
type ListMode uint8

// The ways to pick files.
const (
	// ListEnding picks the files whose path is, or ends in a slash and, the given one. One slice holds them all.
	ListEnding ListMode = iota
	// ListDirectory picks the files in a directory, and one entry for each subdirectory.
	ListDirectory
	// ListSkipped picks the files whose content is not indexed, and those with CRLineEnds.
	ListSkipped
)

// A ListRequest asks for rows of the table.
type ListRequest struct {
	Mode ListMode `cbor:"Mode"`
	Path string   `cbor:"Path"`
	// BaseNames, if set, picks the files with any of these names instead. It needs ProtocolReferences.
	BaseNames []string `cbor:"BaseNames,omitempty"`
}

// A ListReply holds files in no particular order.
type ListReply struct {
	Files []File `cbor:"Files"`
}

// A File is one path with one content, and the repos that have it.
type File struct {
	Path        string          `cbor:"Path"`
	Blob        Hash            `cbor:"Blob"`
	Repos       *roaring.Bitmap `cbor:"Repos"`
	IsDirectory bool            `cbor:"IsDirectory"`
	Language    string          `cbor:"Language"`
	Generated   bool            `cbor:"Generated"`
	Skip        source.Skip     `cbor:"Skip"`
	// Size is that of the original bytes.
	Size  int64 `cbor:"Size"`
	Lines int   `cbor:"Lines"`
	// CRLineEnds is never set in a store that the first release can read.
	CRLineEnds bool `cbor:"CRLineEnds,omitempty"`
}

// A ReadRequest asks for the content at a path. The request's repos must agree on it; one repo always does.
type ReadRequest struct {
	Path string `cbor:"Path"`
	// From and To are the first and last line of the decoded text, from 1. A To of zero is the end of the file.
	// With both zero the reply has the original bytes, byte-order mark and all.
	From int `cbor:"From"`
	To   int `cbor:"To"`
}

// A ReadReply has no File if the repos lack the path.
type ReadReply struct {
	File    *File  `cbor:"File"`
	Content []byte `cbor:"Content"`
}

// A NamesRequest asks for the first defined names that start with Prefix. Matching and sorting ignore case.
type NamesRequest struct {
	// Question has only filters, for the files that define the names.
	Question
	Prefix string `cbor:"Prefix"`
	Limit  int    `cbor:"Limit"`
}

// A NamesReply holds each name once for each of its kinds.
type NamesReply struct {
	Names []symbol.Posting `cbor:"Names"`
}
