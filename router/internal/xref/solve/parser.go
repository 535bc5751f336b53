package solve

import (
	"context"

	"github.com/tine-search/tine/internal/cluster/wire"
)

// A Parser gives a resolver the syntax trees of whole files, for rules that need more than an outline.
// Declare it as a package variable: its address is part of the cache key.
//
// Trees are cached by content alone, so they outlive generations. That leaks nothing between callers, because
// only a caller who can see a file knows its hash. Requests share a tree, so do not modify it.
type Parser[Tree any] struct {
	Parse func(text []byte) Tree
	// SizeFactor estimates the bytes of a tree for each byte of its text.
	SizeFactor int
}

// untypedParser lets one index hold the trees of all parsers.
type untypedParser interface {
	parse(text []byte) cacheEntry
}

type parseKey struct {
	parser untypedParser
	blob   wire.Hash
}

func (p *Parser[Tree]) parse(text []byte) cacheEntry {
	return cacheEntry{tree: p.Parse(text), treeBytes: p.SizeFactor * len(text)}
}

// Tree returns a file's syntax tree.
func (p *Parser[Tree]) Tree(v *View, file *File) Tree {
	tree := v.index.tree(p, file)
	if tree == nil {
		panic(&interruption{})
	}
	return tree.(Tree)
}

// Prefetch adds a file to the next round without interrupting the step.
func (p *Parser[Tree]) Prefetch(v *View, file *File) { v.index.tree(p, file) }

// tree returns a parsed file. If it is not loaded, it returns nil and adds it to the next round.
func (x *Index) tree(parser untypedParser, file *File) any {
	key := parseKey{parser, file.Blob}
	if tree := x.parsed[key]; tree != nil {
		return tree
	}
	tree := x.cache.get(key.cacheKey()).tree
	if tree == nil {
		x.missingParsed[key] = file.FileID
		return nil
	}
	x.parsed[key] = tree
	return tree
}

func (k parseKey) cacheKey() cacheKey {
	return cacheKey{parser: k.parser, file: wire.FileID{Blob: k.blob}}
}

func (x *Index) fetchParsed(ctx context.Context) error {
	var keys []parseKey
	var files []wire.Inspection
	for key, file := range x.missingParsed {
		keys = append(keys, key)
		files = append(files, wire.Inspection{FileID: file, Text: true})
	}
	clear(x.missingParsed)
	inspected, err := x.Inspect(ctx, files)
	if err != nil {
		return err
	}
	for i, key := range keys {
		entry := key.parser.parse(inspected[i].Text)
		x.parsed[key] = entry.tree
		// A file that could not be reached is empty for this request only.
		if inspected[i].File.Repos != nil {
			x.cache.put(key.cacheKey(), entry)
		}
	}
	return nil
}
