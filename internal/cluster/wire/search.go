package wire

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
)

// Hash names a blob: the SHA-256 of a file's original bytes.
type Hash = [sha256.Size]byte

// A Key orders entries. It comes from the index alone, and from no other repo than the entry's own.
type Key struct {
	Tier  uint8  `cbor:"Tier"`
	Class uint8  `cbor:"Class"`
	Path  string `cbor:"Path"`
	Blob  Hash   `cbor:"Blob"`
	// Repo is the first of the entry's repos by name. It orders the entries of a file whose repos match differently.
	Repo string `cbor:"Repo"`
}

// Compare orders two keys, best first.
func (k *Key) Compare(other *Key) int {
	return cmp.Or(k.CompareFile(other), strings.Compare(k.Repo, other.Repo))
}

// CompareFile is Compare for the path and content alone.
func (k *Key) CompareFile(other *Key) int {
	if order := cmp.Or(cmp.Compare(k.Tier, other.Tier), cmp.Compare(k.Class, other.Class)); order != 0 {
		return order
	}
	if order := strings.Compare(k.Path, other.Path); order != 0 {
		return order
	}
	return bytes.Compare(k.Blob[:], other.Blob[:])
}

// A Position is where a search resumes.
type Position struct {
	Key Key `cbor:"Key"`
	// Line, if not zero, is the last line returned of an entry that has more.
	Line int `cbor:"Line"`
}

// A Question is a query, with what the router has worked out for it.
type Question struct {
	Query query.Input `cbor:"Query"`
	// Resolved replaces the query's ref: terms of these names with hits that the router has resolved.
	Resolved map[string][]ResolvedHits `cbor:"Given,omitempty"`
	// NotIn are the ids of the repos that the query's notin: filters name.
	NotIn []uint32 `cbor:"NotIn,omitempty"`
}

// A SearchRequest asks for the best entries after a position.
type SearchRequest struct {
	Question
	ByPath bool      `cbor:"ByPath"`
	After  *Position `cbor:"After,omitempty"`
	// Files is how many entries are wanted of all slices together. A reply for some of them may stop at its likely share.
	Files int `cbor:"Files"`
	// Lines bounds the matching lines of an entry. Zero asks for all, over several replies if need be.
	Lines int `cbor:"Lines"`
	// AfterLine leaves out each file's lines up to this one.
	AfterLine int `cbor:"AfterLine"`
	Context   int `cbor:"Context"`
	// NoSymbols leaves out each line's enclosing definition and kind, which are only for display.
	NoSymbols bool `cbor:"Bare"`
}

// ResolvedHits are the matches of a ref: term in one file of some repos.
type ResolvedHits struct {
	Path  string          `cbor:"Path"`
	Blob  Hash            `cbor:"Blob"`
	Repos *roaring.Bitmap `cbor:"Repos"`
	// Places are sorted.
	Places []Place `cbor:"Places"`
}

// A Place is a line and a column, both from 1.
type Place struct {
	Line   int `cbor:"Line"`
	Column int `cbor:"Column"`
}

// A SearchReply holds entries in key order.
type SearchReply struct {
	Entries []Entry `cbor:"Entries"`
	// Next is where to resume. It is nil when the slices have nothing more.
	Next *Position `cbor:"Next,omitempty"`
}

// An Entry is one path, one content and one set of lines, with the repos that have them.
type Entry struct {
	Key       Key             `cbor:"Key"`
	Repos     *roaring.Bitmap `cbor:"Repos"`
	Language  string          `cbor:"Language"`
	Generated bool            `cbor:"Generated"`
	Lines     Lines           `cbor:"Lines"`
	// MoreLines says that matching lines were left out: for good if the request bounded them, else until the next reply.
	MoreLines bool `cbor:"MoreLines"`
	// Source is set only in the reply to a ReferencesRequest.
	Source *EntrySource `cbor:"Source,omitempty"`
}

// A Line is a matching line, or context around one.
type Line struct {
	Number int
	// Text is valid UTF-8, without the line end, and cut to a window if the line is long.
	Text string
	// Offset is where the window starts in the line.
	Offset int
	// Ranges are the matches, as half-open byte offsets into Text. A context line has none.
	Ranges  [][2]int
	Context bool
	// In is the qualified name of the enclosing definition.
	In string
	// Role and Kind are set when a match is the name of a definition or a declaration.
	Role symbol.Role
	Kind symbol.Kind
}
