package wire

import (
	"slices"
	"strings"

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
	// Window, if set, picks only some of those files. It needs ProtocolForks.
	Window *ListWindow `cbor:"Window,omitempty"`
}

// A ListWindow is a part of a list in which the directories come before the files, and each are sorted by path.
type ListWindow struct {
	// From is the first path that it may have, which is that of a directory unless FromFile is set.
	From     string `cbor:"From"`
	FromFile bool   `cbor:"FromFile"`
	// Paths bounds its paths. It has every version of each.
	Paths int `cbor:"Paths"`
}

// CompareListed is the order of a ListWindow.
func CompareListed(a, b *File) int {
	switch {
	case a.IsDirectory == b.IsDirectory:
		return strings.Compare(a.Path, b.Path)
	case a.IsDirectory:
		return -1
	}
	return 1
}

// StartsAfter reports whether a file comes before the window.
func (w *ListWindow) StartsAfter(file *File) bool {
	return CompareListed(file, &File{Path: w.From, IsDirectory: !w.FromFile}) < 0
}

// Cut sorts some files in place, and returns those in the window. It reports whether they fill it.
func (w *ListWindow) Cut(files []File) (_ []File, isFull bool) {
	files = slices.DeleteFunc(files, func(file File) bool { return w.StartsAfter(&file) })
	slices.SortFunc(files, func(a, b File) int { return CompareListed(&a, &b) })
	// Each slice with a file in a directory reports it.
	files = slices.CompactFunc(files, func(a, b File) bool { return a.IsDirectory && b.IsDirectory && a.Path == b.Path })
	paths := 0
	for i := range files {
		if i == 0 || CompareListed(&files[i-1], &files[i]) != 0 {
			if paths == w.Paths {
				return files[:i], true
			}
			paths++
		}
	}
	return files, paths == w.Paths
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
	// MaxBytes ends the reply with the chunk that reaches it, or inside that chunk if it is very long.
	// SkipChunks and SkipBytes continue a reply. All three need ProtocolForks.
	MaxBytes   int `cbor:"MaxBytes,omitempty"`
	SkipChunks int `cbor:"SkipChunks,omitempty"`
	SkipBytes  int `cbor:"SkipBytes,omitempty"`
	// Clip shortens the long lines among From and To, in place of MaxBytes. It needs ProtocolForks.
	Clip *Clip `cbor:"Clip,omitempty"`
}

// A Clip keeps some Bytes of each line: the first ones or, of one Line, those around its Byte.
type Clip struct {
	Bytes int `cbor:"Bytes"`
	Line  int `cbor:"Line"`
	Byte  int `cbor:"Byte"`
}

// Clipped counts the bytes of a line that a Clip has left out.
type Clipped struct {
	Before int `cbor:"Before"`
	After  int `cbor:"After"`
}

// A ReadReply has no File if the repos lack the path.
type ReadReply struct {
	File    *File  `cbor:"File"`
	Content []byte `cbor:"Content"`
	// NextChunk and NextByte are what to skip to get the rest. Both are zero if MaxBytes has left none.
	NextChunk int `cbor:"NextChunk,omitempty"`
	NextByte  int `cbor:"NextByte,omitempty"`
	// Clipped has the lines that were shortened, by number.
	Clipped map[int]Clipped `cbor:"Clipped,omitempty"`
}

// A NamesRequest asks for the first defined names that start with Prefix. Matching and sorting ignore case.
type NamesRequest struct {
	// Question has only filters, for the files that define the names.
	Question
	Prefix string `cbor:"Prefix"`
	Limit  int    `cbor:"Limit"`
	// Scope, if set, asks for the names that are declared in a scope that ends so. It needs ProtocolForks.
	Scope string `cbor:"Scope,omitempty"`
}

// A NamesReply holds each name once for each of its kinds.
type NamesReply struct {
	Names []symbol.Posting `cbor:"Names"`
}
