package ingest

import (
	"github.com/tine-search/tine/internal/ctags"
	"github.com/tine-search/tine/internal/language"
	"github.com/tine-search/tine/internal/source"
	"github.com/tine-search/tine/internal/symbol"
)

// syntaxOf is part of a blob's key, so repos indexed with and without ctags never share an outline that differs.
func (r *run) syntaxOf(languageName string) symbol.Syntax {
	syntax := language.SyntaxOf(languageName)
	if r.change.Ctags && ctags.Reads(syntax) {
		return syntax | symbol.Tagged
	}
	return syntax
}

// withTags changes the trees' fingerprints, so that turning ctags on or off is not taken for no change.
func withTags(trees []*source.Tree) []*source.Tree {
	tagged := make([]*source.Tree, len(trees))
	for i, tree := range trees {
		tagged[i] = new(*tree)
		if tree.Fingerprint != "" {
			tagged[i].Fingerprint += "+ctags"
		}
	}
	return tagged
}
