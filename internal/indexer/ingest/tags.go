package ingest

import (
	"github.com/tine-search/tine/internal/indexer/ctags"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// syntaxOf is part of a blob's key, so repos indexed with and without ctags never share an outline that differs.
func (r *run) syntaxOf(languageName string) symbol.Syntax {
	syntax := detect.SyntaxOf(languageName)
	if r.change.Ctags && ctags.Reads(syntax) {
		return syntax | symbol.Tagged
	}
	return syntax
}

// FingerprintOf returns the fingerprint that the change records for a tree.
// Turning ctags on or off changes it, so that it is not taken for no change.
func (c *Change) FingerprintOf(tree *source.Tree) string {
	if c.Ctags && tree.Fingerprint != "" {
		return tree.Fingerprint + "+ctags"
	}
	return tree.Fingerprint
}
