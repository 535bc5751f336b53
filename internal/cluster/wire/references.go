package wire

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
)

const (
	// TierStride is added to a Key's Tier for each proximity tier before the file's own.
	// It is more than the tiers that a search has. Cursors hold the sum, so it cannot change.
	TierStride = 32
	// MaxProximityTiers is how many strides fit in a Key's Tier.
	MaxProximityTiers = 8
)

// A ReferencesRequest asks for the lines of code on which any of some names is a whole word, nearest files first.
// The router decides which of them refer to its symbol. Only a shard of ProtocolReferences or later knows it.
//
// The reply is a SearchReply in which every Entry has a Source.
type ReferencesRequest struct {
	// SearchRequest bounds the reply as it does for a search. Only the filters of its query count, and it may have none.
	SearchRequest
	Names []string  `cbor:"Names"`
	Tiers Proximity `cbor:"Tiers"`
	// Describe, if set, asks for descriptions of the uses, which the shard makes while it has the text in hand.
	Describe *DescribeOptions `cbor:"Describe,omitempty"`
}

// Expr returns the query that finds the request's lines.
func (r *ReferencesRequest) Expr() query.Expr {
	terms := make(query.Or, len(r.Names))
	for i, name := range r.Names {
		terms[i] = &query.Symbol{Name: name}
	}
	if len(terms) == 1 {
		return terms[0]
	}
	return terms
}

// DescribeOptions say which uses a shard describes.
type DescribeOptions struct {
	// Lines is how many of an entry's first matching lines are described. Zero is all.
	Lines int `cbor:"Lines"`
	// Except lists the syntaxes whose files are not described.
	Except []symbol.Syntax `cbor:"Except,omitempty"`
}

// Proximity lists tiers of files, nearest first. A file belongs to the first that contains it.
// A file that none contains is not searched.
type Proximity []FileSet

// TierOf returns the index of a file's tier, or -1.
func (p Proximity) TierOf(path string, traits *detect.Traits) int {
	for i := range p {
		if p[i].contains(path, traits) {
			return i
		}
	}
	return -1
}

// A FileSet is the files that meet all of its conditions. The zero FileSet has every file.
type FileSet struct {
	// Paths, unless it is empty, has the path.
	Paths []string `cbor:"Paths,omitempty"`
	// Prefix starts the path.
	Prefix string `cbor:"Prefix,omitempty"`
	// Directory is the name of one of the path's directories.
	Directory       string   `cbor:"Directory,omitempty"`
	ExceptLanguages []string `cbor:"ExceptLanguages,omitempty"`
	ExceptTests     bool     `cbor:"ExceptTests,omitempty"`
	ExceptGenerated bool     `cbor:"ExceptGenerated,omitempty"`
}

func (s *FileSet) contains(path string, traits *detect.Traits) bool {
	if s.ExceptTests && traits.Test || s.ExceptGenerated && traits.Generated {
		return false
	}
	return (len(s.Paths) == 0 || slices.Contains(s.Paths, path)) &&
		strings.HasPrefix(path, s.Prefix) &&
		!slices.Contains(s.ExceptLanguages, traits.Language) &&
		(s.Directory == "" || hasDirectory(path, s.Directory))
}

func hasDirectory(path, name string) bool {
	for {
		directory, rest, found := strings.Cut(path, "/")
		if !found || directory == name {
			return found
		}
		path = rest
	}
}

// An EntrySource is what a router needs, besides an entry's lines, to classify them.
type EntrySource struct {
	File SourceFile `cbor:"File"`
	// DescribedLines is how many of the entry's first matching lines Uses covers. An Inspection can describe the rest.
	DescribedLines int `cbor:"DescribedLines,omitempty"`
	// Uses are as in Inspected.
	Uses []cuse.Use `cbor:"Uses,omitempty"`
}
