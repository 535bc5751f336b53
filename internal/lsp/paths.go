package lsp

import (
	"path/filepath"

	"go.lsp.dev/uri"

	"github.com/tine-search/tine/internal/lsp/checkout"
)

// pathOf returns "" for a URI that is not a local file's.
func pathOf(address uri.URI) string {
	if host := address.Authority(); !address.IsFile() || host != "" && host != "localhost" {
		return ""
	}
	return filepath.Clean("/" + address.Path())
}

// realPath resolves the symbolic links of a path, whose end need not exist yet.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// resolveDocument is realPath, but for a link that leads out of a work tree and into no other. A build directory on
// another disk is still part of the checkout.
func resolveDocument(editorPath string) string {
	resolved := realPath(editorPath)
	if resolved == editorPath || checkout.WorkTree(filepath.Dir(resolved)) != "" {
		return resolved
	}
	top := checkout.WorkTree(filepath.Dir(editorPath))
	if below, isBelow := checkout.Below(top, editorPath); top != "" && isBelow {
		return filepath.Join(realPath(top), below)
	}
	return resolved
}

// An alias is a directory as the editor spells it, and as it really is.
type alias struct{ editorPath, resolved string }

// aliasesAbove lists a directory and its parents, nearest first.
func aliasesAbove(dir string) (aliases []alias) {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		aliases = append(aliases, alias{dir, realPath(dir)})
	}
	return aliases
}

// throughAliases writes a real path through the links that the user came by. An editor would take the real path for a
// file of another project.
func throughAliases(path string, aliases []alias) string {
	for _, a := range aliases {
		if below, isBelow := checkout.Below(a.resolved, path); isBelow {
			return filepath.Join(a.editorPath, below)
		}
	}
	return path
}
